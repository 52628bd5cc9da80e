#include <cmark-gfm-core-extensions.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "jobs/reference/source/corrections.hpp"
#include "jobs/reference/source/layout.hpp"
#include "jobs/reference/source/parsers.hpp"

namespace markproof::reference {

namespace {

// Where the row on a line starts. A line that continues a paragraph has no item's marker.
std::size_t row_start(std::string_view text, const SourceLine& line) {
  return std::min(text.find_first_not_of(" \t>", line.begin), line.end);
}

// The row below a header, with three dashes in each cell; or "" if it is no such row of that many cells.
std::string widened_delimiters(std::string_view row, std::size_t columns) {
  if (row.find_first_not_of("|:- \t") != std::string_view::npos) return "";
  std::string widened = "|";
  for (const auto part : row | std::views::split('|')) {
    const std::string_view cell = trim({part.begin(), part.end()});
    if (cell.empty()) continue;
    if (!cell.contains('-') || columns-- == 0) return "";
    widened += concat({cell.starts_with(':') ? ":" : "", "---", cell.ends_with(':') ? ":|" : "|"});
  }
  return columns == 0 ? widened : "";
}

}  // namespace

void set_tables_apart(StandIns& source, Dialect dialect, School school) {
  const bool as_on_github = school == School::GitHub;
  const std::string_view text = source.text();
  if (!dialect.has(Feature::Tables) || !text.contains('-') || !(text.contains('|') || text.contains(':'))) return;
  const stock::Tree tree = parse_blocks(text, as_on_github ? dialect : dialect.without({Feature::Tasks}));
  const std::vector<SourceLine> lines = source_lines(text);
  for (cmark_node* table : nodes_under(tree.get())) {
    if (stock::type_name(table) != "table") continue;
    // A table starts where the paragraph did from which it took its header. Lines count from 1 there.
    const auto second = static_cast<std::size_t>(std::max(cmark_node_get_start_line(table), 1));
    for (std::size_t n = second; n < lines.size(); ++n) {
      const std::size_t start = row_start(text, lines[n]);
      const std::string row =
          widened_delimiters(text.substr(start, lines[n].end - start), cmark_gfm_extensions_get_table_columns(table));
      if (row.empty()) continue;
      source.replace(start, lines[n].end, row);
      const std::string_view first_line = lines[second - 1].content_in(text);
      const bool under_definition = first_line.starts_with('[') && first_line.contains("]:");
      if (n > second && !(as_on_github && under_definition)) {
        const std::string_view indent = text.substr(lines[n].begin, start - lines[n].begin);
        source.replace(lines[n - 1].begin, row_start(text, lines[n - 1]),
                       concat({indent, source.empty_block(), "\n", indent}));
      }
      break;
    }
  }
}

}  // namespace markproof::reference
