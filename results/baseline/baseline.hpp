// The baseline file: a job's known findings and its pins. schema/baseline.schema.json describes it.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "jobs/finding.hpp"

namespace markproof {

inline constexpr int kBaselineVersion = 1;
inline constexpr std::size_t kMaxBaselineEntries = 500'000;

// What must stay put for a shorter list of findings to mean a better codec.
struct Pins {
  std::map<std::string, std::uint64_t> bound;
  std::set<std::string> rules;
  std::uint64_t cases = 0;
  std::uint64_t refused = 0;
  bool operator==(const Pins&) const = default;
};

// One phrase for each pin that differs, such as "refused 0 -> 12".
std::vector<std::string> describe_moves(const Pins& from, const Pins& to);

struct BaselineEntry {
  std::string identity;
  std::string signature;
  auto operator<=>(const BaselineEntry&) const = default;
};
// A source that is in both halves of a space can fail one rule in two ways, so an identity may appear twice.
using BaselineEntries = std::set<BaselineEntry>;
bool lists_identity(const BaselineEntries& entries, const std::string& identity);

struct Repin {
  std::string reason;
  std::vector<std::string> moves;
  bool operator==(const Repin&) const = default;
};

struct Baseline {
  std::string job;
  int signature_version = kSignatureVersion;
  Pins pins;
  std::vector<Repin> repins;
  std::map<std::string, BaselineEntries> findings;  // by rule; a rule is seeded if it is here
};

Result<Baseline> parse_baseline(std::string_view json);

// Sorted, with one finding on each line.
std::string format_baseline(const Baseline& baseline);

}  // namespace markproof
