#include "results/corpus/corpus_run.hpp"

#include <algorithm>
#include <numeric>

#include "base/wording.hpp"
#include "jobs/corpus/coverage.hpp"
#include "jobs/space/count.hpp"

namespace markproof::corpus {

Timings summarise_times(std::vector<std::uint64_t> times) {
  if (times.empty()) return {};
  constexpr double kPerMs = 1e6;
  std::ranges::sort(times);
  const std::size_t count = times.size();
  return {count, std::accumulate(times.begin(), times.end(), 0.0) / kPerMs,
          static_cast<double>(times[(count - 1) / 2] + times[count / 2]) / 2 / kPerMs,
          static_cast<double>(times[(count * 95 + 99) / 100 - 1]) / kPerMs};
}

CorpusRun::CorpusRun(const FinishedRun& run, CorpusSettings settings, Fixtures fixtures)
    : run_(run), settings_(std::move(settings)), fixtures_(std::move(fixtures)), facts_(run.facts()) {
  std::erase_if(facts_.tally, [](const auto& count) {
    return count.first.starts_with(kFixturePrefix) || count.first.starts_with(kCoveragePrefix);
  });
}

Result<std::unique_ptr<CorpusRun>> CorpusRun::of(const FinishedRun& run, const Job& job) {
  if (corpus_part_of(job) == nullptr) return nullptr;
  const Part& part = *corpus_part_of(job);
  CorpusSettings settings = TRY(CorpusSettings::of(part));
  Fixtures fixtures = TRY(Fixtures::of(part));
  std::unique_ptr<CorpusRun> judged(new CorpusRun(run, std::move(settings), std::move(fixtures)));
  judged->whole_ = run.facts().complete && job.case_filter.empty();
  if (!judged->whole_) {
    judged->leave_out(kCorpusCoverage);
    judged->leave_out(kCorpusBenchmark);
    return judged;
  }
  if (judged->ran(kR3Normalising)) judged->judge_scores();
  if (judged->ran(kCorpusCoverage)) judged->judge_coverage();
  if (judged->ran(kCorpusBenchmark)) judged->judge_benchmark();
  return judged;
}

Result<> CorpusRun::for_each_finding(const std::function<Result<>(const Finding&)>& visit) const {
  TRY(run_.for_each_finding(visit));
  for (const Finding& finding : findings_) TRY(visit(finding));
  return {};
}

void CorpusRun::leave_out(const Rule& rule) {
  if (std::erase(facts_.rules.run, rule.name) == 0) return;
  facts_.rules.not_run.emplace(rule.name, "it judges the whole corpus, and this run checked a part");
}

// These findings come after every case's, at indexes that no workload has.
void CorpusRun::add(const Rule& rule, std::string identity, std::string signature, std::string detail) {
  findings_.push_back({kTooMany + findings_.size(), std::string(rule.name), std::move(identity), "",
                       std::move(signature), std::move(detail)});
}

void CorpusRun::judge_scores() {
  for (const Metric& metric : kMetrics) {
    const std::string missed = shortfall(metric, score_in(counts(), metric.key), metric.corpus_floor);
    if (missed.empty()) continue;
    add(kR3Normalising, fmt::format("(corpus) {}", metric.title),
        fmt::format("low {} over the corpus", metric.title.substr(0, 2)), "over the corpus, " + missed);
  }
}

std::vector<std::string> CorpusRun::uncovered() const {
  std::vector<std::string> items = coverage_items();
  std::erase_if(items, [&](const std::string& item) { return counts().contains(std::string(kCoveragePrefix) + item); });
  return items;
}

void CorpusRun::judge_coverage() {
  for (const std::string& item : uncovered()) {
    add(kCorpusCoverage, "(corpus) " + item, "no fixture for " + item, "no fixture shows " + item);
  }
}

void CorpusRun::judge_benchmark() {
  std::vector<std::uint64_t> times;
  for (std::size_t index = 0; index < fixtures_.size(); ++index) {
    if (const std::uint64_t time = figures(index).nanoseconds) times.push_back(time);
  }
  timings_ = summarise_times(std::move(times));
  const auto hold = [this](std::string_view name, std::string_view what, double time, double ceiling) {
    if (time <= ceiling) return;
    add(kCorpusBenchmark, fmt::format("(corpus) {}", name), fmt::format("above {}", name),
        fmt::format("R3 takes {:.3f} ms {}; the job's {} is {}", time, what, name, ceiling));
  };
  hold("total_ms", "over the corpus", timings_.total_ms, settings_.ceilings.total_ms);
  hold("median_ms", "on the median page", timings_.median_ms, settings_.ceilings.median_ms);
  hold("p95_ms", "at the 95th percentile", timings_.p95_ms, settings_.ceilings.p95_ms);
  if (const std::size_t untimed = fixtures_.count(CaseKind::Page) - timings_.pages) {
    add(kCorpusBenchmark, "(corpus) untimed pages", "untimed pages", counted(untimed, "page") + " could not be timed");
  }
}

}  // namespace markproof::corpus
