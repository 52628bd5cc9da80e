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
  Attempt<wire::Work> run_errand(const wire::Lease& lease);
  Attempt<wire::Work> check_cases(const wire::Lease& lease);
  Attempt<wire::Work> check_piece(const wire::Lease& piece);
  Attempt<wire::Work> narrow(const wire::Lease& piece, const Death& death);
  Attempt<wire::Work> check_alone(const wire::Lease& piece, const Death& first);
  [[nodiscard]] bool out_of_patience() const;

  CodecOpener open_;
  CodecSpec spec_;
  KeepGoing keep_going_;
  std::optional<wire::Hello> hello_;
  wire::Welcome welcome_;
  std::unique_ptr<Runner> runner_;
  bool runner_has_job_ = false;

  // Since the job was adopted.
  double adopted_at_ = 0;
  double lost_seconds_ = 0;   // on tries in which a process died, hung or had to be replaced
  std::uint64_t blamed_ = 0;  // inputs
  bool stopping_ = false;     // patience has run out, and the codec has failed once more
};

}  // namespace markproof::worker
