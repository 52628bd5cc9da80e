// The search of a job of Confluence pages: cases drawn at random from its grammars, at sizes beyond its bound.
#include <algorithm>

#include "base/text.hpp"
#include "jobs/parts/job_workload.hpp"
#include "jobs/parts/search_part.hpp"
#include "jobs/space/standard/dice.hpp"

namespace markproof {

namespace {

// Nearly all the texts within a size are of that very size, so several sizes are drawn from.
constexpr std::array kSizesBeyond{1U, 3U, 5U, 8U};
// An index holds no case if an earlier one spells the same text.
constexpr int kMostDraws = 64;

class SamplingPart final : public Workload {
 public:
  SamplingPart(const SearchSettings& settings, std::vector<std::unique_ptr<Workload>> deeper)
      : settings_(settings), deeper_(std::move(deeper)) {}

  [[nodiscard]] std::uint64_t size() const override { return settings_.size(); }
  [[nodiscard]] std::vector<Range> sections() const override { return {{0, size()}}; }
  [[nodiscard]] std::string fingerprint() const override { return ""; }
  [[nodiscard]] RulePlan rules(const Capabilities& codec) const override { return deeper_.front()->rules(codec); }

  [[nodiscard]] Result<std::optional<Case>> case_at(std::uint64_t index) const override {
    const Drawn drawn = TRY(draw(index));
    return drawn.from->case_at(drawn.index);
  }

  Result<RangeResult> check(Range range, Codec& codec) override {
    RangeResult result;
    for (std::uint64_t index = range.begin; index < range.end; ++index) {
      const Drawn drawn = TRY(draw(index));
      RangeResult checked = TRY(drawn.from->check({drawn.index, drawn.index + 1}, codec));
      add_to(result.tally, checked.tally);
      for (Finding& finding : checked.findings) result.findings.emplace_back(std::move(finding)).index = index;
    }
    return result;
  }

  Result<std::vector<Explanation>> explain(const Case& subject, Codec& codec) override {
    return deeper_.front()->explain(subject, codec);
  }

 private:
  struct Drawn {
    Workload* from = nullptr;
    std::uint64_t index = 0;
  };

  // Each section is as likely as another, however many more texts it has.
  [[nodiscard]] Result<Drawn> draw(std::uint64_t index) const {
    Dice dice(hash_text(std::to_string(index), settings_.seed));
    Drawn drawn{deeper_[dice.below(deeper_.size())].get()};
    const std::vector<Range> all = drawn.from->sections();
    const Range section = all[dice.below(all.size())];
    for (int draws = 0; draws < kMostDraws; ++draws) {
      drawn.index = section.begin + dice.below(section.size());
      if (TRY(drawn.from->case_at(drawn.index))) break;
    }
    return drawn;
  }

  const SearchSettings& settings_;
  std::vector<std::unique_ptr<Workload>> deeper_;
};

}  // namespace

bool is_searched_by_sampling(const Job& job) {
  return std::ranges::all_of(job.parts,
                             [](const Part& part) { return part.kind == "storage" || part.kind == "publish"; });
}

Result<std::unique_ptr<Workload>> make_sampling_part(const Job& job) {
  std::vector<std::unique_ptr<Workload>> deeper;
  for (const std::uint32_t more : kSizesBeyond) {
    Job larger = job;
    larger.search.reset();
    larger.bound.size += more;
    auto workload = make_workload(larger);
    // A size whose texts cannot be counted is left out.
    if (!workload && deeper.empty()) return workload;
    if (workload) deeper.push_back(*std::move(workload));
  }
  return std::make_unique<SamplingPart>(*job.search, std::move(deeper));
}

}  // namespace markproof
