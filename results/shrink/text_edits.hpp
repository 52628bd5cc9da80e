// Making a source simpler by its spelling: for long texts, for faults that lie in a spelling, and for pages.
#pragma once

#include <string>
#include <vector>

#include "results/shrink/traits.hpp"

namespace markproof::shrink {

// The bytes from `begin` up to `end`.
struct Stretch {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// Up to two stretches of a text, in order, the first of which gives way to `by`. It holds no copy of a long text.
struct TextEdit {
  Stretch first;
  Stretch second;
  std::string by;
  [[nodiscard]] std::string applied_to(std::string_view text) const;
};

// Keeps or deletes a half, then a quarter and so on, of the blocks, or else the lines, or else the characters.
std::vector<TextEdit> coarse_edits(std::string_view markdown);
// Deletes lines, markers, marks and pairs of marks, and makes words plain.
std::vector<TextEdit> fine_edits(std::string_view markdown);

// Deletes and unwraps elements, and simplifies attributes and text. A well-formed page stays so.
std::vector<TextEdit> page_edits(std::string_view page);
Traits page_traits(std::string_view page);
std::string page_without(std::string_view page, const Trait& trait);

}  // namespace markproof::shrink
