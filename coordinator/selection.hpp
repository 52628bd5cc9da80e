// Which indexes a run checks, and in what order.
//
// A case's *position* is its place in that order. Leases and the store deal in positions, so that a rerun of scattered
// failures is as cheap to share out as a whole space, where position and index are the same.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "results/run/finished_run.hpp"

namespace markproof::coordinator {

class Selection {
 public:
  static Selection whole(std::uint64_t size);
  // The `number`th of `count` parts, from 1. Each gets a like share of every section.
  static Selection shard(const std::vector<Range>& sections, std::uint64_t number, std::uint64_t count);
  // The indexes at which the run has findings, up to a number of separate ranges.
  static Result<Selection> failures_of(const FinishedRun& run, std::size_t most_ranges = SIZE_MAX);
  // Up to `each` indexes of every section, in a few slices spread over it.
  static Selection sample(const std::vector<Range>& sections, std::uint64_t each);

  // `indexes` must not overlap what is selected.
  void append(Range indexes);
  // Appends the indexes below `size` that are not selected. Those selected must be in ascending order.
  void append_the_rest(std::uint64_t size);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  // Calls `visit` with the ranges of indexes at these positions, in order.
  void for_each(Range positions, const std::function<void(Range)>& visit) const;
  [[nodiscard]] std::vector<Range> indexes(Range positions) const;
  // Cuts the positions wherever the index passes into another of the workload's sections.
  [[nodiscard]] std::vector<Range> sections(const std::vector<Range>& of_workload) const;

  bool operator==(const Selection&) const = default;

 private:
  struct Run {
    std::uint64_t position;
    std::uint64_t index;
    bool operator==(const Run&) const = default;
  };
  std::deque<Run> runs_;  // not a vector, whose growth would treble the peak
  std::uint64_t size_ = 0;
};

}  // namespace markproof::coordinator
