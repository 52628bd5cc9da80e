// What a corpus must have a fixture for, and what one fixture shows of that.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jobs/corpus/examination.hpp"

namespace markproof::corpus {

// Each is a group, a dot and a name: "kinds.heading", "fallbacks.raw-block", "markdown.setext-heading".
const std::vector<std::string>& coverage_items();

// The tally counts the fixtures that show an item under this prefix.
inline constexpr std::string_view kCoveragePrefix = "coverage.";

// The fixture must have been read.
void count_coverage(CaseKind part, std::string_view source, const Examined& fixture, Tally& tally);

// Content that is kept, but as raw XML or HTML.
struct FallbackEvent {
  std::string_view path;
  std::uint32_t line = 0;
  std::string message;
};
std::vector<FallbackEvent> fallbacks_in(CaseKind part, const Examined& fixture);

}  // namespace markproof::corpus
