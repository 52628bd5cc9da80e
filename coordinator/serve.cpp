#include "coordinator/serve.hpp"

#include <ctime>

#include "base/wording.hpp"
#include "coordinator/metrics.hpp"
#include "coordinator/progress.hpp"

namespace markproof::coordinator {

namespace {

constexpr double kTickSeconds = 0.1;
// What a kill -9 can cost.
constexpr double kCommitSeconds = 0.5;
// Workers wait while the disk syncs, so a slow disk gets fewer commits: at most this share of the time.
constexpr double kCommitShare = 0.05;
constexpr double kLongestUncommitted = 10;
constexpr double kWarningSeconds = 30;

double own_cpu_seconds() { return double(std::clock()) / CLOCKS_PER_SEC; }

class Server final : private Helpers {
 public:
  Server(const Assignment& assignment, Listener& listener, RunStore& store, const ServeOptions& options)
      : listener_(listener),
        store_(store),
        options_(options),
        now_(monotonic_seconds()),
        logic_(assignment, options.timing, store, now_),
        progress_(assignment.selection->size(), options.quiet, now_),
        accounted_until_(options.started),
        committed_(shards_done()) {
    if (options.enough_seconds) progress_.end_after(*options.enough_seconds);
  }

  Served run() {
    Result<> ending = until_the_end();
    if (Result<> saved = commit(); !saved) ending = std::move(saved);
    if (ending && options_.before_dismissal) ending = lend_workers();
    publish(false);
    // Workers are told only of an end that the store holds. After any other, they wait for a resumed coordinator.
    if (logic_.rules_failed() || ending) linger();
    return {ending, logic_.rules_failed(), logic_.section_seconds()};
  }

 private:
  Result<> lend_workers() {
    const Result<> used = options_.before_dismissal(store_, *this);
    now_ = monotonic_seconds();
    const Result<> saved = commit();
    return used ? saved : used;
  }

  [[nodiscard]] std::size_t count() const override {
    return std::max<std::size_t>(logic_.staffing().busy + logic_.staffing().idle, 1);
  }

  Result<std::vector<std::optional<std::string>>> ask(std::span<const std::string> requests) override {
    // What arrived while the caller was busy shows that its workers are still there.
    take_in(listener_.receive(0));
    for (logic_.send_errands(requests, now_); !logic_.errands().done();) {
      flush();
      take_in(listener_.receive(kTickSeconds));
      if (now_ < next_tick_) continue;
      TRY(tick());
      publish(true);
    }
    flush();
    return logic_.errands().take_answers();
  }

  Result<> until_the_end() {
    TRY(store_.commit());
    publish(true);
    next_commit_ = now_ + kCommitSeconds;
    for (const wire::Message& message : options_.early) logic_.receive(message, now_);
    while (!logic_.ending()) {
      flush();
      take_in(listener_.receive(kTickSeconds));
      if (now_ >= next_tick_ && !logic_.ending()) TRY(tick());
    }
    return *logic_.ending();
  }

  void take_in(const Listener::Arrivals& arrivals) {
    now_ = monotonic_seconds();
    for (const wire::Message& message : arrivals.messages) logic_.receive(message, now_);
    warn_of(event::kBadFrame, arrivals.bad_frames, "dropped a malformed or oversized message");
    warn_of(event::kFailedHandshake, arrivals.failed_handshakes,
            "turned away a connection that failed the handshake: it has another secret or none, or is no worker");
    warn_of(event::kWorkerRefused, arrivals.strangers,
            "turned away a process of another user; --secret-file admits one");
  }

  void warn_of(const char* name, std::uint64_t times, const char* warning) {
    if (times == 0) return;
    store_.totals.events[name] += times;
    if (now_ < next_warning_[name]) return;
    next_warning_[name] = now_ + kWarningSeconds;
    progress_.note(warning);
  }

  Result<> tick() {
    next_tick_ = now_ + kTickSeconds;
    for (const std::uint64_t worker : TRY(options_.look_around())) logic_.lose(worker, now_);
    logic_.tick(now_);
    const double spent = store_.totals.wall_seconds + now_ - accounted_until_;
    if (options_.enough_seconds && spent >= *options_.enough_seconds && shards_done() > 0) logic_.stop();
    if (!logic_.ending()) progress_.update(store_.totals, logic_.staffing(), now_);
    if (now_ < next_commit_ || logic_.ending()) return {};
    flush();
    listener_.forget_workers_unless([&](std::uint64_t worker) { return logic_.knows(worker); });
    if (shards_done() != committed_) TRY(commit());
    publish(true);
    const double took = monotonic_seconds() - now_;
    next_commit_ = now_ + took + std::clamp(took / kCommitShare, kCommitSeconds, kLongestUncommitted);
    return {};
  }

  Result<> commit() {
    Totals& totals = store_.totals;
    const double cpu = own_cpu_seconds();
    totals.cpu_seconds += cpu - std::exchange(accounted_cpu_, cpu);
    totals.wall_seconds += now_ - std::exchange(accounted_until_, now_);
    if (shards_done() != committed_ || totals.ended_at == 0) totals.ended_at = std::time(nullptr);
    committed_ = shards_done();
    return store_.commit();
  }

  [[nodiscard]] std::uint64_t shards_done() const { return count_in(store_.totals.events, event::kShardDone); }

  void publish(bool running) {
    if (options_.status == nullptr) return;
    options_.status->publish(render_metrics({.store = store_,
                                             .job_name = options_.job_name,
                                             .running = running,
                                             .staffing = running ? logic_.staffing() : Staffing{},
                                             .seconds_left = progress_.seconds_left(),
                                             .checkpoints_merged = logic_.checkpoints_merged()}),
                             running);
  }

  void flush() {
    const Outbox outbox = logic_.take_outbox();
    for (const wire::Message& message : outbox.messages) listener_.send(message);
    for (const std::string& note : outbox.notes) progress_.note(note);
  }

  void linger() {
    logic_.dismiss();
    flush();
    for (const double end = monotonic_seconds() + options_.linger_seconds; monotonic_seconds() < end;) {
      for (const wire::Message& message : listener_.receive(kTickSeconds).messages) logic_.receive(message, now_);
      flush();
    }
  }

  Listener& listener_;
  RunStore& store_;
  const ServeOptions& options_;
  double now_;
  Coordinator logic_;
  Progress progress_;
  double accounted_until_;
  double accounted_cpu_ = 0;
  std::uint64_t committed_;
  double next_tick_ = 0;
  double next_commit_ = 0;
  std::map<std::string_view, double> next_warning_;
};

}  // namespace

Served serve(const Assignment& assignment, Listener& listener, RunStore& store, const ServeOptions& options) {
  return Server(assignment, listener, store, options).run();
}

}  // namespace markproof::coordinator
