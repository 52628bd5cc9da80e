// Checks a lease through a runner, and narrows a crash or a hang down to the call that causes it.
#pragma once

#include <expected>
#include <memory>

#include "worker/runner.hpp"

namespace markproof::worker {

class Supervisor {
 public:
  // Why work stopped. With no error in it, the caller's KeepGoing said so.
  template <typename T = void>
  using Attempt = std::expected<T, wire::Goodbye>;

  Supervisor(CodecOpener open, CodecSpec spec, KeepGoing keep_going)
      : open_(std::move(open)), spec_(std::move(spec)), keep_going_(std::move(keep_going)) {}

  // Starts the codec and says what it is.
  Attempt<wire::Hello> introduce();
  // Checks the lease, or its first part if the whole would take too long or find too much for one message.
  Attempt<wire::Work> check(const wire::Welcome& welcome, const wire::Lease& lease);

 private:
  using Outcome = std::variant<wire::Work, Death>;

  Attempt<> adopt(const wire::Welcome& welcome);
  Attempt<> start_runner(const std::optional<Isolation>& isolation);
  Attempt<Outcome> try_once(const wire::Lease& piece, const std::optional<Isolation>& isolation = std::nullopt);
  Attempt<wire::Work> check_piece(const wire::Lease& piece);
  Attempt<wire::Work> check_alone(const wire::Lease& piece);

  CodecOpener open_;
  CodecSpec spec_;
  KeepGoing keep_going_;
  std::optional<wire::Hello> hello_;
  wire::Welcome welcome_;
  std::unique_ptr<Runner> runner_;
  bool runner_has_job_ = false;
};

}  // namespace markproof::worker
