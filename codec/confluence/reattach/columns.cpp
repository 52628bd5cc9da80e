#include "codec/confluence/reattach/columns.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <unordered_set>

#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/vocabulary.hpp"

namespace markproof::confluence {

namespace {

using Keys = std::vector<std::uint64_t>;

struct Grid {
  std::vector<std::pair<std::size_t, std::size_t>> cells;  // each with its first column
  Keys headers;                                            // for each column; 0 where it has none
  Keys contents;                                           // of the column's other cells, in any order
  bool is_ragged = false;                                  // some row is narrower than the table
};

std::size_t span_of(const Node& cell, std::string_view attribute) {
  constexpr std::size_t kWidest = 1000;  // as in HTML
  const std::string_view text = cell.attributes.get(attribute);
  std::size_t span = 1;
  std::from_chars(text.begin(), text.end(), span);
  return std::clamp<std::size_t>(span, 1, kWidest);
}

Grid grid_of(const Outline& outline, std::size_t table) {
  Grid grid;
  Indexes free_from;  // for each column, the first row that no cell above reaches into
  Indexes widths;
  bool is_header = true;  // the rows at the top that end with a header cell
  std::size_t number = 0;
  for (const std::size_t row : children_of(outline, table)) {
    if (!is_element(*outline[row].node, "tr")) continue;
    const std::vector<Node>& cells = outline[row].node->children;
    is_header = is_header && !cells.empty() && is_element(cells.back(), "th");
    std::size_t column = 0;
    for (const std::size_t cell : children_of(outline, row)) {
      while (column < free_from.size() && free_from[column] > number) ++column;
      grid.cells.emplace_back(cell, column);
      const std::size_t width = span_of(*outline[cell].node, "colspan");
      free_from.resize(std::max(free_from.size(), column + width));
      grid.headers.resize(free_from.size());
      grid.contents.resize(free_from.size());
      for (std::size_t offset = 0; offset < width; ++offset, ++column) {
        (is_header ? grid.headers : grid.contents)[column] += mix(digest_of_cell(outline, cell), offset);
        free_from[column] = number + span_of(*outline[cell].node, "rowspan");
      }
    }
    widths.push_back(std::ranges::count_if(free_from, [&](std::size_t first_free) { return first_free > number; }));
    ++number;
  }
  grid.is_ragged = std::ranges::count(widths, free_from.size()) != std::ssize(widths);
  return grid;
}

// Pairs the columns that are left and have the same key: those that share it with no other or, with `repeated`, all in
// their order.
void pair_columns(const Keys& before, const Keys& after, bool repeated, Indexes& partners) {
  std::vector<bool> taken(before.size());
  std::unordered_map<std::uint64_t, std::pair<Indexes, Indexes>> holders;
  for (std::size_t at = 0; at < after.size(); ++at) {
    if (partners[at] == kUnpaired) holders[after[at]].second.push_back(at);
    if (partners[at] != kUnpaired) taken[partners[at]] = true;
  }
  for (std::size_t at = 0; at < before.size(); ++at) {
    if (!taken[at]) holders[before[at]].first.push_back(at);
  }
  for (const auto& [key, columns] : holders) {
    const auto& [old, fresh] = columns;
    if (key == 0 || (!repeated && (old.size() > 1 || fresh.size() > 1))) continue;
    for (std::size_t at = 0; at < std::min(old.size(), fresh.size()); ++at) partners[fresh[at]] = old[at];
  }
}

// A run of columns that are left takes the places of those left after the same neighbour, if they are as many.
void pair_columns_by_place(std::size_t old_width, Indexes& partners) {
  std::vector<bool> taken(old_width);
  for (const std::size_t partner : partners) {
    if (partner != kUnpaired) taken[partner] = true;
  }
  for (auto begin = partners.begin(); begin != partners.end();) {
    const auto end = std::find_if(begin, partners.end(), [](std::size_t partner) { return partner != kUnpaired; });
    const std::size_t first = begin == partners.begin() ? 0 : *(begin - 1) + 1;
    const auto old_begin = taken.begin() + std::ptrdiff_t(first);
    if (begin != end && std::find(old_begin, taken.end(), true) - old_begin == end - begin)
      std::iota(begin, end, first);
    begin = end == partners.end() ? end : end + 1;
  }
}

// Whether no column has moved, since all headers are where they were; or since all else is, and the headers that
// have changed stand over different things.
bool has_stayed(const Grid& before, const Grid& after) {
  if (before.headers == after.headers && std::ranges::count(before.headers, 0) == 0) return true;
  if (before.contents != after.contents) return false;
  std::unordered_set<std::uint64_t> under_changed;
  for (std::size_t column = 0; column < before.headers.size(); ++column) {
    if (before.headers[column] != after.headers[column] && !under_changed.insert(before.contents[column]).second)
      return false;
  }
  return true;
}

}  // namespace

std::uint64_t digest_of_cell(const Outline& outline, std::size_t cell) {
  std::uint64_t digest = 0;
  for (std::size_t at = cell + 1; at < outline[cell].end; at = outline[at].end)
    digest = mix(digest, outline[at].digest);
  return digest;
}

bool number_columns(const Outline& edited, std::size_t fresh, const Outline& base, std::size_t former,
                    ColumnNumbers& fresh_numbers, ColumnNumbers& former_numbers) {
  const Grid after = grid_of(edited, fresh);
  const Grid before = grid_of(base, former);
  if (before.is_ragged || after.is_ragged || has_stayed(before, after)) return false;
  Indexes partners(after.headers.size(), kUnpaired);
  for (const bool repeated : {false, true}) {
    pair_columns(before.headers, after.headers, repeated, partners);
    pair_columns(before.contents, after.contents, repeated, partners);
    pair_columns_by_place(before.headers.size(), partners);
  }
  std::size_t stayed = 0;
  for (std::size_t column = 0; column < partners.size(); ++column) stayed += partners[column] == column ? 1 : 0;
  const std::size_t known = partners.size() - std::ranges::count(partners, kUnpaired);
  if (known == 0 || (stayed == known && partners.size() == before.headers.size())) return false;
  for (const auto& [cell, column] : after.cells) fresh_numbers[cell] = partners[column];
  for (const auto& [cell, column] : before.cells) former_numbers[cell] = column;
  return true;
}

}  // namespace markproof::confluence
