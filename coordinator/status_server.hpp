// Serves /metrics, /healthz and /readyz over HTTP.
#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace markproof::coordinator {

// prometheus-cpp's own exposer has no health route, and Debian builds the web server under it without IPv6. So this
// answers on one of ZeroMQ's raw TCP sockets.
class StatusServer {
 public:
  // `address` is HOST:PORT. Beyond loopback it is refused unless the run has a secret. It serves until the process
  // ends.
  static Result<StatusServer*> start(const std::string& address, bool has_secret);

  [[nodiscard]] int port() const { return port_; }
  // The run is ready while it takes workers, and then alive only as long as this is called now and again.
  void publish(std::string metrics, bool taking_workers);

 private:
  struct Connections;

  StatusServer() = default;
  std::string answer(std::string_view request);

  int port_ = 0;
  std::mutex mutex_;
  std::string metrics_;
  bool taking_workers_ = false;
  double published_at_ = 0;
};

}  // namespace markproof::coordinator
