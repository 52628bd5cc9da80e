// Where in a source its lines' contents start, and which bytes are prose: not code, raw HTML or a link's address.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jobs/dialect/dialect.hpp"

namespace markproof::reference {

struct SourceLine {
  std::size_t begin = 0;
  std::size_t content = 0;  // after the indent, and whatever looks like the marker of a quote, item or footnote
  std::size_t end = 0;      // before the newline and any blanks
  std::size_t footnote = std::string_view::npos;  // where such a footnote's marker is
  bool after_item_marker = false;                 // the last of those markers is an item's

  [[nodiscard]] std::string_view content_in(std::string_view text) const { return text.substr(content, end - content); }
};
// The text's newlines must be LF.
std::vector<SourceLine> source_lines(std::string_view text);

// Whether an odd number of backslashes comes before the byte.
bool is_escaped(std::string_view text, std::size_t at);

// Whether the text starts with a task's box, and whitespace after it.
bool starts_with_box(std::string_view text);

// The length of the `[^label]` that the text starts with, or 0.
std::size_t footnote_label_length(std::string_view text);

struct Prose {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t leaf = 0;  // the same for all prose of one paragraph, heading or cell
};

// md4c finds the prose, since it hands out text as pointers into the source.
class Layout {
 public:
  Layout(const std::string& text, Dialect dialect);

  [[nodiscard]] const std::vector<Prose>& prose() const { return prose_; }
  // Null if the byte is no prose.
  [[nodiscard]] const Prose* prose_at(std::size_t at) const;
  // Those inside code spans.
  [[nodiscard]] const std::vector<std::size_t>& newlines_after_blanks_in_code() const { return code_newlines_; }

 private:
  class Finder;
  std::vector<Prose> prose_;  // in order
  std::vector<std::size_t> code_newlines_;
};

}  // namespace markproof::reference
