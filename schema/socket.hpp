// What the two ends of a connection do alike with ZeroMQ.
#pragma once

#include <chrono>
#include <cstring>
#include <optional>
#include <span>
#include <zmq_addon.hpp>

#include "schema/messages.hpp"

namespace markproof::wire {

// Never blocks on closing, whatever is unsent, and hangs up on a larger frame than `max_frame`.
inline zmq::socket_t make_socket(zmq::context_t& context, zmq::socket_type type, std::size_t max_frame) {
  zmq::socket_t socket(context, type);
  socket.set(zmq::sockopt::linger, 0);
  socket.set(zmq::sockopt::maxmsgsize, static_cast<std::int64_t>(max_frame));
  return socket;
}

// Waits until one of the sockets can be read, the time is up or a signal comes.
inline void wait_for(std::span<zmq::pollitem_t> items, double seconds) {
  zmq_poll(items.data(), static_cast<int>(items.size()), static_cast<long>(seconds * 1000));
}

// The frames of the next message, or none.
inline std::vector<zmq::message_t> receive_frames(zmq::socket_t& socket) {
  std::vector<zmq::message_t> frames;
  while (frames.empty() || frames.back().more()) {
    zmq::message_t frame;
    if (zmq_msg_recv(frame.handle(), socket.handle(), ZMQ_DONTWAIT) >= 0) {
      frames.push_back(std::move(frame));
    } else if (zmq_errno() != EINTR) {
      return {};
    }
  }
  return frames;
}

// Whether the frame was queued. The protocol makes up for one that was not.
inline bool send_frame(zmq::socket_t& socket, std::string_view frame, int flags = 0) {
  while (zmq_send(socket.handle(), frame.data(), frame.size(), flags | ZMQ_DONTWAIT) < 0) {
    if (zmq_errno() != EINTR) return false;
  }
  return true;
}

// Tells how a socket's handshakes end; ZeroMQ itself retries a failed one in silence.
class HandshakeMonitor {
 public:
  HandshakeMonitor(zmq::context_t& context, zmq::socket_t& watched)
      : events_(make_socket(context, zmq::socket_type::pair, 1024)) {
    const std::string endpoint = fmt::format("inproc://handshakes-{}", random_id());
    zmq_socket_monitor(watched.handle(), endpoint.c_str(),
                       ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL |
                           ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH);
    // A full queue of events would block ZeroMQ's only I/O thread.
    events_.set(zmq::sockopt::rcvhwm, 0);
    events_.connect(endpoint);
  }

  // Whether the next handshake that has ended succeeded.
  std::optional<bool> next() {
    const auto frames = receive_frames(events_);
    if (frames.empty()) return std::nullopt;
    std::uint16_t event = 0;
    std::memcpy(&event, frames[0].data(), sizeof event);
    return event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED;
  }

 private:
  zmq::socket_t events_;
};

}  // namespace markproof::wire
