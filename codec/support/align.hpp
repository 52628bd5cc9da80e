// Aligning two sequences, for diffs and merges.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace markproof {

inline constexpr std::size_t kUnmatched = std::string_view::npos;

// For each item of `from`, the index of its match in `to`, or kUnmatched: a longest common subsequence. That is
// quadratic at worst, so if more than `limit` items lie between the common start and end, all of them are unmatched.
std::vector<std::size_t> align_sequences(std::span<const std::string_view> from, std::span<const std::string_view> to,
                                         std::size_t limit = 4000);

}  // namespace markproof
