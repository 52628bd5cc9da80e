// A run that has ended, as baselines and reports see it. The run store implements it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/result.hpp"
#include "jobs/finding.hpp"
#include "jobs/workload.hpp"

namespace markproof {

struct RunFacts {
  std::string job;  // as encode_job gives it
  std::string fingerprint;
  std::string codec_build;
  RulePlan rules;
  Tally tally;
  bool complete = false;   // the stored ranges cover every index of the workload
  bool selection = false;  // only some indexes were asked for: a shard or a rerun
  bool finished = false;   // all that was asked for is stored
  std::uint64_t resumed_cases = 0;
  std::int64_t started_at = 0;  // Unix time
  double cpu_seconds = 0;
  double wall_seconds = 0;
};

class FinishedRun {
 public:
  virtual ~FinishedRun() = default;
  [[nodiscard]] virtual const RunFacts& facts() const = 0;
  // Visits every finding in order, without holding them all: there may be tens of millions.
  virtual Result<> for_each_finding(const std::function<Result<>(const Finding&)>& visit) const = 0;
};

}  // namespace markproof
