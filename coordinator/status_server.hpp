// Serves /metrics, /healthz and /readyz over HTTP.
#pragma once

#include <mutex>
#include <string>

#include "base/result.hpp"

struct mg_context;
struct mg_connection;

namespace markproof::coordinator {

// prometheus-cpp's own exposer has no health route, so this uses the web server underneath it.
class StatusServer {
 public:
  // `address` is HOST:PORT. Beyond loopback it is refused unless the run has a secret.
  // It serves until the process ends: stopping the web server would add two seconds to every run.
  static Result<StatusServer*> start(const std::string& address, bool has_secret);

  [[nodiscard]] int port() const;
  // The run is ready while it takes workers, and then alive only as long as this is called now and again.
  void publish(std::string metrics, bool taking_workers);

 private:
  StatusServer() = default;
  int answer(mg_connection* connection);

  mg_context* server_ = nullptr;
  std::mutex mutex_;
  std::string metrics_;
  bool taking_workers_ = false;
  double published_at_ = 0;
};

}  // namespace markproof::coordinator
