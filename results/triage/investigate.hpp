// Asking the codec all that reports will need of it. docs/reports.md describes the method.
#pragma once

#include "jobs/job.hpp"
#include "results/run/finished_run.hpp"
#include "results/triage/evidence.hpp"
#include "results/triage/helpers.hpp"

namespace markproof {

struct Inquiry {
  std::optional<std::uint64_t> shrink_steps;  // sources that grouping may try; by default it depends on the run
  std::vector<Range> rerun;                   // the indexes of a rerun, whose refusals are to be named
};

// Its memory does not grow beyond a limit with the number of findings: the largest ones stay unplaced.
Result<Evidence> investigate(const FinishedRun& run, const Job& job, Workload& workload, Helpers& helpers,
                             const Inquiry& inquiry);

}  // namespace markproof
