#include "codec/markdown/stream.hpp"

#include <gmock/gmock.h>

namespace markproof::markdown {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Slice preview_of(std::string_view source, const Slice* previous = nullptr) {
  return Slice::parse(source, Strictness::Preview, previous).value();
}

// Whether a child of one block is the same object in both results.
bool shares(const Slice& one, const Slice& other, std::size_t block, std::size_t child = 0) {
  return &one.blocks()[block][child] == &other.blocks()[block][child];
}

TEST(Stream, ReusesFinishedSegments) {
  const Slice first = preview_of("a\n\n# b\nc");
  EXPECT_THAT(first.segment_ends(), ElementsAre(3, 7));
  const Slice second = preview_of("a\n\n# b\ncd", &first);
  EXPECT_EQ(second.parsed_bytes(), 2U);
  EXPECT_TRUE(shares(second, first, 1));
  EXPECT_EQ(first.document(), read("a\n\n# b\nc").value());
}

TEST(Stream, ReusesTheFinishedChildrenOfAnOpenBlock) {
  for (const std::string head : {"3. a\n4. b\n", "| a |\n| -: |\n", "> a\n>\n"}) {
    const std::string open = head + (head[0] == '3' ? "5. c\n" : head[0] == '|' ? "| c |\n" : "> c\n");
    const Slice first = preview_of(open);
    EXPECT_EQ(first.segment_ends().back(), head.size()) << open;
    const Slice second = preview_of(open + "d", &first);
    EXPECT_EQ(second.parsed_bytes(), open.size() - head.size() + 1) << open;
    EXPECT_TRUE(shares(second, first, 0)) << open;
    EXPECT_EQ(second.document(), read(open + "d").value()) << open;
  }
}

TEST(Stream, ALaterItemLoosensTheFinishedOnes) {
  const Slice tight = preview_of("- a\n- b\n");
  const Slice loose = preview_of("- a\n- b\n\n- c", &tight);
  EXPECT_TRUE(shares(loose, tight, 0));
  EXPECT_TRUE(loose.blocks()[0].attributes().has("loose"));
  EXPECT_FALSE(tight.blocks()[0].attributes().has("loose"));
}

TEST(Stream, ALateDefinitionRedoesOneItem) {
  const std::string source = "- a\n- [b]\n\n- c\n\n# d\n[b]: x\n";
  const Slice before = preview_of(source.substr(0, 20));
  const Slice after = preview_of(source, &before);
  EXPECT_EQ(after.document(), read(source).value());
  EXPECT_EQ(after.parsed_bytes(), 7U + 7U);
  EXPECT_TRUE(shares(after, before, 0, 0) && shares(after, before, 0, 2));
}

TEST(Stream, CountsTheCellsOfATableAcrossSegments) {
  const Parsed above = parse("a|b\n-|-\nc\nd\n", {.streaming = true}).value();
  EXPECT_EQ(above.cuts.back().cells, 3U);
  EXPECT_TRUE(parse("a|b\n", {.first_line = 9, .cells_above = kMaxTableCells - 2}));
  EXPECT_THAT(parse("a\nb|c\n", {.first_line = 9, .cells_above = kMaxTableCells - 2}).error().message,
              testing::StartsWith("line 10: a table has more cells"));
}

TEST(Stream, FinishesNothingThatLaterTextCouldChange) {
  for (const char* open :
       {"- a\n\n", "    a\n\n", "<div>\n\na\n\n", "<callout>\na\n\n", "---\na: b\n\n", "a\n-", "a\r\r"}) {
    EXPECT_THAT(preview_of(open).segment_ends(), IsEmpty()) << open;
  }
}

TEST(Stream, ALateDefinitionRedoesOnlyTheSegmentsThatAskedForIt) {
  const std::string source = "one\n\n[a]\n\n[b]\n\n[a]:\nx";
  const Slice before = preview_of(source.substr(0, 15));
  const Slice after = preview_of(source, &before);
  EXPECT_EQ(after.document(), read(source).value());
  EXPECT_EQ(after.parsed_bytes(), 5U + 6U);
  EXPECT_TRUE(shares(after, before, 0));
  EXPECT_TRUE(shares(after, before, 2));
  EXPECT_NE(after.labels_digest(), before.labels_digest());

  const Slice undone = preview_of(source + " y", &after);
  EXPECT_EQ(undone.blocks()[1][0].kind, Kind::Text);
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
