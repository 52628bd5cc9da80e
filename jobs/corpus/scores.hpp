// M1 to M4 with their gates, and how they travel in a run's tally.
#pragma once

#include <array>
#include <string>

#include "base/wording.hpp"
#include "jobs/finding.hpp"
#include "jobs/rules/storage/metrics/metrics.hpp"

namespace markproof::corpus {

inline constexpr double kFixtureFloor = 0.95;

struct Metric {
  std::string_view key;
  std::string_view title;
  confluence::Score confluence::Metrics::* score;
  double corpus_floor;
};

inline constexpr std::array kMetrics{
    Metric{"m1", "M1 text", &confluence::Metrics::text, 0.995},
    Metric{"m2", "M2 structure", &confluence::Metrics::structure, 0.97},
    Metric{"m3", "M3 identity", &confluence::Metrics::identity, 1},
    Metric{"m4", "M4 provenance", &confluence::Metrics::provenance, 1},
};

inline void add_score(Tally& tally, std::string_view name, const confluence::Score& score) {
  tally[std::string(name) + ".lost"] += score.lost;
  tally[std::string(name) + ".total"] += score.total;
}

inline confluence::Score score_in(const Tally& tally, std::string_view name) {
  return {count_in(tally, std::string(name) + ".lost"), count_in(tally, std::string(name) + ".total")};
}

// A score with any loss is never shown as 1.
inline std::string shown_score(const confluence::Score& score) {
  return score.lost == 0 ? "1" : fmt::format("{:.4f}", std::min(score.value(), 0.9999));
}

// Empty if the score reaches the floor.
inline std::string shortfall(const Metric& metric, const confluence::Score& score, double floor) {
  constexpr double kRounding = 1e-12;
  if (score.value() >= floor - kRounding) return "";
  return fmt::format("{} is {} ({} lost of {}), below {}", metric.title, shown_score(score), score.lost, score.total,
                     floor);
}

// The counts of one fixture are under this prefix. Only those that are not zero are kept, so a clean page has none.
inline constexpr std::string_view kFixturePrefix = "fixture.";
inline std::string fixture_key(std::uint64_t index, std::string_view name) {
  return fmt::format("{}{}.{}", kFixturePrefix, index, name);
}

}  // namespace markproof::corpus
