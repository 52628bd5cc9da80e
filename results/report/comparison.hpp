// An example as people read it: lines of Markdown, and what a reader sees before and after.
#pragma once

#include <string>
#include <vector>

#include "jobs/job.hpp"
#include "results/triage/evidence.hpp"

namespace markproof {

// A line of one of two texts, or of both. In a line that has a counterpart, `middle` is the part that differs.
struct DiffLine {
  enum class Side : std::uint8_t { Both, Before, After };
  Side side = Side::Both;
  std::string start;
  std::string middle;
  std::string end;
};
std::vector<DiffLine> diff_lines(std::string_view before, std::string_view after);

std::vector<std::string_view> lines_in(std::string_view text);

// The example's source as Markdown, or as the page that it is.
std::string source_text(const Example& example);
// What the codec saved it as, if its rule judges that.
std::optional<std::string> saved_text(const Example& example);

// What a reader sees, as HTML with a line for each block: of the source and the saved text, or else of the two sides of
// the failure if those are HTML. Empty if there is no such thing, or no difference in it.
std::vector<DiffLine> reader_diff(const Example& example, const Job& job);

}  // namespace markproof
