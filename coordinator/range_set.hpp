// A set of numbers, held as the fewest ranges.
#pragma once

#include <algorithm>
#include <map>

#include "jobs/finding.hpp"

namespace markproof::coordinator {

class RangeSet {
 public:
  // The first stretch of `within` that is not in the set; empty if there is none.
  [[nodiscard]] Range first_gap(Range within) const {
    const auto after = ends_.upper_bound(within.begin);
    if (after != ends_.begin()) within.begin = std::clamp(std::prev(after)->second, within.begin, within.end);
    if (after != ends_.end()) within.end = std::min(within.end, after->first);
    return within;
  }
  [[nodiscard]] bool overlaps(Range range) const { return first_gap(range) != range; }
  [[nodiscard]] bool covers(Range range) const { return first_gap(range).size() == 0; }

  // `range` must not overlap the set.
  void add(Range range) {
    if (range.size() == 0) return;
    size_ += range.size();
    if (const auto touching = ends_.extract(range.end)) range.end = touching.mapped();
    const auto after = ends_.upper_bound(range.begin);
    if (after != ends_.begin() && std::prev(after)->second == range.begin) range.begin = std::prev(after)->first;
    ends_[range.begin] = range.end;
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }
  // Each range's end, by its beginning.
  [[nodiscard]] const std::map<std::uint64_t, std::uint64_t>& ranges() const { return ends_; }

 private:
  std::map<std::uint64_t, std::uint64_t> ends_;
  std::uint64_t size_ = 0;
};

}  // namespace markproof::coordinator
