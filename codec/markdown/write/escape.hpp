// Writing text so that it reads back as text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace markproof::markdown {

// The kinds of leaf, by what may be written in them.
enum class Leaf : std::uint8_t {
  Lines,    // a paragraph or an underlined heading: newlines are allowed, and a line's start can open a block
  Heading,  // after `#`
  Cell,
};

// What surrounds a run of text, beyond what has been written already.
struct Surroundings {
  Leaf leaf = Leaf::Lines;
  char next = '\0';  // the first character after the run; NUL at the end of the leaf
  bool in_link = false;
  bool in_brackets = false;       // of a link or an image
  bool after_reference = false;   // it directly follows `[label]`
  bool after_definition = false;  // the leaf starts on the line below one, where a title could be
  bool after_task_box = false;    // the leaf's first line cannot open a block
  bool in_open_task = false;      // and the box is empty
  bool starts_alert = false;      // the leaf's first line is one such as `[!NOTE]`, which GitHub shows as a callout
  bool several_dollars = false;   // in the whole leaf
  bool several_tildes = false;
  bool bare_email = false;  // the run is an address that is meant to become a link
};

// The bytes of the first character if it is outside ASCII and some reader takes it for whitespace; otherwise 0.
std::size_t wide_space_length(std::string_view text);

// `out` holds the leaf so far.
void append_escaped_text(std::string& out, std::string_view text, const Surroundings& around);

// A link's destination and, after a space, its title if it has one.
void append_target(std::string& out, std::string_view url, std::string_view title);
void append_info_string(std::string& out, std::string_view info);

}  // namespace markproof::markdown
