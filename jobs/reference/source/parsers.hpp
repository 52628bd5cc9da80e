// The two parsers, as they come, set to a dialect.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "codec/stock/stock_parser.hpp"
#include "jobs/dialect/dialect.hpp"

namespace markproof::reference {

// Where no standard rules, two ways of reading are common. GitHub takes `$5 or $6` for text, and remark for math.
// docs/meaning.md lists all that they differ in.
enum class School : std::uint8_t { GitHub, Remark };

// With footnotes, the text must not be stock::is_unsafe.
stock::Tree parse_by_cmark(std::string_view text, Dialect dialect);
// For the blocks alone, which keep their lines. A footnote is an item here, so that it stays where it is.
stock::Tree parse_blocks(std::string_view text, Dialect dialect);
std::vector<cmark_node*> nodes_under(cmark_node* root);

unsigned md4c_flags(Dialect dialect);
// md4c 0.4 takes a block at byte 4 of its input for an empty list item. These lines go before any text that it reads.
inline constexpr std::string_view kMd4cLeadIn = "\n\n\n\n\n";

}  // namespace markproof::reference
