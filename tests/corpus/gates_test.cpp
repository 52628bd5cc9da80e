// Faults planted in the parts of the built-in codec that no adapter can stand in for.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.hpp"
#include "codec/builtin/builtin_codec.hpp"
#include "jobs/corpus/examination.hpp"
#include "results/corpus/gated_run.hpp"

namespace markproof::corpus {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::string_view kPage = R"(<p local-id="a">abcdefghij</p><p local-id="b">klmnopqrs&hellip;</p>)";

std::vector<std::string> failed_rules(CaseKind part, std::string_view source, const OwnCalls& own) {
  const auto codec = make_builtin_codec();
  const Terms terms{.gates = gates_of(plan_gates({true, true, true}, {}, codec->capabilities())), .own = own};
  std::vector<std::string> rules;
  for (const Explanation& one : examine(part, source, terms, *codec).value().take_failures(0, "", "")) {
    rules.push_back(one.finding.rule);
  }
  return rules;
}

TEST(CorpusGates, PassWithNoFault) {
  EXPECT_THAT(failed_rules(kPagePart, kPage, {}), IsEmpty());
  EXPECT_THAT(failed_rules(kMarkdownPart, "_a_\n", {}), IsEmpty());
}

TEST(CorpusGates, R1PreservingSeesARespelledEntity) {
  const auto respell = [](const Node& document, Mode) { return confluence::write(document, Mode::Normalising); };
  EXPECT_THAT(failed_rules(kPagePart, kPage, {.write_storage = respell}), ElementsAre("r1-preserving"));
}

TEST(CorpusGates, R1NormalisingSeesOneLostLetter) {
  const auto lose = [](const Node& document, Mode mode) {
    return replace_all(confluence::write(document, mode), "j<", mode == Mode::Normalising ? "<" : "j<");
  };
  EXPECT_THAT(failed_rules(kPagePart, kPage, {.write_storage = lose}), ElementsAre("r1-normalising"));
}

TEST(CorpusGates, R2PreservingSeesRespelledEmphasis) {
  const auto respell = [](const Node& document, Mode) { return markdown::write(document, Mode::Normalising); };
  EXPECT_THAT(failed_rules(kMarkdownPart, "_a_\n", {.write_markdown = respell}), ElementsAre("r2-preserving"));
}

TEST(CorpusGates, NormalisingGatesSeeLostIds) {
  const auto forget = [](std::string_view text, std::optional<std::string_view>, Mode mode, confluence::Events*) {
    return confluence::to_storage(text, std::nullopt, mode);
  };
  EXPECT_THAT(failed_rules(kPagePart, kPage, {.to_storage = forget}), ElementsAre("r3-normalising", "r4-normalising"));
}

TEST(CorpusGates, R4NormalisingSeesALostEdit) {
  const auto ignore = [](std::string_view, std::optional<std::string_view> base, Mode, confluence::Events*) {
    return Result<std::string>(*base);
  };
  EXPECT_THAT(failed_rules(kPagePart, kPage, {.to_storage = ignore}), ElementsAre("r4-normalising"));
}

TEST(CorpusBenchmark, MedianAndNearestRank) {
  std::vector<std::uint64_t> times;
  for (std::uint64_t ms = 40; ms > 0; --ms) times.push_back(ms * 1'000'000);
  const Timings timings = summarise_times(times);
  EXPECT_DOUBLE_EQ(timings.total_ms, 820);
  EXPECT_DOUBLE_EQ(timings.median_ms, 20.5);
  EXPECT_DOUBLE_EQ(timings.p95_ms, 38);
  EXPECT_DOUBLE_EQ(summarise_times({3'000'000}).p95_ms, 3);
}

}  // namespace
}  // namespace markproof::corpus
