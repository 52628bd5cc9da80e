// The Levenshtein distance of two texts, in linear time.
#pragma once

#include <string_view>

namespace markproof {

// Counts characters of UTF-8. An exact distance costs its own square, so it is exact only up to kExactDistance.
// Past that it is a sum over the stretches between words that both texts have, which may be too
// high but never too low.
inline constexpr std::size_t kExactDistance = 2000;
std::size_t edit_distance(std::string_view first, std::string_view second);

}  // namespace markproof
