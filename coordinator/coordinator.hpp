// The coordinator's logic: messages and the time come in, messages go out. It has no socket, clock or file of its own.
//
// Each position is counted once because a result is recorded only if none of its positions is done. That holds whoever
// sends it and however late, so leases, heartbeats and reissues affect only how soon the run ends.
#pragma once

#include <optional>
#include <set>
#include <utility>

#include "coordinator/backlog.hpp"
#include "coordinator/errands.hpp"
#include "coordinator/ledger.hpp"
#include "coordinator/rounds.hpp"
#include "coordinator/selection.hpp"
#include "coordinator/walks.hpp"
#include "schema/messages.hpp"

namespace markproof::coordinator {

struct Timing {
  double shard_seconds = 1;      // how long a shard should take
  double lease_seconds = 30;     // a worker that is silent for this long is lost
  double give_up_seconds = 600;  // without any worker
};

// What is to be done.
struct Assignment {
  std::uint64_t run = 0;
  std::string codec_build;
  std::shared_ptr<const std::string> job;  // as workers get it
  const Workload* workload = nullptr;
  const Selection* selection = nullptr;
  bool keeps_workers = false;  // for errands after a good end, until `dismiss`
};

struct Outbox {
  std::vector<wire::Message> messages;  // each for the worker that it names
  std::vector<std::string> notes;       // for whoever watches the run
};

struct Staffing {
  std::size_t busy = 0;
  std::size_t idle = 0;
};

class Coordinator {
 public:
  // Goes on from whatever the ledger holds.
  Coordinator(Assignment assignment, Timing timing, Ledger& ledger, double now);

  void receive(const wire::Message& message, double now);
  // Looks at deadlines. Call it a few times a second.
  void tick(double now);
  // For a worker that is known to be dead, so that its lease need not run out.
  void lose(std::uint64_t worker, double now);
  // Ends the run in good order with what is done so far, as a search does when its time is up.
  void stop() { end({}); }
  // Starts a round of errands, once the run has ended and its workers are kept.
  void send_errands(std::span<const std::string> requests, double now);
  Errands& errands() { return errands_; }
  void dismiss();
  Outbox take_outbox() { return std::exchange(outbox_, {}); }

  // Set once all is done or the run cannot go on. From then on every worker is told so, unless they are kept.
  [[nodiscard]] const std::optional<Result<>>& ending() const { return ending_; }
  // Whether the run ended on an error of the rules, which the same codec build would give again.
  [[nodiscard]] bool rules_failed() const { return rules_failed_; }
  [[nodiscard]] bool knows(std::uint64_t worker) const { return workers_.contains(worker); }
  [[nodiscard]] Staffing staffing() const { return {workers_.size() - idle_.size(), idle_.size()}; }
  [[nodiscard]] const std::vector<double>& section_seconds() const { return backlog_.section_seconds(); }
  [[nodiscard]] std::uint64_t checkpoints_merged() const { return walks_.checkpoints_merged(); }

 private:
  struct Holding {
    Shard shard;
    double since = 0;
    double patience = 0;                  // after this long, an idle worker gets a copy
    bool shared = false;                  // it is a copy, or has been copied
    std::optional<std::uint64_t> errand;  // in place of the shard
  };
  struct Worker {
    std::uint64_t sequence = 0;
    double last_heard = 0;
    std::optional<Holding> lease;
    Pace pace;
  };

  void on_hello(const wire::Message& message, const wire::Hello& hello, double now);
  void on_request(const wire::Message& message, const wire::Request& request, double now);
  void on_heartbeat(const wire::Message& message, double now);
  void on_goodbye(const wire::Message& message, const wire::Goodbye& goodbye);
  void refuse(const wire::Message& message, const std::string& name, const std::string& reason);
  Worker& heard_from(std::uint64_t id, double now);

  bool accept(Worker& worker, const wire::Work& work);
  [[nodiscard]] bool plausible(const wire::Work& work) const;
  [[nodiscard]] bool wanted(const Shard& shard) const;
  void cancel_needless_leases();
  void release(Worker& worker, bool lost);
  void forget(std::uint64_t id, bool lost);

  void hand_out(double now);
  std::optional<Holding> copy_of_straggler(double now);
  void grant(std::uint64_t id, const Holding& holding);
  void answer(std::uint64_t id, const Worker& worker);
  void watch_for_workers(double now);
  void end(Result<> ending);
  [[nodiscard]] wire::Over finish() const;
  void send(std::uint64_t id, std::uint64_t sequence, wire::Body body);
  [[nodiscard]] std::string name_of_case(std::uint64_t position) const;

  Assignment assignment_;
  std::string fingerprint_;
  Timing timing_;
  Ledger& ledger_;
  Walks walks_;
  std::unique_ptr<RoundPlan> plan_;
  Rounds rounds_;
  Backlog backlog_;
  Errands errands_;
  std::map<std::uint64_t, Worker> workers_;
  std::set<std::uint64_t> idle_;  // those that wait for a lease
  double last_staffed_;
  bool said_unstaffed_ = false;
  std::optional<Result<>> ending_;
  bool dismissed_ = false;
  bool rules_failed_ = false;
  Outbox outbox_;
};

}  // namespace markproof::coordinator
