// What a corpus must have a fixture for, and what one fixture shows of that. Both are in terms of markproof's own
// document model, whichever codec is being checked.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/confluence/confluence.hpp"
#include "jobs/workload.hpp"

namespace markproof::corpus {

// Each is a group, a dot and a name: "kinds.heading", "fallbacks.raw-block", "markdown.setext-heading".
const std::vector<std::string>& coverage_items();

// The tally counts the fixtures that show an item under this prefix.
inline constexpr std::string_view kCoveragePrefix = "coverage.";

// Content that is kept, but as raw XML or HTML.
struct Fallback {
  std::string_view path;
  std::uint32_t line = 0;
  std::string message;
};

struct Inventory {
  // Absent if markproof cannot read the fixture. Markdown's lowerings are found only if they are asked for.
  static std::optional<Inventory> of(CaseKind kind, std::string_view source, bool with_lowerings);

  Node document;
  confluence::Events events;
  std::vector<Fallback> fallbacks;
};

void count_coverage(CaseKind kind, std::string_view source, const Inventory& fixture, Tally& tally);

}  // namespace markproof::corpus
