// What a run measures of each fixture, and how that is kept among its counts, which add up over shards and resumes.
#pragma once

#include <string>

#include "jobs/finding.hpp"
#include "jobs/rules/storage/metrics/floors.hpp"

namespace markproof::corpus {

using storage::kMetrics, storage::Metric, storage::Score;

inline void add_score(Tally& tally, std::string_view name, const Score& score) {
  tally[std::string(name) + ".lost"] += score.lost;
  tally[std::string(name) + ".total"] += score.total;
}

inline Score score_in(const Tally& tally, std::string_view name) {
  return {count_in(tally, std::string(name) + ".lost"), count_in(tally, std::string(name) + ".total")};
}

// The counts of single fixtures are under this prefix.
inline constexpr std::string_view kFixturePrefix = "fixture.";

struct FixtureFigures {
  storage::Metrics metrics;    // of R3, normalising; a score that lost nothing is not kept
  std::uint64_t unscored = 0;  // 1 if R3 gave no page to measure
  std::uint64_t fallbacks = 0;
  std::uint64_t first_fallback_line = 0;
  // With the benchmark: R3's time, and the sizes of the page and of its document JSON.
  std::uint64_t nanoseconds = 0;
  std::uint64_t bytes = 0;
  std::uint64_t json_bytes = 0;

  static FixtureFigures in(const Tally& tally, std::uint64_t index) {
    FixtureFigures figures;
    for (const auto& [name, member] : counts()) figures.*member = count_in(tally, key(index, name));
    for (const Metric& metric : kMetrics) figures.metrics.*metric.score = score_in(tally, key(index, metric.key));
    return figures;
  }

  // Only what is not zero is kept, so a clean page adds nothing.
  void add_to(Tally& tally, std::uint64_t index) const {
    for (const auto& [name, member] : counts()) {
      if (this->*member > 0) tally[key(index, name)] = this->*member;
    }
    for (const Metric& metric : kMetrics) {
      if ((metrics.*metric.score).lost > 0) add_score(tally, key(index, metric.key), metrics.*metric.score);
    }
  }

 private:
  static std::string key(std::uint64_t index, std::string_view name) {
    return fmt::format("{}{}.{}", kFixturePrefix, index, name);
  }
  static std::array<std::pair<std::string_view, std::uint64_t FixtureFigures::*>, 6> counts() {
    return {{{"unscored", &FixtureFigures::unscored},
             {"fallbacks", &FixtureFigures::fallbacks},
             {"first_fallback_line", &FixtureFigures::first_fallback_line},
             {"nanoseconds", &FixtureFigures::nanoseconds},
             {"bytes", &FixtureFigures::bytes},
             {"json_bytes", &FixtureFigures::json_bytes}}};
  }
};

}  // namespace markproof::corpus
