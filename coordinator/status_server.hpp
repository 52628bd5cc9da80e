// Serves /metrics, /healthz and /readyz over HTTP.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "codec/support/result.hpp"

struct mg_context;
struct mg_connection;

namespace markproof::coordinator {

// prometheus-cpp's own exposer has no health route, so this uses the web server underneath it.
class StatusServer {
 public:
  // `address` is HOST:PORT. Beyond loopback it is refused unless the run has a secret.
  static Result<std::unique_ptr<StatusServer>> start(const std::string& address, bool has_secret);
  ~StatusServer();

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
