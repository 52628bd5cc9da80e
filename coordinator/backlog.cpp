#include "coordinator/backlog.hpp"

namespace markproof::coordinator {

namespace {

// A small shard says little about a large one, so sizes grow by steps.
constexpr double kMaxGrowth = 8;
// Bounds the list of ranges in one lease.
constexpr double kMaxShardSize = 1 << 20;
// Near the end shards shrink, so that all workers finish together, but not below this share of the usual time.
constexpr double kSmallestShare = 0.04;
// Nor so far that all workers together ask more often than this.
constexpr double kMaxRequestsPerSecond = 4000;
constexpr std::uint64_t kLostFanOut = 4;

}  // namespace

Backlog::Backlog(const std::vector<Range>& sections, const std::vector<std::uint64_t>& apart, const RangeSet& done,
                 double shard_seconds)
    : sections_(sections),
      done_(done),
      shard_seconds_(shard_seconds),
      latest_pace_(sections.size()),
      section_seconds_(sections.size()) {
  auto skipped = apart.begin();
  for (std::size_t i = 0; i < sections.size(); ++i) {
    Range rest = sections[i];
    for (; skipped != apart.end() && *skipped < rest.end; ++skipped) {
      queue_.push_back({{rest.begin, *skipped}, i});
      rest.begin = *skipped + 1;
    }
    queue_.push_back({rest, i});
  }
}

std::optional<Shard> Backlog::take(const Pace& pace, std::size_t workers, std::uint64_t limit) {
  for (; !queue_.empty(); queue_.pop_front()) {
    Shard& front = queue_.front();
    Range free = done_.first_gap(front.positions);
    if (free.size() == 0) continue;
    if (free.begin >= limit) break;
    free.end = std::min(free.end, limit);
    const bool measured_here = pace.size > 0 && pace.section == front.section;
    free.end = free.begin +
               std::min(free.size(), size_for(measured_here ? pace : latest_pace_[front.section], workers, limit));
    front.positions.begin = free.end;
    return Shard{free, front.section, front.losses};
  }
  return std::nullopt;
}

std::uint64_t Backlog::size_for(const Pace& pace, std::size_t workers, std::uint64_t limit) const {
  const double usual = pace.per_second * shard_seconds_;
  const double fair_share = static_cast<double>(std::min(sections_.back().end, limit) - done_.size()) / (3.0 * workers);
  const double least = std::max(usual * kSmallestShare, pace.per_second * workers / kMaxRequestsPerSecond);
  const double wanted = std::min({usual, std::max(fair_share, least), pace.size * kMaxGrowth});
  return static_cast<std::uint64_t>(std::clamp(wanted, 1.0, kMaxShardSize));
}

Pace Backlog::measure(Range positions, double seconds) {
  const std::size_t section = std::ranges::upper_bound(sections_, positions.begin, {}, &Range::end) - sections_.begin();
  const auto size = static_cast<double>(positions.size());
  section_seconds_[section] += seconds;
  return latest_pace_[section] = {section, size, size / std::max(seconds, 1e-6)};
}

void Backlog::put_back(const Shard& shard) { queue_.push_front(shard); }

void Backlog::put_back_split(const Shard& shard) {
  const std::uint64_t width = (shard.positions.size() - 1) / kLostFanOut + 1;
  for (Range rest = shard.positions; rest.size() > 0;) {
    const Range last{rest.end - std::min(width, rest.size()), rest.end};
    put_back({last, shard.section});
    rest.end = last.begin;
  }
}

}  // namespace markproof::coordinator
