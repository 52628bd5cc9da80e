// Counting cases without overflow: a count that is too large sticks at kTooMany.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/result.hpp"

namespace markproof {

// The run store keeps indexes as signed numbers.
inline constexpr std::uint64_t kTooMany = INT64_MAX;

constexpr std::uint64_t capped_sum(std::uint64_t a, std::uint64_t b) { return std::min(a + b, kTooMany); }

constexpr std::uint64_t capped_product(std::uint64_t a, std::uint64_t b) {
  std::uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? kTooMany : std::min(product, kTooMany);
}

inline std::unexpected<Error> too_many_cases() {
  return fail("the bound is too large: its number of cases overflows 63 bits");
}

}  // namespace markproof
