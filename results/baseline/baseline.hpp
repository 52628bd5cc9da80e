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
  std::map<std::string, std::string> settings;  // one that a baseline lacks is from a later markproof, and is gained
  bool operator==(const Pins&) const = default;

  // Whether markproof 0.1.0 wrote them. It had fewer rules, and some of its signatures had other words.
  [[nodiscard]] bool are_of_first_release() const { return settings.empty(); }
};

// One phrase for each pin that differs, such as "refused 0 -> 12".
std::vector<std::string> describe_moves(const Pins& from, const Pins& to);

struct BaselineEntry {
  std::string identity;
  std::string signature;
  auto operator<=>(const BaselineEntry&) const = default;
};
// A source that is in both halves of a space can fail one rule in two ways, so an identity may appear twice.
// Each has the bytes that a file loses, or 0 if that was not measured.
using BaselineEntries = std::map<BaselineEntry, std::uint64_t>;
bool lists_identity(const BaselineEntries& entries, const std::string& identity);

struct Repin {
  std::string reason;
  std::vector<std::string> moves;
  bool operator==(const Repin&) const = default;
};

// One use of --accept-new.
struct Acceptance {
  std::string reason;
  std::uint64_t added = 0;  // findings, and files that lose more
  std::uint64_t removed = 0;
  bool operator==(const Acceptance&) const = default;
};

struct Baseline {
  std::string job;
  int signature_version = kSignatureVersion;
  Pins pins;
  std::vector<Repin> repins;
  std::vector<Acceptance> accepted;
  std::map<std::string, BaselineEntries> findings;  // by rule; a rule is seeded if it is here

  [[nodiscard]] bool lists(const std::string& rule, const std::string& identity) const;
};

Result<Baseline> parse_baseline(std::string_view json);

// Sorted, with one finding on each line.
std::string format_baseline(const Baseline& baseline);

}  // namespace markproof
