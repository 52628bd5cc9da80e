#include "coordinator/coordinator.hpp"

#include <algorithm>

namespace markproof::coordinator {

namespace {

constexpr double kHeartbeatsPerLease = 6;
constexpr double kLongestHeartbeatSeconds = 1;
// A lease is a straggler after this many times the usual length, and again after as many times that.
constexpr double kStragglerFactor = 4;
constexpr int kMaxLossesOfOneCase = 10;
constexpr double kUnstaffedNoteSeconds = 3;

bool holds(const Shard& shard, const wire::Work& work) {
  return shard.step == work.step && shard.positions.begin <= work.positions.begin &&
         work.positions.end <= shard.positions.end;
}

}  // namespace

Coordinator::Coordinator(Assignment assignment, Timing timing, Ledger& ledger, double now)
    : assignment_(std::move(assignment)),
      fingerprint_(assignment_.workload->fingerprint()),
      timing_(timing),
      ledger_(ledger),
      walks_(*assignment_.workload, *assignment_.selection, ledger),
      plan_(assignment_.workload->plan_rounds()),
      rounds_(plan_.get(), ledger),
      backlog_(assignment_.selection->sections(assignment_.workload->sections()), walks_.positions(),
               ledger.totals.done, timing.shard_seconds),
      last_staffed_(now) {
  ledger.totals.events.erase(event::kStoppedByFaults);
  if (Result<> restored = walks_.restore(); !restored) end(std::move(restored));
  if (Result<> restored = rounds_.restore(); !restored) end(std::move(restored));
  hand_out(now);
}

void Coordinator::receive(const wire::Message& message, double now) {
  if (message.protocol != wire::kProtocol) {
    return refuse(message, "",
                  fmt::format("it speaks protocol {} and the coordinator {}; use one version of markproof",
                              message.protocol, wire::kProtocol));
  }
  if (const auto* hello = message.as<wire::Hello>()) return on_hello(message, *hello, now);
  const auto* request = message.as<wire::Request>();
  if (const auto* goodbye = message.as<wire::Goodbye>()) {
    on_goodbye(message, *goodbye);
  } else if (request == nullptr && message.as<wire::Heartbeat>() == nullptr) {
    ++ledger_.totals.events[event::kBadFrame];
  } else if (message.run != assignment_.run) {
    // Only a Welcome gives the run's id away, so knowing it shows that a worker was admitted, perhaps before a restart.
    outbox_.messages.push_back({wire::Rejoin{}, message.run, message.worker, message.sequence});
  } else if (dismissed_) {
    send(message.worker, message.sequence, finish());
  } else if (request != nullptr) {
    on_request(message, *request, now);
  } else {
    on_heartbeat(message, now);
  }
  hand_out(now);
}

void Coordinator::on_hello(const wire::Message& message, const wire::Hello& hello, double now) {
  if (hello.codec_build != assignment_.codec_build) {
    return refuse(message, hello.name,
                  fmt::format("its codec build is {} and the run's is {}; give both the same markproof and --codec",
                              hello.codec_build, assignment_.codec_build));
  }
  if (dismissed_) return send(message.worker, message.sequence, finish());
  last_staffed_ = now;
  ++ledger_.totals.events[event::kWorkerJoined];
  const double heartbeat = std::min(timing_.lease_seconds / kHeartbeatsPerLease, kLongestHeartbeatSeconds);
  send(message.worker, message.sequence, wire::Welcome{assignment_.job, fingerprint_, heartbeat});
}

void Coordinator::refuse(const wire::Message& message, const std::string& name, const std::string& reason) {
  ++ledger_.totals.events[event::kWorkerRefused];
  outbox_.notes.push_back(fmt::format("turned away a worker{}: {}", name.empty() ? "" : " (" + name + ")", reason));
  outbox_.messages.push_back({.body = wire::Refusal{reason}, .worker = message.worker});
}

Coordinator::Worker& Coordinator::heard_from(std::uint64_t id, double now) {
  const auto [entry, is_new] = workers_.try_emplace(id);
  if (is_new) idle_.insert(id);
  entry->second.last_heard = now;
  return entry->second;
}

void Coordinator::on_request(const wire::Message& message, const wire::Request& request, double now) {
  Worker& worker = heard_from(message.worker, now);
  if (message.sequence < worker.sequence) return;
  if (message.sequence > worker.sequence) {
    worker.sequence = message.sequence;
    const wire::Work* work = request.work.get();
    if (work != nullptr && work->errand) {
      errands_.settle(work->errand->number, work->errand->bytes);
      ledger_.totals.cpu_seconds += work->cpu_seconds;
    }
    const bool has_cases = work != nullptr && !ending_;
    const bool sound = !has_cases || plausible(*work);
    if (!sound) ++ledger_.totals.events[event::kBadFrame];
    const bool recorded = sound && has_cases && accept(worker, *work);
    // Leases overlap only if they are copies, so in the usual case no other lease needs a look.
    const bool sole = recorded && worker.lease && !worker.lease->shared && holds(worker.lease->shard, *work);
    release(worker, !sound);
    idle_.insert(message.worker);
    if (recorded && !sole) cancel_needless_leases();
    hand_out(now);
    if (worker.lease || dismissed_) return;
  } else if (!worker.lease && !idle_.contains(message.worker)) {
    return send(message.worker, worker.sequence, wire::Cancel{});
  }
  answer(message.worker, worker);
}

void Coordinator::on_heartbeat(const wire::Message& message, double now) {
  const auto known = workers_.find(message.worker);
  if (known != workers_.end()) known->second.last_heard = now;
  const bool holds = known != workers_.end() && known->second.lease && known->second.sequence == message.sequence;
  send(message.worker, message.sequence, holds ? wire::Body(wire::Wait{}) : wire::Cancel{});
}

void Coordinator::on_goodbye(const wire::Message& message, const wire::Goodbye& goodbye) {
  if (message.run != assignment_.run) return;
  forget(message.worker, false);
  if (ending_) return;
  if (goodbye.too_faulty) {
    ledger_.totals.events[event::kStoppedByFaults] = 1;
    end({});
  } else if (goodbye.fatal) {
    rules_failed_ = true;
    end(fail("{}", goodbye.error));
  } else if (!goodbye.error.empty()) {
    outbox_.notes.push_back("a worker left: " + goodbye.error);
  }
}

bool Coordinator::plausible(const wire::Work& work) const {
  if (work.positions.size() == 0 || work.positions.end > assignment_.selection->size()) return false;
  // After a restart, work may come in for a round that the store has not reached. It is done again in its turn.
  if (work.positions.end > rounds_.limit()) return false;
  if (work.step) {
    const std::uint64_t index = assignment_.selection->indexes(work.positions).front().begin;
    return work.positions.size() == 1 && std::ranges::all_of(work.explored.findings, [&](const ChunkedFinding& found) {
             return found.finding.index == index;
           });
  }
  const auto& findings = work.result.findings;
  auto next = findings.begin();
  assignment_.selection->for_each(work.positions, [&](Range indexes) {
    while (next != findings.end() && next->index >= indexes.begin && next->index < indexes.end) ++next;
  });
  return next == findings.end();
}

bool Coordinator::accept(Worker& worker, const wire::Work& work) {
  Totals& totals = ledger_.totals;
  totals.cpu_seconds += work.cpu_seconds;
  const Pace pace = backlog_.measure(work.positions, work.seconds);
  if (!work.step) worker.pace = pace;
  if (!wanted({.positions = work.positions, .step = work.step})) {
    ++totals.events[event::kShardDiscarded];
    return false;
  }
  if (Result<> recorded = work.step ? walks_.absorb(work) : ledger_.record(work.positions, work.result); !recorded) {
    end(std::move(recorded));
    return false;
  }
  if (Result<> learnt = rounds_.absorb(work); !learnt) end(std::move(learnt));
  totals.reached.add(work.reached);
  ++totals.events[event::kShardDone];
  totals.events[event::kShardMicroseconds] += static_cast<std::uint64_t>(std::min(work.seconds, 1e9) * 1e6);
  const auto bucket = std::ranges::lower_bound(event::kShardSeconds, work.seconds) - event::kShardSeconds.begin();
  ++totals.events[event::shard_bucket(bucket)];
  return true;
}

// Whether its result could be recorded now.
bool Coordinator::wanted(const Shard& shard) const {
  return shard.step ? walks_.wanted(shard.positions.begin, *shard.step)
                    : !ledger_.totals.done.overlaps(shard.positions);
}

// After a copy or a late result. What is left of each lease goes back at once, and its worker is sent to ask again.
void Coordinator::cancel_needless_leases() {
  for (auto& [id, worker] : workers_) {
    if (!worker.lease || worker.lease->errand || (!ending_ && wanted(worker.lease->shard))) continue;
    release(worker, false);
    send(id, worker.sequence, wire::Cancel{});
  }
}

void Coordinator::release(Worker& worker, bool lost) {
  if (!worker.lease) return;
  Holding held = *std::exchange(worker.lease, std::nullopt);
  if (held.errand) return errands_.settle(*held.errand, std::nullopt);
  Shard& shard = held.shard;
  if (shard.step ? !wanted(shard) : ledger_.totals.done.covers(shard.positions)) return;
  if (lost) ++ledger_.totals.events[event::kShardLost];
  const auto holds_copy = [&](const auto& other) {
    const std::optional<Holding>& lease = other.second.lease;
    return lease && lease->shard.positions == shard.positions && lease->shard.step == shard.step;
  };
  if (std::ranges::any_of(workers_, holds_copy)) return;
  if (lost && shard.positions.size() > 1) return backlog_.put_back_split(shard);
  if (lost && ++shard.losses >= kMaxLossesOfOneCase) {
    end(
        fail("{} workers in a row were lost on the case {}. If it needs more memory than a worker's machine allows, "
             "lower --memory so that it becomes a finding",
             kMaxLossesOfOneCase, name_of_case(shard.positions.begin)));
  }
  shard.step ? walks_.put_back(shard) : backlog_.put_back(shard);
}

void Coordinator::forget(std::uint64_t id, bool lost) {
  idle_.erase(id);
  if (auto gone = workers_.extract(id)) release(gone.mapped(), lost);
}

void Coordinator::lose(std::uint64_t worker, double now) {
  forget(worker, true);
  hand_out(now);
}

void Coordinator::tick(double now) {
  std::vector<std::uint64_t> silent;
  for (const auto& [id, worker] : workers_) {
    if (now - worker.last_heard > timing_.lease_seconds) silent.push_back(id);
  }
  if (!workers_.empty()) last_staffed_ = now;
  for (const std::uint64_t id : silent) forget(id, true);
  // With nobody left to run them, errands go unanswered.
  while (const auto errand = now - last_staffed_ > timing_.lease_seconds ? errands_.take() : std::nullopt) {
    errands_.settle(*errand, std::nullopt);
  }
  if (ending_) return;
  if (!silent.empty()) {
    outbox_.notes.push_back(fmt::format("lost {} worker(s), silent for {:g} s; their work goes to others",
                                        silent.size(), timing_.lease_seconds));
  }
  hand_out(now);
  while (!ending_ && !idle_.empty()) {
    const auto copy = copy_of_straggler(now);
    if (!copy) break;
    grant(*idle_.begin(), *copy);
  }
  watch_for_workers(now);
}

void Coordinator::watch_for_workers(double now) {
  const double alone = now - last_staffed_;
  const bool unstaffed = alone > kUnstaffedNoteSeconds;
  if (unstaffed && !said_unstaffed_) {
    outbox_.notes.push_back(fmt::format("no workers; giving up in {:.0f} s unless one joins",
                                        std::max(timing_.give_up_seconds - alone, 0.0)));
  }
  said_unstaffed_ = unstaffed;
  if (alone > timing_.give_up_seconds) end(fail("no workers for {:g} s; giving up", timing_.give_up_seconds));
}

void Coordinator::hand_out(double now) {
  if (ledger_.totals.done.size() == assignment_.selection->size()) end({});
  while (const auto errand = idle_.empty() ? std::nullopt : errands_.take()) grant(*idle_.begin(), {.errand = errand});
  while (!ending_ && !idle_.empty()) {
    const std::uint64_t id = *idle_.begin();
    // Steps come first: a wave cannot start before the last is whole, and other work fills the gaps.
    auto shard = walks_.take();
    if (!shard) shard = backlog_.take(workers_.at(id).pace, workers_.size(), rounds_.limit());
    if (!shard) return;
    grant(id, {.shard = *shard, .since = now, .patience = kStragglerFactor * timing_.shard_seconds});
  }
}

std::optional<Coordinator::Holding> Coordinator::copy_of_straggler(double now) {
  for (auto& [id, worker] : workers_) {
    if (!worker.lease || now - worker.lease->since <= worker.lease->patience) continue;
    Holding& slow = *worker.lease;
    ++ledger_.totals.events[event::kShardReissued];
    // The case may just be slow, so each further copy waits longer.
    slow.patience *= kStragglerFactor;
    slow.shared = true;
    return Holding{.shard = slow.shard, .since = now, .patience = slow.patience, .shared = true};
  }
  return std::nullopt;
}

void Coordinator::grant(std::uint64_t id, const Holding& holding) {
  idle_.erase(id);
  Worker& worker = workers_.at(id);
  worker.lease = holding;
  answer(id, worker);
}

void Coordinator::answer(std::uint64_t id, const Worker& worker) {
  if (!worker.lease) return send(id, worker.sequence, wire::Wait{});
  if (const auto errand = worker.lease->errand) {
    if (!errands_.awaited(*errand)) return send(id, worker.sequence, wire::Cancel{});
    return send(id, worker.sequence, wire::Lease{.errand = wire::Errand{*errand, errands_.request(*errand)}});
  }
  const Shard& shard = worker.lease->shard;
  send(id, worker.sequence,
       wire::Lease{shard.positions, assignment_.selection->indexes(shard.positions), timing_.shard_seconds, shard.step,
                   shard.step ? walks_.task(shard) : Exploration{}, std::nullopt, rounds_.sheet()});
}

void Coordinator::end(Result<> ending) {
  if (ending_) return;
  ending_ = std::move(ending);
  *ending_&& assignment_.keeps_workers ? cancel_needless_leases() : dismiss();
}

void Coordinator::send_errands(std::span<const std::string> requests, double now) {
  errands_.begin(requests);
  hand_out(now);
}

void Coordinator::dismiss() {
  if (std::exchange(dismissed_, true)) return;
  for (const auto& [id, worker] : workers_) send(id, worker.sequence, finish());
}

wire::Over Coordinator::finish() const { return {*ending_ ? "" : ending_->error().message}; }

void Coordinator::send(std::uint64_t id, std::uint64_t sequence, wire::Body body) {
  outbox_.messages.push_back({std::move(body), assignment_.run, id, sequence});
}

std::string Coordinator::name_of_case(std::uint64_t position) const {
  const std::uint64_t index = assignment_.selection->indexes({position, position + 1}).front().begin;
  const auto found = assignment_.workload->case_at(index);
  return found && *found ? (*found)->identity : fmt::format("at index {}", index);
}

}  // namespace markproof::coordinator
