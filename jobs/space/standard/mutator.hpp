// Makes new sources from old ones, by a grammar's constructs and characters. A seed gives the same ones on every
// machine.
#pragma once

#include <functional>

#include "jobs/space/standard/syntax.hpp"

namespace markproof {

// SplitMix64. The standard library's distributions differ between implementations.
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

class Mutator {
 public:
  // `tokens` are further texts to insert. Both must outlive it.
  explicit Mutator(const Syntax& syntax, std::span<const std::string> tokens = {});

  // Changes the source in a step or a few. `other` gives text to splice in.
  std::string mutate(std::string_view source, std::string_view other, Dice& dice) const;

 private:
  void step(Fragment& source, std::string_view other, Dice& dice) const;
  [[nodiscard]] Fragment piece(Dice& dice) const;
  void wrap(Fragment& source, Dice& dice) const;

  const Syntax& syntax_;
  std::span<const std::string> tokens_;
  std::vector<const Construct*> blocks_;
  std::vector<const Construct*> inlines_;
};

}  // namespace markproof
