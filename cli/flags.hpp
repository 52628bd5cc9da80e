// The groups of flags that several subcommands share.
#pragma once

#include <initializer_list>

#include "cli/command.hpp"
#include "cli/run.hpp"
#include "results/report/conclude.hpp"

namespace markproof::cli {

std::vector<Flag> join(std::initializer_list<std::vector<Flag>> groups);

// Checks --jobs, or gives the number of cores.
Result<std::size_t> worker_count(std::optional<std::uint64_t> jobs);
Result<> check_seconds(std::string_view flag, std::optional<double> seconds);

// Which codec. Whatever is not given stays as the job has it.
struct CodecFlags {
  std::vector<Flag> flags();
  Result<> apply(CodecSpec& spec) const;
  void quote(std::vector<std::string>& words) const;

  std::optional<std::string> name;
  std::optional<std::string> command;
  std::optional<std::string> id;
};

// Which job, at which bound.
struct JobFlags {
  std::vector<Flag> flags();
  [[nodiscard]] Result<Job> load() const;
  // The words that give this job again. --case is left out, since reports add their own.
  [[nodiscard]] std::vector<std::string> words() const;

  std::optional<std::string> job;
  std::optional<std::uint64_t> inline_tokens;
  std::optional<std::uint64_t> blocks;
  std::optional<std::uint64_t> size;
  std::string part;
  std::optional<std::string> case_text;
  std::vector<std::string> files;
  bool all_chunkings = false;
  std::optional<double> deadline;
  std::optional<std::uint64_t> memory;
};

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
