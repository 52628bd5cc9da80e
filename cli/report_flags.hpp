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
  // Finds whatever is wrong with these flags, so that it costs no run.
  [[nodiscard]] Result<ConcludeOptions> options(const Job& job, const std::string& scope) const;

  // Groups the findings of a run that has just ended, and stores the evidence. Without helpers it starts its own.
  Result<> examine(coordinator::RunStore& store, const Job& job, Helpers* helpers) const;
  // A run folder may come from anywhere, so the code that it names never runs. Where the user names a codec, or it is
  // built in, this may group the findings anew; the result is for the next report() only.
  Result<> examine_stored(const coordinator::RunStore& store, const Job& job, const CodecFlags& given);

  // Prints and writes the reports and the metrics.
  Result<Verdict> report(const coordinator::RunStore& store, const Job& job, const std::optional<std::string>& out,
                         coordinator::StatusServer* status = nullptr) const;
  // For a run that stopped early.
  Result<> leave_metrics(const coordinator::RunStore& store, const Job& job,
                         const std::optional<std::string>& out) const;

  ConcludeOptions chosen{.may_run_codec = true};  // by the flags, and by the command
  std::optional<std::uint64_t> shrink_steps;
  std::optional<std::string> pushgateway;
  std::optional<Evidence> regrouped;
  std::function<Result<>(const Conclusion&)> on_conclusion;  // if set, it is called before the verdict is given
};

// Whether the codec is part of this program, so that it runs nobody else's code.
bool is_built_in(const CodecSpec& codec);

// Makes sure that nothing in the folder can be taken for the result of the run that is about to start there.
Result<> clear_out_folder(const std::string& folder);

// A stored run as reports see it, with the findings about a corpus as a whole.
class RunForReports {
 public:
  static Result<std::unique_ptr<RunForReports>> open(const std::string& folder);
  [[nodiscard]] ExaminedRun examined() const { return {judged_ ? judged_.get() : stored_.store.get(), &evidence_}; }

 private:
  StoredRun stored_;
  std::unique_ptr<FinishedRun> judged_;
  Evidence evidence_;
};

}  // namespace markproof::cli
