// Each storage rule fails on a fault that is planted in one call of the built-in codec.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.hpp"
#include "codec/builtin/builtin_codec.hpp"
#include "jobs/rules/examiner.hpp"
#include "results/corpus/corpus_run.hpp"

namespace markproof::corpus {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::string_view kPage = R"(<p local-id="a">abcdefghij</p><p local-id="b">klmnopqrs&hellip;</p>)";

// The built-in codec, with the answers to one call rewritten.
class Tampered : public Codec {
 public:
  using Rewrite = std::function<std::string(std::string answer)>;
  Tampered(Call call, Rewrite rewrite) : call_(call), rewrite_(std::move(rewrite)) {}

  [[nodiscard]] Capabilities capabilities() const override { return own_->capabilities(); }
  Batch<DocumentPtr> read(Call call, std::span<const std::string_view> texts) override {
    return own_->read(call, texts);
  }
  Batch<std::string> write(Call call, std::span<const DocumentPtr> documents) override {
    return tamper(call, own_->write(call, documents));
  }
  Batch<std::string> transform(Call call, std::span<const std::string_view> texts) override {
    return tamper(call, own_->transform(call, texts));
  }
  Batch<std::string> push(Call call, std::span<const StorageRequest> requests) override {
    return tamper(call, own_->push(call, requests));
  }

 private:
  Batch<std::string> tamper(Call call, Batch<std::string> answers) const {
    for (Outcome<std::string>& answer : *answers) {
      if (call == call_ && answer) answer = rewrite_(*answer);
    }
    return answers;
  }

  std::unique_ptr<Codec> own_ = make_builtin_codec();
  Call call_;
  Rewrite rewrite_;
};

std::vector<std::string> failed_rules(Call call, const Tampered::Rewrite& rewrite, std::string_view source = kPage) {
  Tampered codec(call, rewrite);
  const Job job;
  const Case subject{source.starts_with('<') ? CaseKind::Page : CaseKind::PageMarkdown, "", std::string(source)};
  const std::vector<Explanation> failures = Examiner(job, codec).explain(subject).value();
  std::vector<std::string> rules;
  rules.reserve(failures.size());
  for (const Explanation& one : failures) rules.push_back(one.finding.rule);
  return rules;
}

Tampered::Rewrite replacing(std::string_view from, std::string_view to) {
  return [=](const std::string& answer) { return replace_all(answer, from, to); };
}

TEST(StorageRules, PassWithNoFault) {
  EXPECT_THAT(failed_rules(Call::Format, {}), IsEmpty());
  EXPECT_THAT(failed_rules(Call::Format, {}, "_a_\n"), IsEmpty());
}

TEST(StorageRules, R1SeesARespelledEntityAndOneLostLetter) {
  EXPECT_THAT(failed_rules(Call::RewriteStorage, replacing("&hellip;", "…")), ElementsAre("r1-preserving"));
  EXPECT_THAT(failed_rules(Call::NormaliseStorage, replacing("j<", "<")), ElementsAre("r1-normalising"));
}

TEST(StorageRules, R2SeesRespelledAndLostEmphasis) {
  EXPECT_THAT(failed_rules(Call::RewriteMarkdown, replacing("_", "*"), "_a_\n"), ElementsAre("r2-preserving"));
  EXPECT_THAT(failed_rules(Call::Serialize, replacing("*", ""), "*a*\n"), ElementsAre("r2-normalising"));
}

TEST(StorageRules, NormalisingRulesSeeLostIdsAndALostEdit) {
  constexpr Call kCall = Call::MarkdownToNormalisedStorage;
  EXPECT_THAT(failed_rules(kCall, replacing(" local-id=\"a\"", "")), ElementsAre("r3-normalising", "r4-normalising"));
  EXPECT_THAT(failed_rules(kCall, [](const auto&) { return std::string(kPage); }), ElementsAre("r4-normalising"));
}

TEST(StorageRules, PublishingSeesALostMark) {
  EXPECT_THAT(failed_rules(Call::MarkdownToStorage, replacing("em>", "b>"), "*a*\n"), ElementsAre("r4-publish"));
}

TEST(StorageRules, R3SeesTargetsAndMarks) {
  constexpr std::string_view kLinked = R"(<p><a href="https://a.b/one">a</a> <strong>b</strong> c</p>)";
  for (const auto& [from, to] : {std::pair{"/one", "/two"}, {"strong>", "em>"}, {"</strong> c", " c</strong>"}}) {
    EXPECT_THAT(failed_rules(Call::MarkdownToNormalisedStorage, replacing(from, to), kLinked),
                Contains("r3-normalising"))
        << from;
    EXPECT_THAT(failed_rules(Call::MarkdownToStorage, replacing(from, to), kLinked), Contains("r3-no-base")) << from;
  }
}

TEST(StorageRules, R3SeesCodeThatLostItsIndentation) {
  EXPECT_THAT(failed_rules(Call::MarkdownToStorage, replacing("\n  b", "\nb"), "<pre>a\n  b</pre>"),
              Contains("r3-no-base"));
}

TEST(StorageRules, R4SeesAMergeThatDropsAnEditOrHidesAConflict) {
  EXPECT_THAT(failed_rules(Call::MergeStorage, replacing("<p>An inserted block</p>", "")), ElementsAre("r4-merge"));

  // It merges soundly, but settles each conflict for the other side.
  struct Yielding : Tampered {
    using Tampered::Tampered;
    Batch<std::string> push(Call call, std::span<const StorageRequest> requests) override {
      Batch<std::string> answers = Tampered::push(call, requests);
      if (call == Call::MergeStorage && !answers->front()) answers->front() = std::string(*requests.front().base);
      return answers;
    }
  } codec(Call::Format, {});
  const Job job;
  const auto failures = Examiner(job, codec).explain({CaseKind::Page, "", std::string(kPage)}).value();
  ASSERT_EQ(failures.size(), 1);
  EXPECT_EQ(failures.front().finding.signature, "edits of the same word do not conflict");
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
