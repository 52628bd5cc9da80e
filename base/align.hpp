// Finds what two sequences have in common.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace markproof {

inline constexpr std::size_t kUnpaired = static_cast<std::size_t>(-1);

// For each key of `after`, the index of an equal key in `before`, or kUnpaired. The indexes rise. It is a patience
// diff, which takes n log n time whatever the edit; an exact one is quadratic on a page that has changed throughout.
std::vector<std::size_t> align(std::span<const std::uint64_t> before, std::span<const std::uint64_t> after);

// The other way round, for texts: for each of `from`, the index of an equal one in `to`, or kUnpaired.
std::vector<std::size_t> align_texts(std::span<const std::string_view> from, std::span<const std::string_view> to);

// A stretch of each sequence that lies between the same two pairs.
struct Hunk {
  std::size_t before_begin = 0;
  std::size_t before_end = 0;
  std::size_t after_begin = 0;
  std::size_t after_end = 0;
};
// The hunks of an alignment, but for those that are empty on both sides.
std::vector<Hunk> hunks_of(const std::vector<std::size_t>& partners, std::size_t before_size);

}  // namespace markproof
