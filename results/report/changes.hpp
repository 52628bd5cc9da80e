// What became of one run's findings and classes in a later run.
#pragma once

#include <functional>

#include "results/report/conclude.hpp"

namespace markproof {

enum class Change : std::uint8_t {
  New,
  Changed,  // it fails in another way: with another signature or under another rule; or the codec now refuses it
  Fixed,
  Remains,
};
std::string_view name_of(Change change);

struct ClassChange {
  Change change = Change::Remains;
  Harm harm = Harm::Structure;
  std::string name;
  std::uint64_t before = 0;  // findings
  std::uint64_t after = 0;   // those of them that it still has, or all of a new class
  std::string now;           // of a changed class: what it has become
};

// Calls `visit` with each finding of `after` that is new or changed, and then with each of `before` that is fixed or
// now refused. Yields the classes, by change and then by harm.
Result<std::vector<ClassChange>> compare_runs(const ExaminedRun& before, const ExaminedRun& after,
                                              const std::function<void(Change, const Finding&)>& visit = nullptr);

// The number of classes by the name of their change.
Tally count_changes(std::span<const ClassChange> changes);
// A line for each class that is new, changed or fixed, up to a limit, and a count; nothing if there is no class.
std::string changes_text(std::span<const ClassChange> changes);

}  // namespace markproof
