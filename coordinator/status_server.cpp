#include "coordinator/status_server.hpp"

#include <civetweb.h>

#include "base/platform/system.hpp"
#include "base/text.hpp"
#include "coordinator/listener.hpp"

namespace markproof::coordinator {

namespace {

// Generous, since a commit to a slow volume holds the loop up.
constexpr double kStuckSeconds = 120;

int respond(mg_connection* connection, int status, std::string_view body) {
  mg_printf(connection,
            "HTTP/1.1 %d %s\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\nContent-Length: %zu\r\n"
            "Connection: close\r\n\r\n",
            status, mg_get_response_code_text(connection, status), body.size());
  mg_write(connection, body.data(), body.size());
  return status;
}

}  // namespace

Result<StatusServer*> StatusServer::start(const std::string& address, bool has_secret) {
  const std::size_t colon = address.rfind(':');
  if (colon == 0 || colon == std::string::npos || colon + 1 == address.size() || address.contains(',') ||
      address.find_first_not_of("0123456789", colon + 1) != std::string::npos) {
    return fail("--metrics: expected HOST:PORT, but got {}", json_quote(address));
  }
  const std::string host = address.substr(0, colon);
  if (!has_secret && !is_loopback(host))
    return fail("--metrics={} is beyond loopback, so it needs --secret-file", address);
  const std::string listen = (host == "localhost" ? "127.0.0.1"
                              : host == "*"       ? "0.0.0.0"
                                                  : host) +
                             address.substr(colon);

  std::unique_ptr<StatusServer> status(new StatusServer);
  mg_init_library(0);
  mg_callbacks callbacks{};
  callbacks.begin_request = [](mg_connection* connection) {
    return static_cast<StatusServer*>(mg_get_request_info(connection)->user_data)->answer(connection);
  };
  const char* options[] = {"listening_ports",    listen.c_str(), "num_threads", "4",
                           "request_timeout_ms", "5000",         nullptr};
  status->server_ = mg_start(&callbacks, status.get(), options);
  if (status->server_ == nullptr) {
    return fail("cannot serve metrics on {}: the port is in use, or the address is not this machine's", address);
  }
  return status.release();
}

int StatusServer::port() const {
  mg_server_port bound{};
  mg_get_server_ports(server_, 1, &bound);
  return bound.port;
}

void StatusServer::publish(std::string metrics, bool taking_workers) {
  const std::scoped_lock lock(mutex_);
  metrics_ = std::move(metrics);
  taking_workers_ = taking_workers;
  published_at_ = monotonic_seconds();
}

int StatusServer::answer(mg_connection* connection) {
  std::unique_lock lock(mutex_);
  const std::string metrics = metrics_;
  const bool stuck = taking_workers_ && monotonic_seconds() - published_at_ > kStuckSeconds;
  const bool ready = taking_workers_ && !stuck;
  lock.unlock();

  const char* uri = mg_get_request_info(connection)->local_uri;
  const std::string_view path = uri != nullptr ? uri : "";
  if (path == "/metrics") return respond(connection, 200, metrics);
  if (path == "/healthz") return stuck ? respond(connection, 503, "stuck\n") : respond(connection, 200, "alive\n");
  if (path == "/readyz") return ready ? respond(connection, 200, "ready\n") : respond(connection, 503, "not ready\n");
  return respond(connection, 404, "there are /metrics, /healthz and /readyz\n");
}

}  // namespace markproof::coordinator
