// A run of a corpus with the rules that judge the corpus as a whole: the aggregate scores, coverage and the benchmark.
//
// They follow from the counts in the run store, so a run that was sharded, resumed or merged gets the same findings.
#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "jobs/corpus/figures.hpp"
#include "jobs/corpus/fixtures.hpp"
#include "jobs/rules/storage/rules.hpp"
#include "results/run/finished_run.hpp"

namespace markproof::corpus {

struct Timings {
  std::size_t pages = 0;
  double total_ms = 0;
  double median_ms = 0;
  double p95_ms = 0;
};

inline double rounded(double value, int places) {
  return std::round(value * std::pow(10, places)) / std::pow(10, places);
}

// Of the given times, in nanoseconds. The percentile is by nearest rank.
Timings summarise_times(std::vector<std::uint64_t> times);

class CorpusRun final : public FinishedRun {
 public:
  // Null if the job has no corpus part. It and `run` must outlive the result.
  static Result<std::unique_ptr<CorpusRun>> of(const FinishedRun& run, const Job& job);

  // Without the counts of single fixtures and of coverage, which would swamp a summary.
  [[nodiscard]] const RunFacts& facts() const override { return facts_; }
  Result<> for_each_finding(const std::function<Result<>(const Finding&)>& visit) const override;

  [[nodiscard]] const FinishedRun& stored() const { return run_; }
  [[nodiscard]] const Tally& counts() const { return run_.facts().tally; }
  [[nodiscard]] const CorpusSettings& settings() const { return settings_; }
  [[nodiscard]] const Fixtures& fixtures() const { return fixtures_; }
  // Whether every fixture was checked, so that the corpus could be judged.
  [[nodiscard]] bool is_whole() const { return whole_; }
  [[nodiscard]] bool ran(const Rule& rule) const { return std::ranges::count(facts_.rules.run, rule.name) > 0; }
  [[nodiscard]] FixtureFigures figures(std::size_t index) const { return FixtureFigures::in(counts(), index); }
  [[nodiscard]] const std::vector<Finding>& corpus_findings() const { return findings_; }
  [[nodiscard]] const Timings& timings() const { return timings_; }
  [[nodiscard]] std::vector<std::string> uncovered() const;

 private:
  CorpusRun(const FinishedRun& run, CorpusSettings settings, Fixtures fixtures);

  void leave_out(const Rule& rule);
  void judge_scores();
  void judge_coverage();
  void judge_benchmark();
  void add(const Rule& rule, std::string identity, std::string signature, std::string detail);

  const FinishedRun& run_;
  CorpusSettings settings_;
  Fixtures fixtures_;
  RunFacts facts_;
  bool whole_ = false;
  Timings timings_;
  std::vector<Finding> findings_;
};

}  // namespace markproof::corpus
