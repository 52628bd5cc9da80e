// Which column of a table is which, after an edit has added, removed or moved some.
#pragma once

#include <unordered_map>

#include "codec/confluence/reattach/outline.hpp"

namespace markproof::confluence {

// For the cells of one outline, the number that their column has in the base; kUnpaired for a new column.
using ColumnNumbers = std::unordered_map<std::size_t, std::size_t>;

// What a cell holds, whatever its tag and alignment.
std::uint64_t digest_of_cell(const Outline& outline, std::size_t cell);

// If the columns of two paired tables differ, adds the numbers of all their cells and gives true. A column is known by
// its header, failing that by its content, and failing that by its place.
bool number_columns(const Outline& edited, std::size_t fresh, const Outline& base, std::size_t former,
                    ColumnNumbers& fresh_numbers, ColumnNumbers& former_numbers);

}  // namespace markproof::confluence
