// markproof worker: lends this machine's cores to a coordinator.
#include "cli/codec_flags.hpp"
#include "jobs/parts/job_file.hpp"
#include "worker/crew.hpp"

namespace markproof::cli {
namespace {

class WorkerCommand final : public Command {
 public:
  std::vector<Flag> flags() override {
    return join({
        {{"--connect", &options_.endpoint, "The coordinator: tcp://HOST:PORT or ipc://PATH", "ENDPOINT", {}, true},
         {"--secret-file", &secret_file_, "The coordinator's secret", "FILE"},
         {"--jobs", &jobs_, "Worker processes (default: one for each core)", "N"},
         {"--give-up", &options_.give_up_seconds, "Exit 2 after this long with no coordinator (default: 600)",
          "SECONDS"},
         {"--job", &job_, "Take the codec from this job file on this machine", "JOB"}},
        codec_.flags(),
    });
  }

  Result<Verdict> run() override {
    TRY(check_seconds("--give-up", options_.give_up_seconds));
    if (job_) options_.codec = TRY(load_job(*job_)).codec;
    TRY(codec_.apply(options_.codec));
    if (secret_file_) options_.keys = TRY(wire::read_secret(*secret_file_));
    const std::size_t jobs = TRY(worker_count(jobs_));
    TRY(worker::run_crew(options_, jobs));
    fmt::print(stderr, "markproof: the run is over\n");
    return Verdict::Pass;
  }

 private:
  worker::WorkerOptions options_;
  CodecFlags codec_;
  std::optional<std::string> job_;
  std::optional<std::string> secret_file_;
  std::optional<std::uint64_t> jobs_;
};

const Register<WorkerCommand> kWorker("worker", "Check cases for a coordinator until its run ends",
                                      "markproof worker --connect=tcp://coordinator:5555 --secret-file=secret");

}  // namespace
}  // namespace markproof::cli
