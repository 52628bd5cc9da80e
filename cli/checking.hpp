// What `check`, `coordinator` and `rerun` have in common: they differ only in where the job and the workers come from.
#pragma once

#include "cli/job_flags.hpp"
#include "cli/report_flags.hpp"

namespace markproof::cli {

class CheckingCommand : public Command {
 protected:
  std::vector<Flag> job_flags();
  std::vector<Flag> run_flags();

  // The job that the flags name, and the words that give it again.
  [[nodiscard]] virtual Result<Job> load() const { return job_.load(); }
  [[nodiscard]] virtual std::vector<std::string> words() const { return job_.words(); }

  // Completes the job once its codec is known.
  virtual Result<> prepare(Job& job) { return settle_dialect(job); }
  // Called before findings are grouped. If it adds to the job, the store keeps that.
  virtual Result<> after_last_case(coordinator::RunStore& /*store*/, Job& /*job*/) { return {}; }

  // Checks the job that the flags name, or lists or sizes it.
  Result<Verdict> check_job();
  // Checks the failing cases of the run in `folder`.
  Result<Verdict> check_failures(const std::string& folder);

  JobFlags job_;
  std::optional<std::uint64_t> jobs_;
  RunOptions options_;
  ReportFlags report_;

 private:
  Result<> select(const Workload& workload);
  Result<Verdict> run_and_report(Job job, const std::optional<std::string>& rerun_of = std::nullopt);

  CodecFlags codec_;
  bool list_ = false;
  bool estimate_ = false;
  std::optional<std::string> shard_;
  std::optional<std::string> failures_first_;
};

}  // namespace markproof::cli
