// Progress on standard error: a bar on a terminal, a line now and then elsewhere.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "coordinator/coordinator.hpp"

namespace markproof::coordinator {

// "12 s", "4 min 10 s", "3 h 5 min", "12 days"
std::string rough_duration(double seconds);

class Progress {
 public:
  Progress(std::uint64_t positions, bool quiet, double now);
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // For a run that the clock ends, after so many seconds in all.
  void end_after(double seconds) { enough_seconds_ = seconds; }
  void update(const Totals& totals, Staffing staffing, double now);
  // A line of its own. It may hold a worker's words.
  void note(const std::string& text);
  // At the recent rate; nothing while there is none.
  [[nodiscard]] std::optional<double> seconds_left() const;

 private:
  struct Sample {
    double time;
    std::uint64_t done;
    std::uint64_t cases;
  };
  [[nodiscard]] std::string describe(const Totals& totals, Staffing staffing) const;
  [[nodiscard]] double share_done(const Totals& totals) const;
  void clear();

  std::uint64_t positions_;
  std::optional<double> enough_seconds_;
  double spent_seconds_ = 0;
  bool quiet_;
  bool terminal_;
  bool bar_shown_ = false;
  double next_shown_;
  std::deque<Sample> recent_;
};

}  // namespace markproof::coordinator
