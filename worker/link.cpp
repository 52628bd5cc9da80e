#include "worker/link.hpp"

#include "base/platform/peers.hpp"
#include "schema/socket.hpp"

namespace markproof::worker {

namespace {

// One or two may just be a coordinator that is going down, or a proxy with nothing behind it yet.
constexpr int kMaxFailedHandshakes = 10;
// Time for a Goodbye to leave.
constexpr int kLingerMilliseconds = 200;

// With IPv6 on, ZeroMQ would take a name's IPv6 address even where the coordinator listens only on its IPv4 one.
bool needs_ipv6(const std::string& endpoint) {
  constexpr std::string_view kScheme = "tcp://";
  if (!endpoint.starts_with(kScheme)) return false;
  return endpoint.contains('[') || has_only_ipv6(endpoint.substr(kScheme.size(), endpoint.rfind(':') - kScheme.size()));
}

}  // namespace

struct Link::State {
  std::string endpoint;
  std::optional<wire::Keys> keys;
  zmq::context_t context;
  std::optional<wire::HandshakeMonitor> handshakes;
  zmq::socket_t socket;
  int failed_handshakes = 0;
  bool ever_connected = false;

  void close_socket(int linger) {
    if (!socket) return;
    zmq_socket_monitor(socket.handle(), nullptr, 0);
    socket.set(zmq::sockopt::linger, linger);
    socket.close();
  }
};

Link::Link(std::unique_ptr<State> state) : state_(std::move(state)) {}
Link::Link(Link&&) noexcept = default;

Link::~Link() {
  if (state_) state_->close_socket(state_->ever_connected ? kLingerMilliseconds : 0);
}

Result<Link> Link::connect(const std::string& endpoint, const std::optional<wire::Keys>& keys) {
  Link link(std::make_unique<State>());
  link.state_->endpoint = endpoint;
  link.state_->keys = keys;
  TRY(link.reconnect());
  return link;
}

Result<> Link::reconnect() try {
  State& it = *state_;
  it.close_socket(0);
  it.socket = wire::make_socket(it.context, zmq::socket_type::dealer, wire::kMaxCoordinatorFrame);
  it.socket.set(zmq::sockopt::sndhwm, 8);
  it.socket.set(zmq::sockopt::ipv6, needs_ipv6(it.endpoint));
  it.socket.set(zmq::sockopt::reconnect_ivl_max, 500);
  if (it.keys) {
    it.socket.set(zmq::sockopt::curve_serverkey, it.keys->coordinator.public_key);
    it.socket.set(zmq::sockopt::curve_publickey, it.keys->worker.public_key);
    it.socket.set(zmq::sockopt::curve_secretkey, it.keys->worker.secret_key);
  }
  it.handshakes.emplace(it.context, it.socket);
  it.socket.connect(it.endpoint);
  return {};
} catch (const zmq::error_t& error) {
  return fail("cannot connect to {}: {} (expected tcp://HOST:PORT or ipc://PATH)", state_->endpoint, error.what());
}

void Link::send(const wire::Message& message) { wire::send_frame(state_->socket, wire::encode(message)); }

Result<std::optional<wire::Message>> Link::receive(double seconds) {
  State& it = *state_;
  bool refused = false;
  while (const auto succeeded = it.handshakes->next()) {
    it.ever_connected |= *succeeded;
    refused = !*succeeded;
    it.failed_handshakes += refused ? 1 : 0;
  }
  if (!it.ever_connected && it.failed_handshakes >= kMaxFailedHandshakes) {
    return fail("the coordinator at {} refuses the handshake: {}", it.endpoint,
                it.keys ? "its secret is not the one in this worker's --secret-file, or it has none"
                        : "it needs a secret, and this worker has no --secret-file");
  }
  if (refused) TRY(reconnect());

  zmq::pollitem_t items[] = {{.socket = it.socket.handle(), .events = ZMQ_POLLIN}};
  if (seconds > 0) wire::wait_for(items, seconds);
  for (auto frames = wire::receive_frames(it.socket); !frames.empty(); frames = wire::receive_frames(it.socket)) {
    auto message = frames.size() == 1 ? wire::decode(frames[0].to_string_view()) : std::nullopt;
    if (message) return message;
  }
  return std::nullopt;
}

}  // namespace markproof::worker
