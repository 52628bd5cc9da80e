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
  bool is_rerun = false;
  bool is_search = false;          // one that has ended; it is never complete
  bool stopped_by_faults = false;  // it gave up on a codec that hangs or crashes on many inputs
  bool superseded = false;         // a later run in its folder ended in an error before it could take its place
  std::uint64_t resumed_cases = 0;
  std::int64_t started_at = 0;  // Unix time
  double cpu_seconds = 0;
  double wall_seconds = 0;
};

// For each call, the cases that it refused although another call took them.
inline Tally refusals_by_call(const Tally& tally) {
  constexpr std::string_view kGroup = "refused_by.";
  Tally refusals;
  for (const auto& [name, count] : tally) {
    if (name.starts_with(kGroup)) refusals[name.substr(kGroup.size())] = count;
  }
  return refusals;
}

class FinishedRun {
 public:
  virtual ~FinishedRun() = default;
  [[nodiscard]] virtual const RunFacts& facts() const = 0;
  // Visits every finding in order, without holding them all: there may be tens of millions.
  virtual Result<> for_each_finding(const std::function<Result<>(const Finding&)>& visit) const = 0;
};

}  // namespace markproof
