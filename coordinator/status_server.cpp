#include "coordinator/status_server.hpp"

#include <map>
#include <memory>
#include <thread>
#include <zmq.hpp>

#include "base/platform/system.hpp"
#include "base/text.hpp"
#include "coordinator/listener.hpp"

namespace markproof::coordinator {

namespace {

// Generous, since a commit to a slow volume holds the loop up.
constexpr double kStuckSeconds = 120;

// A client may take this long to ask and to read the answer.
constexpr double kConnectionSeconds = 10;
constexpr std::size_t kMaxRequestBytes = 16'384;
constexpr int kIdleMilliseconds = 1000;

}  // namespace

// Each connection gets one answer, after which its client closes it.
struct StatusServer::Connections {
  struct Client {
    double since = monotonic_seconds();
    std::string request;
    bool is_answered = false;
  };

  zmq::context_t context;
  zmq::socket_t socket{context, zmq::socket_type::stream};
  std::map<std::string, Client> clients;  // by ZeroMQ's name for the connection

  [[noreturn]] void serve(StatusServer& status) {
    for (;;) {
      try {
        std::erase_if(clients, [&](const auto& client) {
          const bool is_over = monotonic_seconds() - client.second.since > kConnectionSeconds;
          if (is_over) send(client.first, "");
          return is_over;
        });
        receive(status);
      } catch (const zmq::error_t&) {  // NOLINT(bugprone-empty-catch): a signal broke the wait
      }
    }
  }

  void receive(StatusServer& status) {
    zmq::message_t name;
    zmq::message_t bytes;
    if (!socket.recv(name) || !socket.recv(bytes)) return;
    // No bytes at all means that a connection has begun or ended.
    if (bytes.empty() && clients.erase(name.to_string()) > 0) return;
    Client& client = clients[name.to_string()];
    if (client.is_answered || client.request.size() > kMaxRequestBytes) return;
    client.request += bytes.to_string_view();
    client.is_answered = client.request.contains("\n\r\n") || client.request.contains("\n\n");
    if (client.is_answered) send(name.to_string(), status.answer(client.request));
  }

  // No bytes at all closes the connection.
  void send(const std::string& name, std::string_view bytes) {
    try {
      if (socket.send(zmq::buffer(name), zmq::send_flags::sndmore | zmq::send_flags::dontwait))
        socket.send(zmq::buffer(bytes), zmq::send_flags::dontwait);
    } catch (const zmq::error_t&) {  // NOLINT(bugprone-empty-catch): the client has gone
    }
  }
};

Result<StatusServer*> StatusServer::start(const std::string& address, bool has_secret) {
  const std::size_t colon = address.rfind(':');
  if (colon == 0 || colon == std::string::npos || colon + 1 == address.size() || address.contains(',') ||
      address.find_first_not_of("0123456789", colon + 1) != std::string::npos) {
    return fail("--metrics: expected HOST:PORT, but got {}", json_quote(address));
  }
  const std::string host = address.substr(0, colon);
  if (!has_secret && !is_loopback(host))
    return fail("--metrics={} is beyond loopback, so it needs --secret-file", address);

  auto connections = std::make_unique<Connections>();
  zmq::socket_t& socket = connections->socket;
  socket.set(zmq::sockopt::ipv6, host.starts_with('['));
  socket.set(zmq::sockopt::rcvtimeo, kIdleMilliseconds);
  socket.set(zmq::sockopt::linger, 0);
  const std::string endpoint =
      concat({"tcp://", host == "localhost" ? "127.0.0.1" : std::string_view(host), address.substr(colon)});
  if (zmq_bind(socket.handle(), endpoint.c_str()) != 0)
    return fail("cannot serve metrics on {}: the port is in use, or the address is not this machine's", address);
  auto* status = new StatusServer;
  const std::string bound = socket.get(zmq::sockopt::last_endpoint);
  status->port_ = std::stoi(bound.substr(bound.rfind(':') + 1));
  std::thread([status, owned = std::move(connections)] { owned->serve(*status); }).detach();
  return status;
}

void StatusServer::publish(std::string metrics, bool taking_workers) {
  const std::scoped_lock lock(mutex_);
  metrics_ = std::move(metrics);
  taking_workers_ = taking_workers;
  published_at_ = monotonic_seconds();
}

std::string StatusServer::answer(std::string_view request) {
  const auto response = [&](std::string_view status, std::string_view body) {
    return fmt::format(
        "HTTP/1.1 {}\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\nContent-Length: {}\r\n"
        "Connection: close\r\n\r\n{}",
        status, body.size(), request.starts_with("HEAD ") ? "" : body);
  };
  constexpr std::string_view kOk = "200 OK";
  constexpr std::string_view kUnavailable = "503 Service Unavailable";
  std::string_view path = request.substr(request.find(' ') + 1);
  path = path.substr(0, path.find_first_of(" ?\r\n"));
  const std::scoped_lock lock(mutex_);
  const bool stuck = taking_workers_ && monotonic_seconds() - published_at_ > kStuckSeconds;
  if (path == "/metrics") return response(kOk, metrics_);
  if (path == "/healthz") return stuck ? response(kUnavailable, "stuck\n") : response(kOk, "alive\n");
  if (path != "/readyz") return response("404 Not Found", "there are /metrics, /healthz and /readyz\n");
  return taking_workers_ && !stuck ? response(kOk, "ready\n") : response(kUnavailable, "not ready\n");
}

}  // namespace markproof::coordinator
