// The syntax that the dialect adds to GFM: math, emoji, macros and the lines of `:::` containers.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "codec/document/node.hpp"

namespace markproof::markdown {

// The length of the inline math, emoji or macro that the text starts with, or 0. `before` is the character before it.
std::size_t atom_length(std::string_view text, char before);
// The node for text that atom_length measured.
Node read_atom(std::string_view text);
// The spelling of a Math, Emoji or Macro node, if it has one.
std::optional<std::string> spell_atom(const Node& node);

// A Container without children, from a trimmed line such as `:::name {key="value"}`.
std::optional<Node> read_container_opener(std::string_view line);
bool is_container_closer(std::string_view line);
bool is_spellable_container(const Node& container);
// What follows the colons on the opening line.
std::string spell_container_head(const Node& container);

// Takes the spaces and tabs off the start of each line but the first, as a paragraph does.
std::string unindent(std::string_view text);

}  // namespace markproof::markdown
