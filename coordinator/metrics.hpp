// A run's Prometheus metrics. docs/metrics.md lists them.
#pragma once

#include <optional>
#include <string>

#include "coordinator/coordinator.hpp"
#include "coordinator/run_store.hpp"
#include "results/report/conclude.hpp"

namespace markproof::coordinator {

// A run at one moment. While it goes on, a finding's class is its signature; triage gives the final classes.
struct RunState {
  const RunStore& store;
  std::string job_name;
  bool running = false;
  Staffing staffing;
  std::optional<double> seconds_left;
  const Conclusion* conclusion = nullptr;
  std::uint64_t checkpoints_merged = 0;  // beyond those in the store's tally
};

// In the text format, as scraped and as metrics.prom holds them.
std::string render_metrics(const RunState& state);

// Checks what --pushgateway gave. HOST:PORT alone means http.
Result<std::string> pushgateway_url(const std::string& given);

// Replaces the metrics of the last run of the same group: see metrics_group.hpp.
Result<> push_metrics(const RunState& state, const std::string& url);

}  // namespace markproof::coordinator
