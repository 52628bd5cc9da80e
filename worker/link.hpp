// A worker's connection to its coordinator.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "schema/messages.hpp"
#include "schema/secret.hpp"

namespace markproof::worker {

class Link {
 public:
  // Does not wait for the coordinator, which may start later.
  static Result<Link> connect(const std::string& endpoint, const std::optional<wire::Keys>& keys);
  Link(Link&&) noexcept;
  ~Link();

  void send(const wire::Message& message);
  // Waits up to `seconds` for a message. Fails when the coordinator keeps refusing the handshake.
  Result<std::optional<wire::Message>> receive(double seconds);
  // Starts over with a new socket. ZeroMQ gives up for good on a connection after some errors, and waits long on one
  // whose packets vanish.
  Result<> reconnect();

 private:
  struct State;
  explicit Link(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace markproof::worker
