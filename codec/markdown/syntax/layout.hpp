// The form that each block is written in, and what has to stand between two of them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codec/document/node.hpp"

namespace markproof::markdown {

enum class Form : std::uint8_t {
  Lines,     // a paragraph, or a heading with an underline
  HtmlLine,  // see spell_as_html_line
  TagLines,  // an element, or one raw tag that could be an element's
  Native,    // the one spelling of its kind
  Carrier,   // it has no spelling where it is
};

// Where a block stands. The last block of a container or element is not `last`: a closing line follows it.
struct Position {
  bool first_in_document = false;
  bool last = false;
  bool after_task_box = false;
  bool after_definition = false;
  bool in_item = false;
};
bool follows_definition(std::span<const Node> blocks, std::size_t index);
Form form_of(const Node& block, Position position);

// A fence that no line of the code or math block would close; empty if the block cannot be fenced.
std::string fence_for(const Node& block);

enum class Joint : std::uint8_t {
  Newline,
  CloseQuote,  // an empty line inside the quote that the first block ends with
  BlankLine,
};
// The least that keeps two blocks apart.
Joint joint_between(const Node& first, Form first_form, const Node& second, Form second_form);

// Whether a list is loose, given whether its source had blank lines or its author wants them. It must be if an item's
// blocks need one; and it cannot be if it has no paragraph to show it, or no place to put one.
bool is_loose(const Node& list, bool spaced);

// What some of a list's items add to that question, so that a stream need not look at finished items again.
struct Looseness {
  bool spaced = false;
  bool needs_blank_line = false;
  bool has_room = false;  // for a blank line
  bool has_paragraph = false;

  static Looseness of(std::span<const Node> items, bool spaced, bool more_follow);
  Looseness& operator|=(const Looseness& other);
  [[nodiscard]] bool is_loose() const { return has_paragraph && (spaced ? has_room : needs_blank_line); }
};

// A paragraph may start with a tag that would open an HTML block, if no blank line parts it from a definition above.
bool starts_with_tag(const Node& block);

// Most parsers take a task's box for text, which a list cannot interrupt unless it starts with 1 and has content. Such
// a list gets this line above it, and the reader drops it.
inline constexpr std::string_view kTaskShield = "<!-- -->";
bool needs_task_shield(const Node& item);

// Whether an item's first block is written on the line after its marker.
bool starts_below_marker(const Node& item);

}  // namespace markproof::markdown
