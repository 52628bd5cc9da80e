// Runs the coordinator's logic against a real socket, clock and store.
#pragma once

#include <functional>

#include "coordinator/coordinator.hpp"
#include "coordinator/listener.hpp"
#include "coordinator/run_store.hpp"
#include "coordinator/status_server.hpp"
#include "results/triage/helpers.hpp"

namespace markproof::coordinator {

struct ServeOptions {
  Timing timing;
  std::string job_name;
  bool quiet = false;
  double started = 0;                    // when the command began, in monotonic seconds
  double linger_seconds = 0;             // how long workers that come late are still told that the run is over
  std::optional<double> enough_seconds;  // the run ends in good order after this long, its earlier sittings included
  StatusServer* status = nullptr;
  std::vector<wire::Message> early;  // what arrived before the run could start
  // Asked a few times a second. It names the workers that are known to have died; its Error stops the run.
  std::function<Result<std::vector<std::uint64_t>>()> look_around;
  // Called after a good end has been committed, with the workers as helpers. Assignment::keeps_workers goes with it.
  std::function<Result<>(RunStore&, Helpers&)> before_dismissal;
};

struct Served {
  Result<> ending;
  bool rules_failed = false;
  std::vector<double> section_seconds;
};

// Returns when the run has ended or was stopped, with all that could be committed in the store.
Served serve(const Assignment& assignment, Listener& listener, RunStore& store, const ServeOptions& options);

}  // namespace markproof::coordinator
