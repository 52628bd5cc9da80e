// The standard space: the cases that the criteria derive from a grammar, the most telling first.
#pragma once

#include "jobs/space/standard/chooser.hpp"

namespace markproof {

// Its cases are held in memory, and there are two or three times as many with each step of size.
inline constexpr std::uint32_t kMaxStandardSize = 11;

struct StandardCases {
  std::vector<ChosenCase> sources;
  std::vector<ChosenCase> documents;  // as JSON
  std::vector<ChosenCase> streams;
  ShapeSet shapes;  // of the sources

  // The built-in codec has a say in the cases, so a job alone does not settle them. This does.
  [[nodiscard]] std::string digest() const;
};

// The same on every machine. Each list starts with the list of the size below.
StandardCases choose_standard_cases(const Repertoire& syntax, std::uint32_t size);

}  // namespace markproof
