#include "worker/supervisor.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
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
constexpr int kMaxLosses = 10;
// A run stops once hangs and crashes have taken this long, and more than half of a worker's time.
constexpr double kPatienceSeconds = 30;

// Cuts a lease into consecutive smaller ones.
class Cutter {
 public:
  explicit Cutter(const wire::Lease& lease)
      : rest_(lease.indexes.rbegin(), lease.indexes.rend()), sheet_(lease.sheet) {}
  [[nodiscard]] bool empty() const { return rest_.empty(); }

  wire::Lease take(std::uint64_t most) {
    wire::Lease piece{.sheet = sheet_};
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
  std::string sheet_;
};

std::size_t bytes_of(const Finding& it) {
  constexpr std::size_t kFraming = 128;
  return kFraming + it.rule.size() + it.identity.size() + it.source.size() + it.signature.size() + it.detail.size();
}

// What the tally counts a loss under, if no input is to blame for it.
void count_loss(wire::Work& work, Loss loss, std::uint64_t times = 1) {
  const char* name = loss == Loss::OwnHand ? "unblamed_deaths" : loss == Loss::Late ? "retries.late" : "retries.killed";
  if (times > 0) (work.step ? work.explored.tally : work.result.tally)[name] += times;
}

void count_unblamed(wire::Work& work, const Death& death) {
  if (death.loss) count_loss(work, *death.loss);
  if (death.loss != Loss::OwnHand) return;
  fmt::print(stderr, "markproof: the codec died, and did not when its cases were tried again one by one: {}\n",
             printable(death.how));
}

// Adds the work on the piece that comes next.
void add_piece(wire::Work& total, wire::Work piece) {
  total.positions.end += piece.positions.size();
  total.reached.add(piece.reached);
  append(total.result, std::move(piece.result));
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
  if (lease.errand) return run_errand(lease);
  const double start = monotonic_seconds();
  wire::Work work = stopping_ ? wire::Work() : TRY(lease.step ? check_piece(lease) : check_cases(lease));
  if (work.positions.size() == 0) return std::unexpected(wire::Goodbye{"", false, true});
  work.seconds = monotonic_seconds() - start;
  return work;
}

Supervisor::Attempt<wire::Work> Supervisor::run_errand(const wire::Lease& lease) {
  Outcome outcome = TRY(try_once(lease));
  auto* work = std::get_if<wire::Work>(&outcome);
  // Without its runner, the answer holds faults of inputs that were never tried.
  const bool sound = work != nullptr && runner_ && work->errand->bytes->size() < wire::kMaxWorkerFrame - kEnoughBytes;
  return sound ? std::move(*work) : wire::Work{.errand = wire::Errand{lease.errand->number}};
}

Supervisor::Attempt<wire::Work> Supervisor::check_cases(const wire::Lease& lease) {
  const double enough_at = monotonic_seconds() + kOverrun * lease.seconds;
  const std::uint64_t piece_size = std::clamp<std::uint64_t>(lease.positions.size() / 2, 1, kPieceSize);
  wire::Work work{.positions = {lease.positions.begin, lease.positions.begin}};
  std::size_t bytes = 0;
  for (Cutter rest(lease); !rest.empty() && bytes < kEnoughBytes && !stopping_;) {
    if (!keep_going_()) return give_up("");
    wire::Work done = TRY(check_piece(rest.take(piece_size)));
    for (const Finding& finding : done.result.findings) bytes += bytes_of(finding);
    if (bytes > wire::kMaxWorkerFrame - kEnoughBytes) {
      if (work.positions.size() > 0) break;
      if (piece_size == 1) return give_up("the findings of one case are larger than a message may be", true);
      wire::Lease smaller = Cutter(lease).take(piece_size);
      smaller.positions = {lease.positions.begin, lease.positions.begin + piece_size};
      return check_cases(smaller);
    }
    add_piece(work, std::move(done));
    if (monotonic_seconds() > enough_at) break;
  }
  return work;
}

// The job's limits decide what is a finding, so they must be the same on every worker.
Supervisor::Attempt<> Supervisor::adopt(const wire::Welcome& welcome) {
  if (welcome.job == welcome_.job) return {};
  const CodecSpec limits = TRY(or_give_up(decode_job(*welcome.job))).codec;
  const auto settings = [](auto& spec) {
    return std::tie(spec.deadline_seconds, spec.memory_mib, spec.coverage, spec.sources);
  };
  if (runner_has_job_ || settings(limits) != settings(spec_)) runner_.reset();
  settings(spec_) = settings(limits);
  spec_.keep_going = limits.keep_going;
  adopted_at_ = monotonic_seconds();
  lost_seconds_ = 0;
  blamed_ = 0;
  stopping_ = false;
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
      return give_up("the process that opens the codec " + death->how);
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
  const bool is_alone = piece.positions.size() <= 1 && (piece.errand || !out_of_patience());
  runner_->mishaps() = {.handling = is_alone ? Mishaps::Handling::BlameFew : Mishaps::Handling::Interrupt};
  const double start = monotonic_seconds();
  runner_->tell(piece);
  // An external codec keeps the deadline itself, and restarts only its own process.
  const double deadline = hello_->capabilities.external ? INFINITY : spec_.deadline_seconds;
  const Runner::Answer answer = runner_->listen(deadline, keep_going_);
  const Mishaps mishaps = runner_->mishaps();
  const auto* message = std::get_if<wire::Message>(&answer);
  // The rules remember answers, and must forget faults that were only assumed.
  if (message == nullptr || isolation || mishaps.cut_short) runner_.reset();
  if (message == nullptr || mishaps.interruption || mishaps.restarted || mishaps.crashes + mishaps.hangs > 0) {
    lost_seconds_ += monotonic_seconds() - start;
  }
  blamed_ += mishaps.crashes + mishaps.hangs + mishaps.survived;
  if (const auto* death = std::get_if<Death>(&answer)) return *death;
  if (message == nullptr) return give_up("");
  if (const auto* goodbye = message->as<wire::Goodbye>()) {
    if (mishaps.interruption) return Death{mishaps.interruption, goodbye->error};
    return std::unexpected(*goodbye);
  }
  wire::Work work = *std::get<wire::Request>(message->body).work;
  work.positions = piece.positions;
  count_loss(work, Loss::Killed, mishaps.killed);
  count_loss(work, Loss::Late, mishaps.late);
  return work;
}

bool Supervisor::out_of_patience() const {
  const double allowed = std::max(kPatienceSeconds, (monotonic_seconds() - adopted_at_) / 2);
  return !spec_.keep_going && blamed_ > 0 && lost_seconds_ > allowed;
}

// The work holds fewer positions than the piece only if the worker is stopping.
Supervisor::Attempt<wire::Work> Supervisor::check_piece(const wire::Lease& piece) {
  const bool impatient = out_of_patience();
  Outcome outcome = TRY(try_once(piece));
  if (auto* work = std::get_if<wire::Work>(&outcome)) return std::move(*work);
  const Death& death = std::get<Death>(outcome);
  stopping_ = impatient && death.loss;
  if (stopping_) return wire::Work();
  const std::uint64_t blamed_before = blamed_;
  wire::Work work = TRY(piece.positions.size() == 1 ? check_alone(piece, death) : narrow(piece, death));
  if (blamed_ == blamed_before && !stopping_) count_unblamed(work, death);
  return work;
}

Supervisor::Attempt<wire::Work> Supervisor::narrow(const wire::Lease& piece, const Death& death) {
  const bool tries_are_dear = death.loss == Loss::Late || hello_->capabilities.external;
  const std::uint64_t size = tries_are_dear ? 1 : 1 + piece.positions.size() / kCrashFanOut;
  wire::Work total;
  for (Cutter rest(piece); !rest.empty() && !stopping_;) {
    if (!keep_going_()) return give_up("");
    add_piece(total, TRY(check_piece(rest.take(size))));
  }
  return total;
}

// Runs one case in fresh processes until it gets through. A call that proves deadly is replaced by its fault, from
// which the rules then make the finding, as they do for an external codec.
Supervisor::Attempt<wire::Work> Supervisor::check_alone(const wire::Lease& piece, const Death& first) {
  const bool in_process = !hello_->capabilities.external;
  Isolation isolation{.memory_mib = in_process ? spec_.memory_mib : 0};
  Death previous = first;
  for (int losses = 1;; ++losses) {
    Outcome outcome = TRY(try_once(piece, isolation));
    if (auto* work = std::get_if<wire::Work>(&outcome)) return std::move(*work);
    const Death death = std::get<Death>(std::move(outcome));
    // The kernel kills a process for the machine's lack of memory, so a kill is no evidence against the codec.
    const bool hung_again = death.loss == Loss::Late && previous.loss == Loss::Late;
    if (in_process && death.call != 0 && (death.loss == Loss::OwnHand || hung_again)) {
      isolation.faults[death.call] = {hung_again ? Fault::Type::TimedOut : Fault::Type::Crashed,
                                      "the process " + death.how};
      isolation.rest_fail = isolation.faults.size() >= kMaxFaults;
      ++blamed_;
    } else if (losses >= kMaxLosses || !death.loss) {
      return give_up(fmt::format("the process that checks case {} {}, and not through the codec's doing",
                                 piece.indexes[0].begin, death.how),
                     true);
    }
    previous = death;
  }
}

}  // namespace markproof::worker
