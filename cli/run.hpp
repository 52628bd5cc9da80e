// Running a job and opening a run: what every subcommand that checks something builds on.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/coordinator.hpp"
#include "coordinator/run_store.hpp"
#include "coordinator/status_server.hpp"
#include "jobs/job.hpp"
#include "results/triage/helpers.hpp"
#include "worker/worker.hpp"

namespace markproof::cli {

struct RunOptions {
  std::optional<std::string> out;  // the folder for run.db; with none, the store is temporary
  bool resume = false;
  std::size_t jobs = usable_cores();  // workers on this machine
  bool quiet = false;                 // no progress

  std::optional<coordinator::Selection> selection;  // the whole workload, in order, if not set
  std::string scope;                                // why only some indexes are selected; see RunHeader
  std::vector<std::string> arguments;

  coordinator::Timing timing{.shard_seconds = 0.5};
  std::optional<std::string> bind;  // where other workers may join; a private socket if not set
  std::optional<wire::Keys> keys;
  double linger_seconds = 0;
  coordinator::StatusServer* status = nullptr;
  worker::CodecOpener open = open_codec;
  // Called once the last result is stored, while the workers and their codecs can still help.
  std::function<Result<>(coordinator::RunStore&, Helpers&)> before_dismissal;
};

struct Run {
  std::unique_ptr<coordinator::RunStore> store;  // a FinishedRun
  Result<> ending;                      // an Error if the run stopped early, unless the codec's faults stopped it
  std::vector<double> section_seconds;  // workers' time on each section
};

// Coordinates the job until it ends. No process or socket is left on return. Fails if the run could not start.
Result<Run> run_job(const Job& job, const RunOptions& options = {});

struct StoredRun {
  std::unique_ptr<coordinator::RunStore> store;  // a FinishedRun
  Job job;                                       // its codec and baseline paths are usable from here
};

// Opens a folder that --out named, whether or not its run finished.
Result<StoredRun> open_run(const std::string& folder);

}  // namespace markproof::cli
