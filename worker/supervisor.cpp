#include "worker/supervisor.hpp"

#include <algorithm>
#include <cmath>

#include "jobs/job.hpp"

namespace markproof::worker {

namespace {

// The most indexes that a runner takes at once: what a crash can waste, and how often time and size are looked at.
constexpr std::uint64_t kPieceSize = 4096;
// Work is handed in early once it holds this much, or has taken this many times as long as it was meant to.
constexpr std::size_t kEnoughBytes = std::size_t{1} << 20;
constexpr double kOverrun = 2;
// The pieces into which one that crashed is cut. A hang costs a deadline each time, so it goes straight to single
// cases.
constexpr std::uint64_t kCrashFanOut = 16;
// Deadly calls of one case that are told apart; later ones are taken to fail too.
constexpr std::size_t kMaxFaults = 3;
constexpr int kMaxLosses = 20;

// Cuts a lease into consecutive smaller ones.
class Cutter {
 public:
  explicit Cutter(const wire::Lease& lease) : rest_(lease.indexes.rbegin(), lease.indexes.rend()) {}
  [[nodiscard]] bool empty() const { return rest_.empty(); }

  wire::Lease take(std::uint64_t most) {
    wire::Lease piece;
    while (!rest_.empty() && piece.positions.end < most) {
      Range& next = rest_.back();
      const std::uint64_t size = std::min(next.size(), most - piece.positions.end);
      piece.indexes.push_back({next.begin, next.begin + size});
      piece.positions.end += size;
      next.begin += size;
      if (next.size() == 0) rest_.pop_back();
    }
    return piece;
  }

 private:
  std::vector<Range> rest_;  // last first
};

std::size_t bytes_of(const Finding& it) {
  constexpr std::size_t kFraming = 128;
  return kFraming + it.rule.size() + it.identity.size() + it.source.size() + it.signature.size() + it.detail.size();
}

std::string how_it_ended(const Death& death) {
  return death.cause == Death::Cause::Paused ? "was paused" : describe_status(death.status);
}

Fault fault_of(const Death& death) {
  if (death.cause == Death::Cause::Hung) return {Fault::Type::TimedOut, "no answer within the deadline"};
  return {Fault::Type::Crashed, "the process " + how_it_ended(death)};
}

std::unexpected<wire::Goodbye> give_up(std::string error, bool fatal = false) {
  return std::unexpected(wire::Goodbye{std::move(error), fatal});
}

template <typename T>
Supervisor::Attempt<T> or_give_up(Result<T> result) {
  if (!result) return give_up(result.error().message);
  return *std::move(result);
}

}  // namespace

Supervisor::Attempt<wire::Hello> Supervisor::introduce() {
  TRY(start_runner(std::nullopt));
  return *hello_;
}

Supervisor::Attempt<wire::Work> Supervisor::check(const wire::Welcome& welcome, const wire::Lease& lease) {
  TRY(adopt(welcome));
  const double start = monotonic_seconds();
  if (lease.step) {
    wire::Work work = TRY(check_piece(lease));
    work.positions = lease.positions;
    work.seconds = monotonic_seconds() - start;
    return work;
  }
  const std::uint64_t piece_size = std::clamp<std::uint64_t>(lease.positions.size() / 2, 1, kPieceSize);
  wire::Work work{.positions = {lease.positions.begin, lease.positions.begin}};
  std::size_t bytes = 0;
  for (Cutter rest(lease); !rest.empty() && bytes < kEnoughBytes && work.seconds <= kOverrun * lease.seconds;) {
    if (!keep_going_()) return give_up("");
    const wire::Lease piece = rest.take(piece_size);
    RangeResult result = TRY(check_piece(piece)).result;
    for (const Finding& finding : result.findings) bytes += bytes_of(finding);
    if (bytes > wire::kMaxWorkerFrame - kEnoughBytes) {
      if (work.positions.size() > 0) break;
      if (piece_size == 1) return give_up("the findings of one case are larger than a message may be", true);
      wire::Lease smaller = Cutter(lease).take(piece_size);
      smaller.positions = {lease.positions.begin, lease.positions.begin + piece_size};
      return check(welcome, smaller);
    }
    append(work.result, std::move(result));
    work.positions.end += piece.positions.size();
    work.seconds = monotonic_seconds() - start;
  }
  return work;
}

// The job's limits decide what is a finding, so they must be the same on every worker.
Supervisor::Attempt<> Supervisor::adopt(const wire::Welcome& welcome) {
  if (welcome.job == welcome_.job) return {};
  const CodecSpec limits = TRY(or_give_up(decode_job(*welcome.job))).codec;
  if (runner_has_job_ || limits.deadline_seconds != spec_.deadline_seconds || limits.memory_mib != spec_.memory_mib) {
    runner_.reset();
  }
  spec_.deadline_seconds = limits.deadline_seconds;
  spec_.memory_mib = limits.memory_mib;
  welcome_ = welcome;
  return {};
}

Supervisor::Attempt<> Supervisor::start_runner(const std::optional<Isolation>& isolation) {
  runner_.reset();
  runner_has_job_ = false;
  for (int losses = 1;; ++losses) {
    auto runner = TRY(or_give_up(Runner::start(open_, spec_, isolation)));
    const Runner::Answer answer = runner->listen(INFINITY, keep_going_);
    if (std::holds_alternative<Abandoned>(answer)) return give_up("");
    if (const auto* death = std::get_if<Death>(&answer)) {
      if (losses < 3) continue;
      return give_up("the process that opens the codec " + how_it_ended(*death));
    }
    const auto& message = std::get<wire::Message>(answer);
    if (const auto* goodbye = message.as<wire::Goodbye>()) return std::unexpected(*goodbye);
    const auto& hello = std::get<wire::Hello>(message.body);
    if (hello_ && hello_->codec_build != hello.codec_build) return give_up("the codec changed during the run");
    hello_ = hello;
    runner_ = std::move(runner);
    return {};
  }
}

Supervisor::Attempt<Supervisor::Outcome> Supervisor::try_once(const wire::Lease& piece,
                                                              const std::optional<Isolation>& isolation) {
  if (!runner_ || isolation) TRY(start_runner(isolation));
  if (!std::exchange(runner_has_job_, true)) runner_->tell(welcome_);
  runner_->tell(piece);
  // An external codec keeps the deadline itself, and restarts only its own process.
  const double deadline = hello_->capabilities.external ? INFINITY : spec_.deadline_seconds;
  const Runner::Answer answer = runner_->listen(deadline, keep_going_);
  const auto* message = std::get_if<wire::Message>(&answer);
  if (message == nullptr || isolation) runner_.reset();
  if (const auto* death = std::get_if<Death>(&answer)) return *death;
  if (message == nullptr) return give_up("");
  if (const auto* goodbye = message->as<wire::Goodbye>()) return std::unexpected(*goodbye);
  return *std::get<wire::Request>(message->body).work;
}

Supervisor::Attempt<wire::Work> Supervisor::check_piece(const wire::Lease& piece) {
  Outcome outcome = TRY(try_once(piece));
  if (auto* result = std::get_if<wire::Work>(&outcome)) return std::move(*result);
  const std::uint64_t size = piece.positions.size();
  if (size == 1) return check_alone(piece);
  const bool hung = std::get<Death>(outcome).cause == Death::Cause::Hung;
  wire::Work total;
  for (Cutter rest(piece); !rest.empty();) {
    if (!keep_going_()) return give_up("");
    append(total.result, TRY(check_piece(rest.take(hung ? 1 : 1 + size / kCrashFanOut))).result);
  }
  return total;
}

// Runs one case in fresh processes until it gets through. A call that proves deadly is replaced by its fault, from
// which the rules then make the finding, as they do for an external codec.
Supervisor::Attempt<wire::Work> Supervisor::check_alone(const wire::Lease& piece) {
  Isolation isolation;
  std::optional<Death> previous;
  for (int losses = 1;; ++losses) {
    Outcome outcome = TRY(try_once(piece, isolation));
    if (auto* result = std::get_if<wire::Work>(&outcome)) return std::move(*result);
    const Death death = std::get<Death>(outcome);
    // Anyone can kill a process. Only the codec does so twice in the same way in the same call.
    const bool repeated = death.cause == Death::Cause::Ended && death == std::exchange(previous, death);
    if (death.call != 0 && (repeated || death.cause == Death::Cause::Hung)) {
      isolation.faults[death.call] = fault_of(death);
      isolation.rest_fail = isolation.faults.size() >= kMaxFaults;
    } else if (losses >= kMaxLosses) {
      return give_up(fmt::format("the process that checks case {} {} {} times, and not through the codec's doing",
                                 piece.indexes[0].begin, how_it_ended(death), losses),
                     true);
    }
  }
}

}  // namespace markproof::worker
