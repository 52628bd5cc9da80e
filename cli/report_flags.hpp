// The flags for baselines, reports and metrics.
#pragma once

#include "cli/codec_flags.hpp"
#include "cli/run.hpp"
#include "results/report/conclude.hpp"

namespace markproof::cli {

// What becomes of a run's findings.
struct ReportFlags {
  std::vector<Flag> flags();
  // Puts into the job what a later `report` should use too.
  void apply(Job& job) const;
  // Shrinking runs the codec, and a run folder may come from anywhere: its shell command runs only if given again.
  void distrust_stored_command(const Job& job, const CodecFlags& given);
  // Finds whatever is wrong with these flags, so that it costs no run.
  [[nodiscard]] Result<ConcludeOptions> options(const Job& job, const std::string& scope) const;
  // Prints and writes the reports and the metrics.
  Result<Verdict> report(const coordinator::RunStore& store, const Job& job, const std::optional<std::string>& out,
                         coordinator::StatusServer* status = nullptr) const;
  // For a run that stopped early.
  Result<> leave_metrics(const coordinator::RunStore& store, const Job& job,
                         const std::optional<std::string>& out) const;

  BaselineOptions baseline;
  std::optional<std::uint64_t> max_findings;
  std::optional<std::uint64_t> shrink_steps;
  std::optional<std::string> pushgateway;
};

}  // namespace markproof::cli
