// Random numbers that a seed makes the same on every machine.
#pragma once

#include <cstddef>
#include <cstdint>

namespace markproof {

// SplitMix64; the standard library's distributions differ between implementations. Let no two draws share an
// expression, since compilers evaluate operands in different orders.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  // A number from 0 to `count` - 1.
  std::size_t below(std::size_t count) {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return (z ^ z >> 31) % count;
  }
  // The same, with low numbers likelier.
  std::size_t mostly_low(std::size_t count) { return below(below(count) + 1); }

 private:
  std::uint64_t state_;
};

}  // namespace markproof
