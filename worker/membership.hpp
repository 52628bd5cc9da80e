// A worker's half of the protocol: messages in, messages out, with no clock or socket of its own.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "schema/messages.hpp"

namespace markproof::worker {

class Membership {
 public:
  Membership(std::uint64_t worker, wire::Hello hello, double now);

  void receive(const wire::Message& message, double now);
  // Sends a heartbeat, or repeats what has not been answered, if it is time.
  void tick(double now);
  // Hands in the work on the current lease.
  void complete(wire::Work work, double now);
  // Gives the lease back with this word, and stays for whatever else the coordinator has.
  void decline(wire::Goodbye goodbye, double now);
  void leave(wire::Goodbye goodbye);
  std::vector<wire::Message> take_outbox() { return std::exchange(outbox_, {}); }

  // Valid while there is a lease.
  [[nodiscard]] const wire::Welcome& welcome() const { return welcome_; }
  [[nodiscard]] const std::optional<wire::Lease>& lease() const { return lease_; }
  // Changes when a lease is completed or taken away.
  [[nodiscard]] std::uint64_t sequence() const { return sequence_; }
  [[nodiscard]] double last_heard() const { return last_heard_; }
  // Set once the run is over or this worker has been turned away.
  [[nodiscard]] const std::optional<Result<>>& ending() const { return ending_; }

 private:
  void receive_in_run(const wire::Message& message, double now);
  void ask_again(std::shared_ptr<const wire::Work> work, double now);
  void speak(double now);
  void send(wire::Body body);

  std::uint64_t worker_;
  wire::Hello hello_;
  std::uint64_t run_ = 0;  // 0 until admitted
  std::uint64_t sequence_ = 0;
  wire::Welcome welcome_;
  std::optional<wire::Lease> lease_;
  std::shared_ptr<const wire::Work> unacknowledged_;
  double last_heard_;
  double next_word_ = 0;
  int unanswered_ = 0;
  std::optional<Result<>> ending_;
  std::vector<wire::Message> outbox_;
};

}  // namespace markproof::worker
