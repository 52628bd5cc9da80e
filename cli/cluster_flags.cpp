#include "cli/cluster_flags.hpp"

namespace markproof::cli {

std::vector<Flag> ClusterFlags::flags(bool bind_is_required) {
  return {
      {"--bind", &bind_, "Where workers connect: tcp://HOST:PORT or ipc://PATH", "ENDPOINT", {}, bind_is_required},
      {"--secret-file", &secret_file_, "Admit only workers with this secret; needed beyond loopback", "FILE"},
      {"--metrics", &metrics_, "Serve /metrics, /healthz and /readyz here", "HOST:PORT"},
      {"--lease", &timing_.lease_seconds, "A worker that is silent for this long is lost (default: 30)", "SECONDS"},
      {"--shard-time", &timing_.shard_seconds, "How long a lease should take (default: 1)", "SECONDS"},
      {"--give-up", &timing_.give_up_seconds, "Exit 2 after this long with no worker (default: 600)", "SECONDS"},
      {"--linger", &linger_seconds_, "Tell late workers for this long that the run is over (default: 2)", "SECONDS"}};
}

Result<> ClusterFlags::apply(RunOptions& options) const {
  TRY(check_seconds("--lease", timing_.lease_seconds));
  TRY(check_seconds("--shard-time", timing_.shard_seconds));
  TRY(check_seconds("--give-up", timing_.give_up_seconds));
  // A busy worker looks at its socket only every 50 ms.
  if (timing_.lease_seconds < 0.5) return fail("--lease: expected 0.5 seconds or more");
  if (secret_file_) options.keys = TRY(wire::read_secret(*secret_file_));
  if (metrics_) {
    options.status = TRY(coordinator::StatusServer::start(*metrics_, secret_file_.has_value()));
    fmt::print(stderr, "markproof: metrics at http://{}:{}/metrics\n", metrics_->substr(0, metrics_->rfind(':')),
               options.status->port());
  }
  if (!bind_) return {};
  options.bind = bind_;
  options.timing = timing_;
  options.linger_seconds = linger_seconds_;
  return {};
}

}  // namespace markproof::cli
