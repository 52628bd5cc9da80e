#include "cli/estimate.hpp"

#include <algorithm>
#include <cstdio>
#include <numeric>

#include "base/wording.hpp"
#include "cli/run.hpp"
#include "coordinator/progress.hpp"

namespace markproof::cli {

namespace {

// The sample grows until workers spend this long on it. Small slices share less work than a run does, so they
// overstate.
constexpr double kEnoughSeconds = 0.5;
constexpr std::uint64_t kFirstSample = 16;
constexpr std::uint64_t kGrowth = 8;

// The time that one worker would take for the whole workload.
Result<double> sample_seconds(const Job& job, const Workload& workload, std::size_t jobs) {
  std::vector<Range> sections = workload.sections();
  std::erase_if(sections, [](Range section) { return section.size() == 0; });
  for (std::uint64_t each = kFirstSample;; each *= kGrowth) {
    const auto sample = coordinator::Selection::sample(sections, each);
    const Run run = TRY(run_job(job, {.jobs = jobs, .quiet = true, .selection = sample, .scope = "--estimate"}));
    TRY(run.ending);
    const std::vector<double>& spent = run.section_seconds;
    if (std::reduce(spent.begin(), spent.end()) < kEnoughSeconds && sample.size() < workload.size()) continue;
    const std::vector<Range> sampled = sample.sections(sections);
    double seconds = 0;
    for (std::size_t i = 0; i < sampled.size(); ++i) seconds += spent[i] * sections[i].size() / sampled[i].size();
    return seconds;
  }
}

}  // namespace

Result<> print_estimate(const Job& job, const Workload& workload, std::size_t jobs) {
  const double seconds = TRY(sample_seconds(job, workload, jobs));
  const double wall = seconds / std::min(jobs, usable_cores());
  fmt::print(R"({{"indexes": {}, "worker_seconds": {:.1f}, "jobs": {}, "wall_seconds": {:.1f}}})"
             "\n",
             workload.size(), seconds, jobs, wall);
  fmt::print(stderr, "markproof: at most {} cases; about {} with {} worker(s) here. Only a sample was run.\n",
             with_commas(workload.size()), coordinator::rough_duration(wall), jobs);
  return {};
}

}  // namespace markproof::cli
