// The scores that M1 to M4 must reach.
#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "jobs/rules/storage/metrics/metrics.hpp"

namespace markproof::storage {

inline constexpr double kPageFloor = 0.95;

struct Metric {
  std::string_view key;
  std::string_view title;
  Score Metrics::* score;
  double corpus_floor;
};

inline constexpr std::array kMetrics{
    Metric{"m1", "M1 text", &Metrics::text, 0.995},
    Metric{"m2", "M2 structure", &Metrics::structure, 0.97},
    Metric{"m3", "M3 identity", &Metrics::identity, 1},
    Metric{"m4", "M4 provenance", &Metrics::provenance, 1},
};

// A score with any loss is never shown as 1.
inline std::string shown_score(const Score& score) {
  return score.lost == 0 ? "1" : fmt::format("{:.4f}", std::min(score.value(), 0.9999));
}

// Empty if the score reaches the floor.
inline std::string shortfall(const Metric& metric, const Score& score, double floor) {
  constexpr double kRounding = 1e-12;
  if (score.value() >= floor - kRounding) return "";
  return fmt::format("{} is {} ({} lost of {}), below {}", metric.title, shown_score(score), score.lost, score.total,
                     floor);
}

}  // namespace markproof::storage
