// Builds a view from text and elements in document order, treating whitespace as a browser does.
#pragma once

#include <string>
#include <string_view>

#include "jobs/reference/view.hpp"

namespace markproof::reference {

class ViewBuilder {
 public:
  // `tag` holds the attributes too.
  void open(std::string tag);
  void close(std::string_view name);
  void leaf(std::string tag);
  void comment(std::string_view text);
  void text(std::string_view characters);
  // Whitespace next to it is dropped.
  void line_edge();

  // `mark` is a position in kMarkTags.
  void change_mark(std::size_t mark, int by) { depths_[mark] += by; }
  // Between these, text is taken line by line, as it is.
  void begin_verbatim() { ++verbatim_; }
  void end_verbatim();

  // Makes a task of the item that has just begun. False if anything in the item came before its box.
  bool make_task(bool done);
  // Takes back the last element, if it held nothing.
  void drop_if_empty();

  View take() && { return std::move(view_); }

 private:
  [[nodiscard]] Marks marks() const;
  void begin_visible();
  void end_line();

  View view_;
  std::array<int, kMarkTags.size()> depths_{};
  int verbatim_ = 0;
  std::string line_;
  bool space_ = false;  // whitespace waits for something visible
  bool at_edge_ = true;
};

// Whether the first character is whitespace, in ASCII or beyond it.
bool starts_with_blank(std::string_view text);

// The words of a text, with one space between them.
std::string collapsed(std::string_view text);

}  // namespace markproof::reference
