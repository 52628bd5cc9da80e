#include "codec/markdown/stream.hpp"

#include <gmock/gmock.h>

namespace markproof::markdown {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Slice preview_of(std::string_view source, const Slice* previous = nullptr) {
  return Slice::parse(source, Strictness::Preview, previous).value();
}

TEST(Stream, ReusesFinishedSegments) {
  const Slice first = preview_of("a\n\n# b\nc");
  EXPECT_THAT(first.segment_ends(), ElementsAre(3, 7));
  const Slice second = preview_of("a\n\n# b\ncd", &first);
  EXPECT_EQ(second.parsed_bytes(), 2U);
  EXPECT_EQ(second.blocks()[1], first.blocks()[1]);
  EXPECT_EQ(first.document(), read("a\n\n# b\nc").value());
}

TEST(Stream, FinishesNothingThatLaterTextCouldChange) {
  for (const char* open :
       {"- a\n\n", "    a\n\n", "<div>\n\na\n\n", "<callout>\na\n\n", "---\na: b\n\n", "a\n-", "a\r\r"}) {
    EXPECT_THAT(preview_of(open).segment_ends(), IsEmpty()) << open;
  }
}

TEST(Stream, ALateDefinitionRedoesOnlyTheSegmentsThatAskedForIt) {
  const std::string source = "one\n\n[a]\n\n[b]\n\n[a]: x";
  const Slice before = preview_of(source.substr(0, 15));
  const Slice after = preview_of(source, &before);
  EXPECT_EQ(after.document(), read(source).value());
  EXPECT_EQ(after.parsed_bytes(), 5U + 6U);
  EXPECT_EQ(after.blocks()[0], before.blocks()[0]);
  EXPECT_EQ(after.blocks()[2], before.blocks()[2]);
  EXPECT_NE(after.labels_digest(), before.labels_digest());

  const Slice undone = preview_of(source + " y", &after);
  EXPECT_EQ(undone.blocks()[1]->children[0].kind, Kind::Text);
  EXPECT_EQ(undone.labels_digest(), before.labels_digest());
}

TEST(Stream, OnlyAPreviewHoldsBackACutCharacter) {
  EXPECT_EQ(preview_of("a\xF0\x9F\x8C").document(), read("a").value());
  EXPECT_FALSE(Slice::parse("a\xF0\x9F\x8C", Strictness::Strict));
  EXPECT_FALSE(Slice::parse("a\xFF", Strictness::Preview));
}

TEST(Stream, SaysWhatIsStillOpen) {
  const Slice first = preview_of("a\n\n");
  EXPECT_THAT(
      preview_of("a\n\n:::b\n```\nc", &first).diagnostics(),
      ElementsAre(Diagnostic{4, "this fence is never closed"}, Diagnostic{3, "this container is never closed"}));
}

}  // namespace
}  // namespace markproof::markdown
