// Which failures of one source count as one fault.
#pragma once

#include <string>
#include <vector>

#include "jobs/workload.hpp"

namespace markproof {

// What a rule looks at. Rules of the first three areas often see one fault from different sides.
enum class Area : std::uint8_t { Saving, Streaming, Storage, Other };
Area area_of(std::string_view rule);

// The failures that shrinking takes for the same: those of any rule that judges a saved text; else those of one rule;
// and where a call failed, only the same call failing in the same way.
struct Family {
  explicit Family(const Finding& finding);

  std::string rule;       // empty for the rules that judge a saved text
  std::string signature;  // of a failed call
  auto operator<=>(const Family&) const = default;

  [[nodiscard]] bool has(const Finding& finding) const { return Family(finding) == *this; }
  // The rules that have to run to tell.
  [[nodiscard]] std::vector<std::string> rules() const;
};

}  // namespace markproof
