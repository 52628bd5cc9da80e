// run.db: everything that a run has found so far, in SQLite.
//
// Findings, counts and the ranges that they came from are committed together, so after any crash the store describes
// exactly some set of positions, and the rest are simply leased again. A writer holds SQLite's exclusive lock from
// opening to closing, which is what keeps a second coordinator out. The file keeps neither the text of a command nor
// that of a file without findings.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <thread>

#include "coordinator/ledger.hpp"
#include "coordinator/selection.hpp"
#include "results/run/finished_run.hpp"
#include "results/triage/evidence.hpp"

namespace markproof::coordinator {

// What is fixed when a run starts.
struct RunHeader {
  std::uint64_t id = 0;
  std::string job;  // as encode_job gives it
  std::string fingerprint;
  std::string codec_build;
  RulePlan rules;
  std::uint64_t space_size = 0;
  Selection selection;
  std::string scope;                   // "--shard" or "rerun" if only some indexes were asked for; else empty
  std::vector<std::string> arguments;  // the words that chose the job, the bound and the codec
  std::string directory;               // where the job's relative paths start
  std::int64_t started_at = 0;
};

class RunStore final : public Ledger, public FinishedRun {
 public:
  // Takes the store in `folder` for writing, making both if need be; with no folder, a private one that vanishes.
  // It holds no run until `begin`. To resume, it takes over a store whose holder stays silent for so many seconds.
  static Result<std::unique_ptr<RunStore>> claim(const std::optional<std::filesystem::path>& folder, bool resume,
                                                 double silence = 30);
  // Opens a run's folder for reading, whether or not the run finished.
  static Result<std::unique_ptr<RunStore>> open(const std::filesystem::path& folder);
  // Marks the run in the folder, if any, as one that no longer passes: another is to take its place. Yields false if
  // the folder's store is in use, or is no store.
  static bool supersede(const std::filesystem::path& folder);
  ~RunStore() override;

  // Starts a run in place of a finished one, or resumes the stored run if it is the same.
  Result<> begin(RunHeader header);
  // Makes all that was recorded survive a crash.
  Result<> commit();
  // Leaves no run behind.
  Result<> discard();

  // Ends a search wherever it has got to, and commits its job, which now holds all its cases.
  Result<> end_search(std::string job);
  // Commits what the codec was asked after the run. Resuming drops it.
  Result<> keep_evidence(const Evidence& evidence);
  [[nodiscard]] bool has_evidence() const { return has_evidence_; }
  [[nodiscard]] Result<std::optional<Evidence>> evidence() const;

  Result<> keep_step(const wire::Work& work) override;
  Result<> drop_steps(std::uint64_t position) override;
  Result<> for_each_step(const std::function<Result<>(const wire::Work&)>& visit) const override;

  [[nodiscard]] const RunHeader& header() const { return header_; }
  // Reports then use this job, with another codec path say. The file keeps its own.
  void use_job(std::string job);

  // As of the last commit.
  [[nodiscard]] const RunFacts& facts() const override { return facts_; }
  Result<> for_each_finding(const std::function<Result<>(const Finding&)>& visit) const override;

 private:
  struct Connection;
  RunStore(std::optional<std::filesystem::path> folder, bool resume);

  Result<> append(std::span<const Finding> findings) override;
  Result<> lock();
  Result<> wait_for_lock(double silence);
  Result<bool> load();
  void write_invocation(bool ended);
  Result<> resume_as(RunHeader header);
  void update_facts();
  [[nodiscard]] std::string name() const;
  // Runs `action`, and words what SQLite throws.
  Result<> guarded(const char* verb, const std::function<Result<>()>& action) const;

  std::optional<std::filesystem::path> folder_;
  bool resume_;
  bool holds_run_ = false;
  bool has_evidence_ = false;
  mutable bool in_use_ = false;  // another has the lock
  std::set<std::string> failing_files_;
  std::unique_ptr<Connection> connection_;
  RunHeader header_;
  RunFacts facts_;
  std::jthread heartbeat_;
};

}  // namespace markproof::coordinator
