// Shrinking, harm and kinship, and grouping when the codec takes its process down.
#include <gmock/gmock.h>

#include <cstdlib>

#include "base/text.hpp"
#include "results/shrink/specimen.hpp"
#include "results/triage/classes.hpp"
#include "results/triage/forked_helpers.hpp"
#include "results/triage/harm.hpp"
#include "results/triage/placement.hpp"

namespace markproof {
namespace {

using shrink::Specimen;
using testing::ElementsAre;

std::string shrunk(CaseKind kind, std::string source, std::string_view needle) {
  for (shrink::Reductions reductions({kind, std::move(source)});;) {
    const auto step = reductions.next();
    if (!step) return reductions.from().source;
    if (step->source.contains(needle)) reductions = shrink::Reductions(*step);
  }
}

TEST(Shrink, MarkdownKeepsItsTextAndLosesAllElse) {
  EXPECT_EQ(shrunk(CaseKind::RoundTrip, "# é\n\n> - [ ] one **two**\n> - three\n", "[ ]"), "- [ ] a");
  EXPECT_EQ(shrunk(CaseKind::RoundTrip, "1. see [the *docs*](http://x.y \"a title\") now", " \""), "[a](b \"b\")");
  EXPECT_EQ(shrunk(CaseKind::RoundTrip, "| x | y |\n|---|--:|\n| p | q \\| r |", "\\|"), "| \\| |\n| --- |");
}

TEST(Shrink, ASpellingThatMattersIsKept) {
  EXPECT_EQ(shrunk(CaseKind::RoundTrip, "intro\n\nSome *title*\n===\n\nmore", "\n="), "a\n=");
}

TEST(Shrink, ALongFileShrinksToo) {
  std::string file;
  for (int line = 0; line < 2000; ++line) file += line == 1234 ? "one ~~two~~ three\n\n" : "Some text.\n\n";
  EXPECT_EQ(shrunk(CaseKind::File, file, "~~"), "~~a~~");
}

TEST(Shrink, ADocumentLosesAndUnwrapsNodes) {
  const std::string json = R"({"version":1,"type":"document","children":[{"type":"thematicBreak"},{"type":"quote",)"
                           R"("children":[{"type":"paragraph","children":[{"type":"text","text":"a*b"}]}]}]})";
  EXPECT_EQ(
      shrunk(CaseKind::Document, json, R"(*")"),
      R"({"version":1,"type":"document","children":[{"type":"paragraph","children":[{"type":"text","text":"*"}]}]})");
}

TEST(Shrink, APageStaysWellFormed) {
  EXPECT_EQ(shrunk(CaseKind::Page, R"(<h1 a="x>y">T</h1><p>one <u id="3">two <b>é</b></u><br/></p>)", "<u"),
            "<u>a</u>");
}

TEST(Shrink, ATraitIsTakenOutAndTheRestStays) {
  const Specimen whole(CaseKind::RoundTrip, "> *x* ~~y\\*~~");
  EXPECT_EQ(without(whole, {shrink::Trait::Type::Construct, Kind::Strikethrough})->source, "> *x* y\\*");
  EXPECT_EQ(without(whole, {.type = shrink::Trait::Type::Character, .name = "*"})->source, "> *x* ~~ya~~");
}

TEST(Harm, FollowsFromWhatDiffersInAnyModel) {
  const auto harm = [](std::string before, std::string after) {
    return harm_done({.expected = std::move(before), .actual = std::move(after)});
  };
  const std::string plain = R"([{"type":"paragraph","children":[{"type":"text","value":"a b"}]}])";
  EXPECT_EQ(harm(plain, replace_all(plain, "a b", "a")), Harm::Content);
  EXPECT_EQ(harm(replace_all(plain, R"("value")", R"("marks":[{"type":"strike"}],"value")"), plain), Harm::Content);
  EXPECT_EQ(harm(plain, replace_all(plain, "paragraph", "heading")), Harm::Structure);
  EXPECT_EQ(harm(plain, replace_all(plain, "a b", "a  b")), Harm::Whitespace);
  EXPECT_EQ(harm(plain, replace_all(plain, "}]}]", R"(}]},{"type":"paragraph"}])")), Harm::Whitespace);
  EXPECT_EQ(harm(R"("<p><del>a</del></p>")", R"("<p>a</p>")"), Harm::Content);
}

// The examples of each class, given pairs of a source and its saved text.
std::vector<std::size_t> class_sizes(std::initializer_list<std::pair<std::string, std::string>> saved) {
  Evidence evidence;
  for (const auto& [source, text] : saved) {
    evidence.examples.push_back(
        {source, {.source = source}, {{.rule = "markdown-round-trip", .signature = source}, text}});
  }
  std::vector<std::size_t> sizes;
  for (const Classes classes(evidence); const FindingClass& one : classes.all()) sizes.push_back(one.examples.size());
  std::ranges::sort(sizes);
  return sizes;
}

TEST(Kinship, MissingEscapesGoByCharacterUntilMostAreMissing) {
  EXPECT_THAT(class_sizes({{"\\*a\\*", "*a*"}, {"\\* a", "* a"}, {"\\<a>", "<a>"}}), ElementsAre(1, 2));
  EXPECT_THAT(class_sizes({{"\\*a\\*", "*a*"}, {"\\_a\\_", "_a_"}, {"\\`a\\`", "`a`"}, {"\\<a>", "<a>"}}),
              ElementsAre(4));
}

TEST(Kinship, OneInventedWordIsOneCause) {
  EXPECT_THAT(class_sizes({{"- a\n\n* a", "- a\n\n<!-- end list -->\n\n- a"},
                           {"- a\n\n```\na\n```", "- a\n\n<!-- end list -->\n\n    a"},
                           {"# a", "a"}}),
              ElementsAre(1, 2));
}

// A source fails for its "*", and checking any source without one aborts.
class AbortingWorkload final : public Workload {
 public:
  [[nodiscard]] std::uint64_t size() const override { return 0; }
  [[nodiscard]] std::vector<Range> sections() const override { return {}; }
  [[nodiscard]] std::string fingerprint() const override { return ""; }
  [[nodiscard]] RulePlan rules(const Capabilities& /*codec*/) const override { return {}; }
  [[nodiscard]] Result<std::optional<Case>> case_at(std::uint64_t /*index*/) const override { return std::nullopt; }
  Result<RangeResult> check(Range /*range*/, Codec& /*codec*/) override { return RangeResult(); }
  Result<std::vector<Explanation>> explain(const Case& subject, Codec& /*codec*/) override {
    if (!subject.source.contains('*')) std::abort();
    return std::vector<Explanation>{{.finding = {.rule = "rule", .signature = "lost"}}};
  }
};

TEST(Placement, ACrashInTheCodecCostsOnlyThatStep) {
  const Finding finding{.rule = "rule", .signature = "lost"};
  const Family family(finding);
  AbortingWorkload workload;
  ForkedHelpers helpers(workload, {}, 2);
  Lab lab(helpers, 10'000, false);
  std::vector<Suspect> suspects{{&family, CaseKind::RoundTrip, "> b\\*cd", {symptom_of(finding)}}};
  const auto triggers = place(suspects, lab).value();
  EXPECT_EQ(triggers.at(suspects[0].causes.at(0)).specimen.source, "\\*");
}

}  // namespace
}  // namespace markproof
