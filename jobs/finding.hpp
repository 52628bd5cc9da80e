// What checking a range of cases yields.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "codec/codec.hpp"

namespace markproof {

// The indexes from `begin` up to, not including, `end`.
struct Range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  [[nodiscard]] std::uint64_t size() const { return end - begin; }
  auto operator<=>(const Range&) const = default;
};

// Changes whenever the same failure would get another signature.
inline constexpr int kSignatureVersion = 1;

// One rule failing on one case. It depends on that case and the codec alone. A run orders findings by index, then rule.
struct Finding {
  std::uint64_t index = 0;
  std::string rule;
  std::string identity;
  std::string source;     // empty for a file, which its identity names
  std::string signature;  // how it fails, in a few words that hold no text of the source
  std::string detail;
  std::optional<Fault::Type> fault;  // how a call failed, if that is what was found
  bool operator==(const Finding&) const = default;
};

// What a failure does to a user, worst first.
enum class Harm : std::uint8_t {
  Crash,       // a call throws, hangs or refuses the codec's own output
  Content,     // visible content is lost or changed
  Structure,   // the same content is in other blocks or marks
  Whitespace,  // only whitespace or empty blocks differ
};

// Counts by name, which add up over ranges: "cases", "round_trips", "streamed", "refused", "codec_calls" and so on.
// A name with a dot, such as "kinds.heading", appears in the summary as a nested object.
using Tally = std::map<std::string, std::uint64_t, std::less<>>;
void add_to(Tally& total, const Tally& part);
// The count of that name, or 0.
std::uint64_t count_in(const Tally& tally, std::string_view name);

// What a search learns from a case. Only the workload reads the bytes.
struct Discovery {
  std::uint64_t index = 0;
  std::string bytes;
};

struct RangeResult {
  Tally tally;
  std::vector<Finding> findings;  // in order
  std::vector<Discovery> discoveries;
};

}  // namespace markproof
