// markproof coordinator: a run that workers on other machines join.
#include "cli/checking.hpp"

namespace markproof::cli {
namespace {

class CoordinatorCommand final : public CheckingCommand {
 public:
  CoordinatorCommand() {
    options_.timing = {};
    options_.linger_seconds = 2;
  }

  std::vector<Flag> flags() override {
    coordinator::Timing& timing = options_.timing;
    return join({
        {{"--bind", &options_.bind, "Where workers connect: tcp://HOST:PORT or ipc://PATH", "ENDPOINT", {}, true},
         {"--secret-file", &secret_file_, "Admit only workers with this secret; needed beyond loopback", "FILE"},
         {"--metrics", &metrics_, "Serve /metrics, /healthz and /readyz here", "HOST:PORT"},
         {"--rerun", &rerun_, "Check only this run's failing cases", "RUN_DIR"},
         {"--lease", &timing.lease_seconds, "A worker that is silent for this long is lost (default: 30)", "SECONDS"},
         {"--shard-time", &timing.shard_seconds, "How long a lease should take (default: 1)", "SECONDS"},
         {"--give-up", &timing.give_up_seconds, "Exit 2 after this long with no worker (default: 600)", "SECONDS"},
         {"--linger", &options_.linger_seconds, "Tell late workers for this long that the run is over (default: 2)",
          "SECONDS"}},
        job_flags(),
        run_flags(),
    });
  }

  Result<Verdict> run() override {
    TRY(check_seconds("--lease", options_.timing.lease_seconds));
    TRY(check_seconds("--shard-time", options_.timing.shard_seconds));
    TRY(check_seconds("--give-up", options_.timing.give_up_seconds));
    // A busy worker looks at its socket only every 50 ms.
    if (options_.timing.lease_seconds < 0.5) return fail("--lease: expected 0.5 seconds or more");
    if (secret_file_) options_.keys = TRY(wire::read_secret(*secret_file_));
    if (metrics_) {
      options_.status = TRY(coordinator::StatusServer::start(*metrics_, secret_file_.has_value()));
      fmt::print(stderr, "markproof: metrics at http://{}:{}/metrics\n", metrics_->substr(0, metrics_->rfind(':')),
                 options_.status->port());
    }
    return rerun_ ? check_failures(*rerun_) : check_job();
  }

 private:
  std::optional<std::string> secret_file_;
  std::optional<std::string> metrics_;
  std::optional<std::string> rerun_;
};

const Register<CoordinatorCommand> kCoordinator(
    "coordinator", "Share a job out to workers that connect over the network",
    "markproof coordinator nightly --bind=tcp://0.0.0.0:5555 --secret-file=secret --out=run --resume");

}  // namespace
}  // namespace markproof::cli
