#include "results/corpus/gated_run.hpp"

#include <algorithm>
#include <numeric>

#include "jobs/corpus/coverage.hpp"
#include "jobs/corpus/scores.hpp"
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

GatedRun::GatedRun(const FinishedRun& run, CorpusSettings settings, Fixtures fixtures)
    : run_(run), settings_(std::move(settings)), fixtures_(std::move(fixtures)), facts_(run.facts()) {
  std::erase_if(facts_.tally, [](const auto& count) {
    return count.first.starts_with(kFixturePrefix) || count.first.starts_with(kCoveragePrefix);
  });
}

Result<std::unique_ptr<GatedRun>> GatedRun::of(const FinishedRun& run, const Job& job) {
  if (corpus_part_of(job) == nullptr) return nullptr;
  const Part& part = *corpus_part_of(job);
  CorpusSettings settings = TRY(CorpusSettings::of(part));
  Fixtures fixtures = TRY(Fixtures::of(part));
  std::unique_ptr<GatedRun> gated(new GatedRun(run, std::move(settings), std::move(fixtures)));
  gated->whole_ = run.facts().complete && job.case_filter.empty();
  if (!gated->whole_) {
    gated->leave_out(Gate::Coverage);
    gated->leave_out(Gate::Benchmark);
    return gated;
  }
  if (gated->ran(Gate::R3Normalising)) gated->judge_scores();
  if (gated->ran(Gate::Coverage)) gated->judge_coverage();
  if (gated->ran(Gate::Benchmark)) gated->judge_benchmark();
  return gated;
}

Result<> GatedRun::for_each_finding(const std::function<Result<>(const Finding&)>& visit) const {
  TRY(run_.for_each_finding(visit));
  for (const Finding& finding : findings_) TRY(visit(finding));
  return {};
}

void GatedRun::leave_out(Gate gate) {
  if (std::erase(facts_.rules.run, name_of(gate)) == 0) return;
  facts_.rules.not_run.emplace(name_of(gate), "it judges the whole corpus, and this run checked a part");
}

// These findings come after every case's, at indexes that no workload has.
void GatedRun::add(Gate gate, std::string identity, std::string signature, std::string detail) {
  findings_.push_back({kTooMany + findings_.size(), std::string(name_of(gate)), std::move(identity), "",
                       std::move(signature), std::move(detail)});
}

void GatedRun::judge_scores() {
  for (const Metric& metric : kMetrics) {
    const std::string missed = shortfall(metric, score_in(counts(), metric.key), metric.corpus_floor);
    if (missed.empty()) continue;
    add(Gate::R3Normalising, fmt::format("(corpus) {}", metric.title),
        fmt::format("low {} over the corpus", metric.title.substr(0, 2)), "over the corpus, " + missed);
  }
}

std::vector<std::string> GatedRun::uncovered() const {
  std::vector<std::string> items = coverage_items();
  std::erase_if(items, [&](const std::string& item) { return counts().contains(std::string(kCoveragePrefix) + item); });
  return items;
}

void GatedRun::judge_coverage() {
  for (const std::string& item : uncovered()) {
    add(Gate::Coverage, "(corpus) " + item, "no fixture for " + item, "no fixture shows " + item);
  }
}

void GatedRun::judge_benchmark() {
  std::vector<std::uint64_t> times;
  for (std::size_t index = 0; index < fixtures_.size(); ++index) {
    if (const std::uint64_t time = count_in(counts(), fixture_key(index, "nanoseconds"))) times.push_back(time);
  }
  timings_ = summarise_times(std::move(times));
  const auto hold = [this](std::string_view name, std::string_view what, double time, double ceiling) {
    if (time <= ceiling) return;
    add(Gate::Benchmark, fmt::format("(corpus) {}", name), fmt::format("above {}", name),
        fmt::format("R3 takes {:.3f} ms {}; the job's {} is {}", time, what, name, ceiling));
  };
  hold("total_ms", "over the corpus", timings_.total_ms, settings_.ceilings.total_ms);
  hold("median_ms", "on the median page", timings_.median_ms, settings_.ceilings.median_ms);
  hold("p95_ms", "at the 95th percentile", timings_.p95_ms, settings_.ceilings.p95_ms);
  if (const std::size_t untimed = fixtures_.count(kPagePart) - timings_.pages) {
    add(Gate::Benchmark, "(corpus) untimed pages", "untimed pages", counted(untimed, "page") + " could not be timed");
  }
}

}  // namespace markproof::corpus
