#include "worker/membership.hpp"

#include <algorithm>

namespace markproof::worker {

Membership::Membership(std::uint64_t worker, wire::Hello hello, double now)
    : worker_(worker), hello_(std::move(hello)), last_heard_(now) {
  speak(now);
}

void Membership::receive(const wire::Message& message, double now) {
  if (ending_ || message.worker != worker_) return;
  if (const auto* refusal = message.as<wire::Refusal>()) {
    ending_ = fail("the coordinator turned this worker away: {}", refusal->reason);
    return;
  }
  if (message.protocol != wire::kProtocol) return;
  last_heard_ = now;
  unanswered_ = 0;
  if (const auto* finish = message.as<wire::Over>()) {
    ending_ = finish->error.empty() ? Result<>() : fail("the run failed: {}", finish->error);
  } else if (const auto* welcome = message.as<wire::Welcome>(); welcome != nullptr && run_ == 0) {
    run_ = message.run;
    welcome_ = *welcome;
    ask_again(nullptr, now);
  } else if (message.run == run_ && message.sequence == sequence_) {
    receive_in_run(message, now);
  }
}

void Membership::receive_in_run(const wire::Message& message, double now) {
  if (message.as<wire::Rejoin>() != nullptr) {
    run_ = 0;
    ask_again(nullptr, now);
  } else if (message.as<wire::Cancel>() != nullptr) {
    ask_again(nullptr, now);
  } else if (message.as<wire::Wait>() != nullptr) {
    unacknowledged_.reset();
  } else if (const auto* lease = message.as<wire::Lease>(); lease != nullptr && !lease_) {
    unacknowledged_.reset();
    lease_ = *lease;
  }
}

void Membership::tick(double now) {
  if (!ending_ && now >= next_word_) speak(now);
}

void Membership::complete(wire::Work work, double now) {
  ask_again(std::make_shared<wire::Work>(std::move(work)), now);
}

void Membership::decline(wire::Goodbye goodbye, double now) {
  send(std::move(goodbye));
  ask_again(nullptr, now);
}

void Membership::leave(wire::Goodbye goodbye) { send(std::move(goodbye)); }

void Membership::ask_again(std::shared_ptr<const wire::Work> work, double now) {
  lease_.reset();
  unacknowledged_ = std::move(work);
  ++sequence_;
  speak(now);
}

void Membership::speak(double now) {
  // A Hello is answered with the whole job and a Request may be large, so neither is repeated at full rate: that would
  // swamp a coordinator that is only slow.
  constexpr int kMaxBackoff = 4;
  next_word_ = now + welcome_.heartbeat_seconds * (lease_ ? 1 : std::min(++unanswered_, kMaxBackoff));
  if (run_ == 0) {
    send(hello_);
  } else if (lease_) {
    send(wire::Heartbeat{});
  } else {
    send(wire::Request{unacknowledged_});
  }
}

void Membership::send(wire::Body body) {
  outbox_.push_back({.body = std::move(body), .run = run_, .worker = worker_, .sequence = sequence_});
}

}  // namespace markproof::worker
