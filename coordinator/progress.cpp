#include "coordinator/progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "base/text.hpp"
#include "base/wording.hpp"

namespace markproof::coordinator {

namespace {

constexpr double kRateWindowSeconds = 30;
constexpr double kBarPeriod = 0.2;
constexpr double kFirstLineAfter = 2;
constexpr double kLinePeriod = 10;
constexpr int kBarWidth = 12;

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string rough_duration(double seconds) {
  constexpr double kDay = 86400;
  if (seconds >= 3 * kDay) return fmt::format("{:.0f} days", seconds / kDay);
  const auto whole = static_cast<std::uint64_t>(std::ceil(seconds));
  if (whole >= 3600) return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
  return whole >= 60 ? fmt::format("{} min {} s", whole / 60, whole % 60) : fmt::format("{} s", whole);
}

Progress::Progress(std::uint64_t positions, bool quiet, double now)
    : positions_(positions),
      quiet_(quiet),
      terminal_(isatty(STDERR_FILENO) != 0),
      next_shown_(now + (terminal_ ? kBarPeriod : kFirstLineAfter)) {}

void Progress::update(const Totals& totals, Staffing staffing, double now) {
  recent_.push_back({now, totals.done.size(), count_in(totals.tally, "cases")});
  spent_seconds_ = totals.wall_seconds;
  while (now - recent_.front().time > kRateWindowSeconds) recent_.pop_front();
  if (quiet_ || now < next_shown_) return;
  next_shown_ = now + (terminal_ ? kBarPeriod : kLinePeriod);
  const std::string text = describe(totals, staffing);
  if (!terminal_) return note(text);
  const auto filled = static_cast<std::size_t>(kBarWidth * share_done(totals));
  const std::string line = fmt::format("[{:<{}}] {}", std::string(filled, '#'), kBarWidth, text);
  std::fprintf(stderr, "\r%s\x1b[K", line.substr(0, terminal_width() - 1).c_str());
  bar_shown_ = true;
}

double Progress::share_done(const Totals& totals) const {
  return enough_seconds_ ? std::min(spent_seconds_ / *enough_seconds_, 1.0)
                         : double(totals.done.size()) / double(positions_);
}

std::string Progress::describe(const Totals& totals, Staffing staffing) const {
  std::string text =
      fmt::format("{:.0f}%, {} cases", std::floor(100.0 * share_done(totals)), with_commas(recent_.back().cases));
  // A long document counts as one case, so for a while only its steps show that the run moves.
  if (!seconds_left()) text += ", " + counted(count_in(totals.events, event::kShardDone), "step");
  if (const auto left = seconds_left()) {
    const double rate = (recent_.back().cases - recent_.front().cases) / (recent_.back().time - recent_.front().time);
    text += fmt::format(", {}/s, {} left", with_commas(static_cast<std::uint64_t>(rate)), rough_duration(*left));
  }
  return fmt::format("{}, {}, {}", text, counted(totals.finding_count(), "finding"),
                     counted(staffing.busy + staffing.idle, "worker"));
}

std::optional<double> Progress::seconds_left() const {
  if (recent_.empty() || recent_.back().done == recent_.front().done) return std::nullopt;
  if (enough_seconds_) return std::max(*enough_seconds_ - spent_seconds_, 0.0);
  const double rate = (recent_.back().done - recent_.front().done) / (recent_.back().time - recent_.front().time);
  return (positions_ - recent_.back().done) / rate;
}

void Progress::note(const std::string& text) {
  clear();
  std::fprintf(stderr, "markproof: %s\n", printable(text).c_str());
}

void Progress::clear() {
  if (std::exchange(bar_shown_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace markproof::coordinator
