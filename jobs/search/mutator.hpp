// Makes new sources from old ones, by a grammar's constructs and characters and by tokens from a codec's source.
#pragma once

#include "jobs/space/standard/dice.hpp"
#include "jobs/space/standard/syntax.hpp"

namespace markproof {

class Mutator {
 public:
  using Tokens = std::span<const std::string>;

  // The syntax must outlive it.
  explicit Mutator(const Repertoire& syntax);

  // Changes the source in a step or a few. `other` gives text to splice in.
  std::string mutate(std::string_view source, std::string_view other, Tokens tokens, Dice& dice) const;

 private:
  void step(Fragment& source, std::string_view other, Tokens tokens, Dice& dice) const;
  [[nodiscard]] Fragment piece(Tokens tokens, Dice& dice) const;
  void wrap(Fragment& source, Dice& dice) const;

  const Repertoire& syntax_;
  std::vector<const Construct*> blocks_;
  std::vector<const Construct*> inlines_;
};

// The ways in which a token may be syntax: alone, as a marker before text, around text, and as a fence.
std::vector<std::string> uses_of(const std::string& token);

}  // namespace markproof
