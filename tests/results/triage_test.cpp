// Shrinking, and triage when the codec takes its process down.
#include "results/triage/triage.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

#include "results/triage/shrink.hpp"

namespace markproof {
namespace {

ShrinkOracle holding(std::string_view needle) {
  return {[needle](const std::string& candidate) { return candidate.contains(needle); }, [] { return false; }};
}

TEST(Shrink, TextShrinksToWhatMattersInWholeCharacters) {
  EXPECT_EQ(shrink_text("# é\n\n- one <u>é</u>\n", holding(">é<")), ">é<");
  EXPECT_EQ(plain_text("xé*y", holding("*")), "aa*a");
}

TEST(Shrink, ADocumentLosesAndUnwrapsNodes) {
  const std::string json = R"({"version":1,"type":"document","children":[{"type":"thematicBreak"},{"type":"quote",)"
                           R"("children":[{"type":"paragraph","children":[{"type":"text","text":"a*b"}]}]}]})";
  EXPECT_EQ(
      shrink_document(json, holding("*")),
      R"({"version":1,"type":"document","children":[{"type":"paragraph","children":[{"type":"text","text":"*"}]}]})");
}

TEST(Shrink, TrimmingDoesNotJumpToAPartOfATag) { EXPECT_EQ(trim_text("# <u>a b", holding(">")), "<u>"); }

// Its one case fails for the "*", and checking any source without one aborts.
class AbortingWorkload final : public Workload {
 public:
  [[nodiscard]] std::uint64_t size() const override { return 1; }
  [[nodiscard]] std::vector<Range> sections() const override { return {{0, 1}}; }
  [[nodiscard]] std::string fingerprint() const override { return ""; }
  [[nodiscard]] RulePlan rules(const Capabilities& /*codec*/) const override { return {}; }
  [[nodiscard]] Result<std::optional<Case>> case_at(std::uint64_t /*index*/) const override {
    return Case{CaseKind::RoundTrip, "id", "*bcd"};
  }
  Result<RangeResult> check(Range /*range*/, Codec& /*codec*/) override { return RangeResult(); }
  Result<std::vector<Explanation>> explain(const Case& subject, Codec& /*codec*/) override {
    if (!subject.source.contains('*')) std::abort();
    return std::vector<Explanation>{{.finding = {.rule = "rule", .signature = "lost"}}};
  }
};

TEST(Triage, ACrashInTheCodecCostsOnlyThatStep) {
  const Finding finding{0, "rule", "id", "*bcd", "lost"};
  AbortingWorkload workload;
  Triage triage;
  triage.sample(finding);
  triage.group(workload, {}, "", kDefaultShrinkSteps);
  EXPECT_EQ(triage.classes().at(triage.class_of(finding)).name, R"(lost, from "*")");
}

}  // namespace
}  // namespace markproof
