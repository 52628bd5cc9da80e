#include "coordinator/listener.hpp"

#include <arpa/inet.h>
#include <sodium.h>
#include <unistd.h>

#include <charconv>
#include <filesystem>
#include <unordered_map>

#include "base/platform/limits.hpp"
#include "base/platform/peers.hpp"
#include "base/platform/system.hpp"
#include "base/text.hpp"
#include "schema/socket.hpp"

namespace markproof::coordinator {

namespace {

// What one call of `receive` takes in, so that deadlines are still looked at under load.
constexpr std::size_t kMaxArrivals = 64;
constexpr std::size_t kMaxArrivalBytes = std::size_t{8} << 20;
// Time for the last Over to leave.
constexpr int kFarewellMilliseconds = 200;

Result<std::string> checked_endpoint(const std::string& endpoint, bool has_secret) {
  if (endpoint.starts_with("ipc://")) {
    // ZeroMQ would delete whatever is at the path.
    const std::string path = endpoint.substr(6);
    if (std::error_code error; std::filesystem::exists(path, error) && !std::filesystem::is_socket(path, error)) {
      return fail("cannot bind {}: a file that is not a socket is there", endpoint);
    }
    return endpoint;
  }
  const std::size_t colon = endpoint.rfind(':');
  const std::string port = endpoint.substr(colon + 1);
  std::uint16_t number = 0;
  const auto [stop, error] = std::from_chars(port.data(), port.data() + port.size(), number);
  const bool is_port = port == "*" || (error == std::errc() && stop == port.data() + port.size());
  if (!endpoint.starts_with("tcp://") || colon <= 6 || !is_port) {
    return fail("cannot bind {}: expected tcp://HOST:PORT or ipc://PATH", endpoint);
  }
  const std::string host = endpoint.substr(6, colon - 6);
  if (!has_secret && !is_loopback(host)) {
    return fail("binding {} lets other machines join the run, so it needs --secret-file", endpoint);
  }
  // ZeroMQ binds addresses and interfaces, not host names.
  return host == "localhost" ? "tcp://127.0.0.1:" + port : endpoint;
}

}  // namespace

bool is_loopback(std::string_view host) {
  in_addr address{};
  if (inet_pton(AF_INET, std::string(host).c_str(), &address) == 1) return ntohl(address.s_addr) >> 24 == 127;
  return host == "localhost" || host == "[::1]" || host == "lo";
}

struct Listener::State {
  std::optional<wire::Keys> keys;
  zmq::context_t context;
  zmq::socket_t doorman;  // answers ZeroMQ's authentication requests (ZAP, RFC 27)
  std::optional<wire::HandshakeMonitor> handshakes;
  zmq::socket_t socket;
  std::unordered_map<std::uint64_t, std::string> routes;
  bool checks_users = false;  // with no secret, a TCP connection must be this user's

  ~State() {
    if (socket) zmq_socket_monitor(socket.handle(), nullptr, 0);
  }

  // Notes the worker's route, or tells it why not.
  bool admits(const std::string& route, const zmq::message_t& frame, std::uint64_t worker, OwnConnections& own) {
    const auto known = routes.find(worker);
    if (known != routes.end() && known->second == route) return true;
    if (checks_users && !own.include_peer_of(zmq_msg_get(frame.handle(), ZMQ_SRCFD))) {
      const wire::Refusal refusal{"with no --secret-file, it admits only processes of its own user"};
      if (wire::send_frame(socket, route, ZMQ_SNDMORE)) wire::send_frame(socket, wire::encode({refusal, 0, worker}));
      return false;
    }
    routes[worker] = route;
    return true;
  }

  // CURVE alone would admit anyone who knows the coordinator's public key.
  void answer_the_door() {
    for (auto asked = wire::receive_frames(doorman); !asked.empty(); asked = wire::receive_frames(doorman)) {
      const std::string& key = keys->worker.public_key;
      const bool known = asked.size() == 7 && asked[6].size() == key.size() &&
                         sodium_memcmp(asked[6].data(), key.data(), key.size()) == 0;
      const std::string_view reply[] = {"1.0", asked[1].to_string_view(), known ? "200" : "400", "", ""};
      for (const std::string_view frame : reply) wire::send_frame(doorman, frame, ZMQ_SNDMORE);
      wire::send_frame(doorman, "");
    }
  }
};

Listener::Listener(std::unique_ptr<State> state) : state_(std::move(state)) {}
Listener::Listener(Listener&&) noexcept = default;
Listener::~Listener() = default;

Result<Listener> Listener::bind(const std::string& endpoint, const std::optional<wire::Keys>& keys) {
  const std::string checked = TRY(checked_endpoint(endpoint, keys.has_value()));
  return bind(checked, keys, false);
}

Result<Listener> Listener::bind_private() {
  return bind("ipc://" + fileless_socket_path(fmt::format("markproof-{:016x}", wire::random_id())), std::nullopt, true);
}

Result<Listener> Listener::bind(const std::string& endpoint, const std::optional<wire::Keys>& keys,
                                bool is_private) try {
  allow_many_descriptors();
  auto it = std::make_unique<State>();
  it->keys = keys;
  it->checks_users = !keys && endpoint.starts_with("tcp://");
  // ZeroMQ hangs up on a frame above its limit without telling us. With some room, one that is just too large is
  // counted.
  it->socket = wire::make_socket(it->context, zmq::socket_type::router, wire::kMaxWorkerFrame * 5 / 4);
  it->socket.set(zmq::sockopt::linger, is_private ? 0 : kFarewellMilliseconds);
  it->socket.set(zmq::sockopt::router_mandatory, true);
  it->socket.set(zmq::sockopt::rcvhwm, 4);
  it->socket.set(zmq::sockopt::sndhwm, 16);
  it->socket.set(zmq::sockopt::backlog, 4096);
  it->socket.set(zmq::sockopt::tcp_keepalive, 1);
  it->socket.set(zmq::sockopt::ipv6, endpoint.contains('['));
  if (const uid_t user = geteuid(); !keys && endpoint.starts_with("ipc://")) {
    if (zmq_setsockopt(it->socket.handle(), ZMQ_IPC_FILTER_UID, &user, sizeof user) != 0) throw zmq::error_t();
  }
  if (keys) {
    it->doorman = wire::make_socket(it->context, zmq::socket_type::rep, 4096);
    it->doorman.bind("inproc://zeromq.zap.01");
    it->socket.set(zmq::sockopt::zap_domain, "markproof");
    it->socket.set(zmq::sockopt::curve_server, true);
    it->socket.set(zmq::sockopt::curve_secretkey, keys->coordinator.secret_key);
  }
  it->handshakes.emplace(it->context, it->socket);
  it->socket.bind(endpoint);
  return Listener(std::move(it));
} catch (const zmq::error_t& error) {
  return fail("cannot bind {}: {}", endpoint, error.what());
}

std::string Listener::endpoint() const { return state_->socket.get(zmq::sockopt::last_endpoint); }

std::string Listener::local_endpoint() const {
  return replace_all(replace_all(endpoint(), "//0.0.0.0:", "//127.0.0.1:"), "//[::]:", "//127.0.0.1:");
}

Listener::Arrivals Listener::receive(double seconds) {
  State& it = *state_;
  zmq::pollitem_t items[] = {{.socket = it.socket.handle(), .events = ZMQ_POLLIN},
                             {.socket = it.doorman.handle(), .events = ZMQ_POLLIN}};
  wire::wait_for(std::span(items, it.keys ? 2 : 1), seconds);
  if (it.keys) it.answer_the_door();

  Arrivals arrivals;
  OwnConnections own;
  while (const auto succeeded = it.handshakes->next()) arrivals.failed_handshakes += *succeeded ? 0 : 1;
  for (std::size_t count = 0, bytes = 0; count < kMaxArrivals && bytes < kMaxArrivalBytes; ++count) {
    const auto frames = wire::receive_frames(it.socket);
    if (frames.empty()) break;
    bytes += frames.back().size();
    const bool fits = frames.size() == 2 && frames[1].size() <= wire::kMaxWorkerFrame;
    if (auto message = fits ? wire::decode(frames[1].to_string_view()) : std::nullopt) {
      if (!it.admits(frames[0].to_string(), frames[1], message->worker, own)) {
        ++arrivals.strangers;
        continue;
      }
      arrivals.messages.push_back(*std::move(message));
    } else {
      ++arrivals.bad_frames;
    }
  }
  return arrivals;
}

void Listener::send(const wire::Message& message) {
  const auto route = state_->routes.find(message.worker);
  if (route == state_->routes.end() || !wire::send_frame(state_->socket, route->second, ZMQ_SNDMORE)) return;
  wire::send_frame(state_->socket, wire::encode(message));
}

void Listener::forget_workers_unless(const std::function<bool(std::uint64_t)>& known) {
  std::erase_if(state_->routes, [&](const auto& route) { return !known(route.first); });
}

}  // namespace markproof::coordinator
