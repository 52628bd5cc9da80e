// The criteria of the standard space. Each offers the chooser its candidates of exactly the chooser's cost, which is
// the sum of the costs of their constructs and characters, and a little more for each complication.
// docs/spaces.md states what each promises.
#pragma once

#include <algorithm>

#include "jobs/space/standard/chooser.hpp"
#include "jobs/space/standard/syntax.hpp"

namespace markproof::criteria {

// Constructs, in structure.cpp
void ordinary(const Repertoire& syntax, Chooser& chooser);
void nesting(const Repertoire& syntax, Chooser& chooser);
void neighbours(const Repertoire& syntax, Chooser& chooser);
void repeats(const Repertoire& syntax, Chooser& chooser);
void threes(const Repertoire& syntax, Chooser& chooser);

// Characters, in characters.cpp
void characters_in_slots(const Repertoire& syntax, Chooser& chooser);
void characters_beside(const Repertoire& syntax, Chooser& chooser);
void character_pairs(const Repertoire& syntax, Chooser& chooser);
void enclosed_delimiters(const Repertoire& syntax, Chooser& chooser);
void syntax_as_text(const Repertoire& syntax, Chooser& chooser);
void near_misses(const Repertoire& syntax, Chooser& chooser);

// Marks, in marks.cpp
void marks_that_meet(const Repertoire& syntax, Chooser& chooser);
void editor_documents(const Repertoire& syntax, Chooser& chooser);

// The other halves, in structure.cpp
void plain_documents(const Repertoire& syntax, Chooser& chooser);
void streams(const Repertoire& syntax, Chooser& chooser);

// The items of a list in order of cost whose cost is exactly `total` less `spent`.
template <typename T>
std::span<const T> costing(const std::vector<T>& items, std::uint32_t total, std::uint32_t spent) {
  if (spent > total) return {};
  return std::ranges::equal_range(items, total - spent, {}, &T::cost);
}

// Those whose cost is that or less.
template <typename T>
std::span<const T> within(const std::vector<T>& items, std::uint32_t total, std::uint32_t spent) {
  if (spent > total) return {};
  return {items.begin(), std::ranges::upper_bound(items, total - spent, {}, &T::cost)};
}

}  // namespace markproof::criteria
