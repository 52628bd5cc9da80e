#include "worker/worker.hpp"

#include <unistd.h>

#include <algorithm>

#include "worker/link.hpp"
#include "worker/membership.hpp"
#include "worker/supervisor.hpp"

namespace markproof::worker {

namespace {

constexpr double kIdleWaitSeconds = 0.05;
// Heartbeat periods of silence after which the connection is made anew. The period doubles each time, so that a large
// job gets through a slow network in the end.
constexpr double kSilentBeats = 10;

std::string process_name() {
  char host[256] = {};
  gethostname(host, sizeof host - 1);
  return fmt::format("{}/{}", host, getpid());
}

class Worker {
 public:
  Worker(const WorkerOptions& options, Link link)
      : options_(options), link_(std::move(link)), supervisor_(options.open, options.codec, [this] {
          return membership_ ? exchange(0) && membership_->sequence() == working_on_ : !StopSignals::received();
        }) {}

  Result<> run(std::uint64_t id) {
    auto hello = supervisor_.introduce();
    if (!hello) return fail("{}", StopSignals::received() ? "stopped by a signal" : hello.error().error);
    hello->name = process_name();
    membership_.emplace(id, *std::move(hello), monotonic_seconds());
    while (exchange(membership_->lease() ? 0 : kIdleWaitSeconds)) {
      if (membership_->lease()) work_on(*membership_->lease());
    }
    const Result<> ending = membership_->ending().value_or(fail("{}", trouble_.error));
    membership_->leave(trouble_);
    flush();
    return ending;
  }

 private:
  void work_on(
      const wire::Lease lease) {  // NOLINT(performance-unnecessary-value-param): the membership may drop its own
    working_on_ = membership_->sequence();
    auto work = supervisor_.check(membership_->welcome(), lease);
    if (work) {
      const double cpu = std::max(family_cpu_seconds(), reported_cpu_);
      work->cpu_seconds = cpu - std::exchange(reported_cpu_, cpu);
      membership_->complete(*std::move(work), monotonic_seconds());
    } else if (work.error().too_faulty) {
      membership_->decline(work.error(), monotonic_seconds());
    } else if (!work.error().error.empty()) {
      trouble_ = work.error();
    }
  }

  // Trades messages with the coordinator, and says whether this worker is to go on.
  bool exchange(double wait_seconds) {
    if (StopSignals::received()) trouble_.error = "stopped by a signal";
    if (!trouble_.error.empty()) return false;
    if (const Result<> traded = trade(wait_seconds); !traded) trouble_.error = traded.error().message;
    return trouble_.error.empty() && !membership_->ending();
  }

  Result<> trade(double wait_seconds) {
    flush();
    for (auto message = TRY(link_.receive(wait_seconds)); message; message = TRY(link_.receive(0))) {
      membership_->receive(*message, monotonic_seconds());
    }
    const double now = monotonic_seconds();
    membership_->tick(now);
    flush();
    const double silence = now - membership_->last_heard();
    if (silence > options_.give_up_seconds) {
      return fail("no word from a coordinator at {} for {:g} s; giving up", options_.endpoint,
                  options_.give_up_seconds);
    }
    const double patience = kSilentBeats * membership_->welcome().heartbeat_seconds;
    if (silence < patience) silence_at_reconnect_ = 0;
    if (silence > patience + 2 * silence_at_reconnect_) {
      silence_at_reconnect_ = silence;
      TRY(link_.reconnect());
    }
    return {};
  }

  void flush() {
    for (const wire::Message& message : membership_->take_outbox()) link_.send(message);
  }

  const WorkerOptions& options_;
  Link link_;
  Supervisor supervisor_;
  std::optional<Membership> membership_;
  std::uint64_t working_on_ = 0;
  wire::Goodbye trouble_;
  double reported_cpu_ = 0;
  double silence_at_reconnect_ = 0;
};

}  // namespace

Result<> work(const WorkerOptions& options, std::uint64_t id) {
  return Worker(options, TRY(Link::connect(options.endpoint, options.keys))).run(id);
}

}  // namespace markproof::worker
