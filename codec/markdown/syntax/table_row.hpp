// The rows of GFM tables. cmark-gfm's own extension drops surplus cells and is quadratic on several inputs.
#pragma once

#include <string_view>

#include "base/text.hpp"
#include "codec/markdown/syntax/char_set.hpp"

namespace markproof::markdown {

// Calls `visit` on the trimmed text of each cell, pipes still escaped.
template <typename Visitor>
void for_each_cell(std::string_view row, const Visitor& visit) {
  const std::string_view trimmed = without_trailing(row, " \t\v\f\n");
  row = trimmed.ends_with('|') && !trimmed.ends_with("\\|") ? trimmed : without_trailing(row, " \t\n");
  std::size_t start = row.starts_with('|') ? 1 : 0;
  for (std::size_t at = start; start < row.size(); ++at) {
    if (at < row.size() && (row[at] != '|' || row[at - 1] == '\\')) continue;
    visit(without_trailing(without_leading(row.substr(start, at - start), " \t\v\f"), " \t"));
    start = at + 1;
  }
}

inline std::size_t count_cells(std::string_view row) {
  std::size_t count = 0;
  for_each_cell(row, [&](std::string_view) { ++count; });
  return count;
}

// The number of columns if this is a row such as `| :-- | --- |`, otherwise 0.
inline std::size_t delimiter_row_columns(std::string_view row) {
  std::size_t columns = 0;
  bool valid = true;
  for_each_cell(row, [&](std::string_view cell) {
    cell = trim(cell);
    if (cell.starts_with(':')) cell.remove_prefix(1);
    if (cell.ends_with(':')) cell.remove_suffix(1);
    valid = valid && !cell.empty() && cell.find_first_not_of('-') == std::string_view::npos;
    ++columns;
  });
  return valid ? columns : 0;
}

}  // namespace markproof::markdown
