// The positions that are neither done nor leased, and how many of them to hand out at once.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "coordinator/range_set.hpp"
#include "schema/messages.hpp"

namespace markproof::coordinator {

struct Shard {
  Range positions;
  std::size_t section = 0;
  int losses = 0;                  // workers that were lost while they held nothing but this one position or step
  std::optional<wire::Step> step;  // if it is one task of a long document
};

// How fast a worker got through its last shard.
struct Pace {
  std::size_t section = 0;
  double size = 0;
  double per_second = 0;
};

class Backlog {
 public:
  // The positions in `apart`, which are in order, are never handed out.
  Backlog(const std::vector<Range>& sections, const std::vector<std::uint64_t>& apart, const RangeSet& done,
          double shard_seconds);

  // The next shard, for a worker with this pace among so many. It holds no position from `limit` on.
  std::optional<Shard> take(const Pace& pace, std::size_t workers, std::uint64_t limit = UINT64_MAX);
  // Learns from a shard that is done, and gives the pace of its worker.
  Pace measure(Range positions, double seconds);
  // Whatever of the shard is not done will be handed out next.
  void put_back(const Shard& shard);
  // Likewise, in smaller pieces: if one case takes its workers down, the others get through.
  void put_back_split(const Shard& shard);

  // The time that workers have spent on each section.
  [[nodiscard]] const std::vector<double>& section_seconds() const { return section_seconds_; }

 private:
  [[nodiscard]] std::uint64_t size_for(const Pace& pace, std::size_t workers, std::uint64_t limit) const;

  std::vector<Range> sections_;
  const RangeSet& done_;
  double shard_seconds_;
  std::deque<Shard> queue_;  // may hold positions that a late result has done since
  std::vector<Pace> latest_pace_;
  std::vector<double> section_seconds_;
};

}  // namespace markproof::coordinator
