// Holding a baseline to the copy that a Git ref has, so that editing, renaming or remaking the file gains nothing.
#pragma once

#include "results/baseline/baseline.hpp"

namespace markproof {

struct Review {
  std::vector<std::string> problems;  // sentences, each of which fails the job
  std::vector<std::string> notices;   // sentences for a reviewer, on what was allowed and why
  std::uint64_t growth = 0;           // the entries that no recorded reason covers
};

Result<Review> review_since(const std::string& git_ref, const std::string& file, const Baseline& baseline);

}  // namespace markproof
