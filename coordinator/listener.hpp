// The coordinator's socket.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "schema/messages.hpp"
#include "schema/secret.hpp"

namespace markproof::coordinator {

// Whether only this machine can reach the host, which is a name or an address as written in an endpoint.
bool is_loopback(std::string_view host);

class Listener {
 public:
  struct Arrivals {
    std::vector<wire::Message> messages;
    std::uint64_t bad_frames = 0;
    std::uint64_t failed_handshakes = 0;
    std::uint64_t strangers = 0;  // messages from another user's processes
  };

  // With keys, only workers that hold the same secret get through. Without, only this user's do, and any bind
  // beyond loopback is refused.
  static Result<Listener> bind(const std::string& endpoint, const std::optional<wire::Keys>& keys);
  // A socket that only this user's processes can reach, and that leaves no file behind.
  static Result<Listener> bind_private();
  Listener(Listener&&) noexcept;
  ~Listener();

  // Where a worker on this machine connects: with the real port, if any port was asked for.
  [[nodiscard]] std::string local_endpoint() const;
  [[nodiscard]] std::string endpoint() const;

  // Waits up to `seconds` for something to arrive.
  Arrivals receive(double seconds);
  // To the connection on which the message's worker last spoke. It is dropped if that is gone or full.
  void send(const wire::Message& message);
  void forget_workers_unless(const std::function<bool(std::uint64_t)>& known);

 private:
  struct State;
  explicit Listener(std::unique_ptr<State> state);
  static Result<Listener> bind(const std::string& endpoint, const std::optional<wire::Keys>& keys, bool is_private);
  std::unique_ptr<State> state_;
};

}  // namespace markproof::coordinator
