// Each rule that consults the reference readings, with a planted fault that it alone catches.
#include <gmock/gmock.h>

#include <functional>

#include "base/text.hpp"
#include "codec/document/json.hpp"
#include "jobs/planted_codec.hpp"
#include "jobs/reference/reading.hpp"
#include "jobs/rules/markdown/meaning_spaces.hpp"

namespace markproof {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Transform = std::function<Outcome<std::string>(std::string_view)>;

// A formatter or a renderer.
class Transformer final : public Codec {
 public:
  Transformer(Call call, Transform transform) : call_(call), transform_(std::move(transform)) {}

  [[nodiscard]] Capabilities capabilities() const override { return {.calls = {call_}}; }
  Batch<std::string> transform(Call /*call*/, std::span<const std::string_view> texts) override {
    std::vector<Outcome<std::string>> outcomes;
    std::ranges::transform(texts, std::back_inserter(outcomes), transform_);
    return outcomes;
  }

 private:
  Call call_;
  Transform transform_;
};

RangeResult check_transformer(Call call, const Transform& transform, const Job& job = shipped_job("gate")) {
  Transformer codec(call, transform);
  return check_all(job, codec);
}

RangeResult check_meaning(const Plant& plant, const std::vector<std::string>& sources) {
  Job job = round_trips_of(sources);
  job.rules["markdown-meaning"] = true;
  job.dialect = Dialect::all();
  return check_all(job, *make_planted_codec(plant));
}

RangeResult check_documents(const Plant& plant) {
  Job job = shipped_job("wide", {.size = 6});
  std::erase_if(job.parts, [](const Part& part) { return part.kind != "documents"; });
  return check_all(job, *make_planted_codec(plant));
}

TEST(MeaningRule, SeesLossThatACodecAgreesWithItselfAbout) {
  const RangeResult result =
      check_meaning({.before_parse = [](std::string_view text) { return replace_all(text, "*", ""); }},
                    {"*a*", "a", "$a$ *a*", "$5 or $6 *a*", "---\na: b\n---\n*a*", "> - [ ] *a*"});
  EXPECT_THAT(rules_in(result), ElementsAre("markdown-meaning"));
  EXPECT_EQ(result.findings.size(), 5);
}

TEST(MeaningRule, CountsWhatTheReadingsDispute) {
  RangeResult result = check_meaning(
      {.before_parse = [](std::string_view text) { return replace_all(text, "$ a $", "$a$"); }}, {"$ a $", "a"});
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_EQ(result.tally["meaning_unjudged.disputed"], 1);
}

TEST(DocumentRule, SeesASerializersFaultThatTheParserHides) {
  const auto swap_marks = [](Node& node) {
    if (node.kind == Kind::Emphasis) {
      node.kind = Kind::Strong;
    } else if (node.kind == Kind::Strong) {
      node.kind = Kind::Emphasis;
    }
  };
  const RangeResult result = check_documents({.after_parse = swap_marks, .before_write = swap_marks});
  EXPECT_THAT(rules_in(result), ElementsAre("markdown-document"));
  EXPECT_THAT(result.findings, testing::Contains(testing::Field(&Finding::signature, "<em> is lost")));
}

TEST(DocumentRule, AcceptsASpaceThatMovedOutOfAMarkButNotOneThatWasLost) {
  const auto moves = [](Node& node) {
    if (node.kind != Kind::Document) return;
    if (const auto moved = with_spaces_outside_marks(node); !moved.empty()) node = moved.back();
  };
  EXPECT_THAT(check_documents({.before_write = moves}).findings, IsEmpty());
  const auto loses = [](Node& node) {
    if (node.kind == Kind::Strong && !node.children.empty() && node.children.back().text == "a ") {
      node.children.back().text = "a";
    }
  };
  EXPECT_THAT(rules_in(check_documents({.before_write = loses})), ElementsAre("markdown-document"));
}

TEST(DocumentRule, SpacesMoveOutOfNestedMarksAndOffTheEndsOfLines) {
  const auto text = [](const char* characters) { return Node{Kind::Text, characters}; };
  const auto paragraph = [](std::vector<Node> inlines) {
    return Node{.children = {{.kind = Kind::Paragraph, .children = std::move(inlines)}}};
  };
  const auto nested = [&](const char* characters) {
    return Node{.kind = Kind::Strong, .children = {{.kind = Kind::Emphasis, .children = {text(characters)}}}};
  };
  EXPECT_THAT(
      with_spaces_outside_marks(paragraph({text(" b"), nested("\u00A0a ")})),
      ElementsAre(paragraph({text(" b\u00A0"), nested("a"), text(" ")}), paragraph({text(" b\u00A0"), nested("a")})));
  EXPECT_THAT(with_spaces_outside_marks(paragraph({text(" "), nested("a a")})), IsEmpty());
}

TEST(FormatRules, TheIdentityPasses) {
  RangeResult result = check_transformer(Call::Format, [](std::string_view text) { return std::string(text); });
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_GT(result.tally["cases"], 8000);
}

TEST(FormatRules, OneSeesLostMeaning) {
  const auto drops_stars = [](std::string_view text) { return replace_all(text, "*", ""); };
  const RangeResult result = check_transformer(Call::Format, drops_stars, round_trips_of({"a", "*a*"}));
  EXPECT_THAT(rules_in(result), ElementsAre("markdown-format-meaning"));
  EXPECT_THAT(sources_in(result, "markdown-format-meaning"), ElementsAre("*a*"));
}

TEST(FormatRules, TheOtherSeesOutputThatNeverSettlesOrIsRefused) {
  const Job job = round_trips_of({"a"});
  const auto signatures = [&](const Transform& format) {
    std::vector<std::string> found;
    for (const Finding& each : check_transformer(Call::Format, format, job).findings) {
      found.push_back(each.rule + ": " + each.signature);
    }
    return found;
  };
  EXPECT_THAT(signatures([](std::string_view text) { return concat({text, "\n"}); }),
              ElementsAre("markdown-format-stable: a second format changes whitespace"));
  const auto fails_twice = [](Fault::Type type) {
    return [type](std::string_view text) -> Outcome<std::string> {
      if (text.ends_with('\n')) return std::unexpected(Fault{type, "no"});
      return concat({text, "\n"});
    };
  };
  EXPECT_THAT(signatures(fails_twice(Fault::Type::Refused)),
              ElementsAre(testing::StartsWith("markdown-format-stable")));
  EXPECT_THAT(signatures(fails_twice(Fault::Type::Threw)), ElementsAre("markdown-throws: the second format threw"));
}

TEST(RenderRule, AJobWithNoDialectBlamesOnlyWhatIsWrongInEveryOne) {
  const auto commonmark = [](std::string_view text) { return reference::html_of_markdown(text, {Feature::Html}); };
  Job job = round_trips_of({"~~a~~"});
  RangeResult result = check_transformer(Call::Render, commonmark, job);
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_EQ(result.tally["meaning_unjudged.disputed"], 1);
  job.dialect = Dialect::all();
  EXPECT_EQ(check_transformer(Call::Render, commonmark, job).findings.size(), 1);
}

TEST(RenderRule, SeesWrongHtmlAndHeedsTheJobsChoices) {
  Job job = round_trips_of({"a", "*a*", "> a"});
  const auto renders = [](std::string_view from, std::string_view to) {
    return [=](std::string_view text) { return replace_all(reference::html_of_markdown(text, {}), from, to); };
  };
  EXPECT_THAT(check_transformer(Call::Render, renders("<p>", "<p class=a>"), job).findings, IsEmpty());
  const RangeResult result = check_transformer(Call::Render, renders("em>", "u>"), job);
  EXPECT_THAT(rules_in(result), ElementsAre("markdown-render"));
  EXPECT_THAT(sources_in(result, "markdown-render"), ElementsAre("*a*"));
  job.html.ignore_attributes.clear();
  EXPECT_EQ(check_transformer(Call::Render, renders("<p>", "<p class=a>"), job).findings.size(), 3);
}

}  // namespace
}  // namespace markproof
