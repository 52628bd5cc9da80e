#include "simulation.hpp"

#include <cmath>
#include <random>

#include "support/toy_run.hpp"
#include "worker/membership.hpp"

namespace markproof::testing {

namespace {

using coordinator::Coordinator;
using coordinator::Selection;

constexpr double kStep = 0.1;
constexpr double kTimeLimit = 20000;
constexpr coordinator::Timing kTiming{.shard_seconds = 0.5, .lease_seconds = 3, .give_up_seconds = kTimeLimit};

// One pass in order, with no coordinator.
RangeResult undisturbed(const ToyWorkload& workload, const Selection& selection) {
  RangeResult total;
  const std::vector<std::uint64_t> long_cases = workload.long_cases();
  for (const Range range : selection.indexes({0, selection.size()})) {
    for (std::uint64_t index = range.begin; index < range.end; ++index) {
      RangeResult one = workload.result_of({index, index + 1});
      if (std::ranges::count(long_cases, index) > 0) {
        LongWalk walk(index);
        while (!walk.done()) {
          for (std::uint64_t n = 0, count = walk.tasks(), wave = walk.wave(); n < count; ++n) {
            walk.absorb(wave, n, ToyWorkload::explored(walk.task(n))).value();
          }
        }
        one = walk.result();
      }
      add_to(total.tally, one.tally);
      total.findings.insert(total.findings.end(), one.findings.begin(), one.findings.end());
    }
  }
  sort_findings(total.findings);
  return total;
}

class World {
 public:
  explicit World(std::uint64_t seed)
      : random_(seed),
        size_(200 + random_() % 3000),
        workload_(size_, chance(0.5) ? std::vector{size_ / 3, size_ - 1} : std::vector<std::uint64_t>()),
        earlier_workload_(size_, {}, 1),
        selection_(some_selection()),
        loss_(between(0, 0.3)),
        doubling_(between(0, 0.3)),
        mishaps_(between(0, 0.012)),
        workers_(1 + random_() % 6),
        earlier_until_(chance(0.3) ? between(0, 4) : 0) {}

  Simulated run() {
    for (; now_ < kTimeLimit; now_ += kStep) {
      run_coordinator();
      for (Worker& worker : workers_) run_worker(worker);
      deliver();
      if (logic_ && logic_->ending() && !in_earlier_run_) return verdict();
    }
    return {"the run never ended", happened_};
  }

 private:
  struct Worker {
    std::uint64_t id = 0;
    std::optional<worker::Membership> membership;
    double away_until = 0;  // dead or paused
    double per_second = 0;
    std::uint64_t working_on = 0;
    std::uint64_t count = 0;
    double started = 0;
    double ready_at = 0;
  };
  struct Packet {
    bool to_coordinator;
    std::string frame;
  };

  double between(double low, double high) { return low + (high - low) * std::ldexp(random_() >> 11, -53); }
  bool chance(double probability) { return between(0, 1) < probability; }
  bool happens(const char* name, double probability) { return chance(probability) && ++happened_[name] > 0; }

  Selection some_selection() {
    if (chance(0.5)) return Selection::whole(size_);
    if (chance(0.5)) return Selection::shard(workload_.sections(), 2, 3);
    Selection failures_first;
    for (std::uint64_t index = 5; index < size_; index += 37) failures_first.append({index, index + 1});
    failures_first.append_the_rest(size_);
    return failures_first;
  }

  void post(bool to_coordinator, const wire::Message& message) {
    if (happens("dropped", loss_)) return;
    for (int copies = happens("doubled", doubling_) ? 2 : 1; copies > 0; --copies) {
      const double delay = happens("delayed", 0.1) ? between(0, 10) : between(0, 0.1);
      network_.emplace(now_ + delay, Packet{to_coordinator, wire::encode(message)});
    }
  }

  void deliver() {
    while (!network_.empty() && network_.begin()->first <= now_) {
      const Packet packet = std::move(network_.extract(network_.begin()).mapped());
      const wire::Message message = wire::decode(packet.frame).value();
      if (packet.to_coordinator && logic_) logic_->receive(message, now_);
      for (Worker& worker : workers_) {
        const bool listens = worker.membership && now_ >= worker.away_until;
        if (!packet.to_coordinator && listens) worker.membership->receive(message, now_);
      }
    }
  }

  // At first the address may belong to an earlier run of another job, whose workers and messages stay around.
  void run_coordinator() {
    if (in_earlier_run_ && now_ >= earlier_until_) {
      in_earlier_run_ = false;
      logic_.reset();
      committed_ = {};
    }
    if (logic_ && happens("restarts", mishaps_)) {
      logic_.reset();
      down_until_ = now_ + between(0, 6);
    }
    if (!logic_ && now_ >= down_until_) {
      ledger_ = committed_;
      logic_.emplace(
          in_earlier_run_ ? toy_assignment(earlier_workload_, selection_, 6) : toy_assignment(workload_, selection_),
          kTiming, ledger_, now_);
    }
    if (!logic_) return;
    logic_->tick(now_);
    for (const wire::Message& message : logic_->take_outbox().messages) post(false, message);
    if (chance(0.15)) committed_ = ledger_;
  }

  void run_worker(Worker& worker) {
    if (now_ < worker.away_until) return;
    if (!worker.membership || worker.membership->ending()) {
      worker = {.id = ++last_id_, .per_second = between(30, 600)};
      worker.membership.emplace(worker.id, wire::Hello{.codec_build = "build"}, now_);
    }
    if (happens("pauses", mishaps_)) worker.away_until = now_ + between(0, 8);
    if (worker.membership->lease()) work(worker);
    worker.membership->tick(now_);
    const bool leaves = happens("departures", mishaps_ / 2);
    if (leaves) worker.membership->leave({"evicted"});
    for (const wire::Message& message : worker.membership->take_outbox()) post(true, message);
    if (leaves || happens("deaths", mishaps_)) worker = {.away_until = now_ + between(0, 5)};
  }

  void work(Worker& worker) {
    const wire::Lease& lease = *worker.membership->lease();
    if (std::exchange(worker.working_on, worker.membership->sequence()) != worker.membership->sequence()) {
      const std::uint64_t size = lease.positions.size();
      worker.count = happens("partial", 0.2) ? 1 + random_() % size : size;
      worker.started = now_;
      worker.ready_at = now_ + (happens("stalls", 0.02) ? between(5, 60) : worker.count / worker.per_second);
    }
    if (now_ < worker.ready_at) return;
    const bool earlier = *worker.membership->welcome().job == earlier_workload_.fingerprint();
    wire::Work done = (earlier ? earlier_workload_ : workload_).work_on(lease, worker.count);
    done.seconds = worker.ready_at - worker.started;
    worker.membership->complete(std::move(done), now_);
  }

  Simulated verdict() {
    add_to(happened_, ledger_.totals.events);
    if (!*logic_->ending()) return {logic_->ending()->error().message, happened_};
    RangeResult expected = undisturbed(workload_, selection_);
    sort_findings(ledger_.findings);
    // How many checkpoints lose to another depends on the order in which they come.
    expected.tally.erase("states_merged");
    ledger_.totals.tally.erase("states_merged");
    if (ledger_.findings != expected.findings) return {"the findings differ", happened_};
    if (ledger_.totals.tally != expected.tally) return {"the counts differ", happened_};
    return {ledger_.steps.empty() ? "" : "steps are left over", happened_};
  }

  std::mt19937_64 random_;
  Tally happened_;
  std::uint64_t size_;
  ToyWorkload workload_;
  ToyWorkload earlier_workload_;
  Selection selection_;
  double loss_;
  double doubling_;
  double mishaps_;
  std::vector<Worker> workers_;
  double earlier_until_;
  bool in_earlier_run_ = true;
  double now_ = 0;
  double down_until_ = 0;
  std::uint64_t last_id_ = 0;
  std::multimap<double, Packet> network_;
  MemoryLedger ledger_;
  MemoryLedger committed_;
  std::optional<Coordinator> logic_;
};

}  // namespace

Simulated simulate(std::uint64_t seed) { return World(seed).run(); }

}  // namespace markproof::testing
