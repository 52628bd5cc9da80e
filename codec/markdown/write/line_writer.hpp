// Output lines under the markers and indents of the quotes, items and footnotes that enclose them.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "codec/markdown/syntax/lines.hpp"

namespace markproof::markdown {

class LineWriter {
 public:
  // Runs `body` with `marker` before its first line and `indent` before the others. If it writes none, the marker
  // stands alone. `indent_blank_lines` keeps the indent on empty lines too.
  template <typename Body>
  void nest(std::string_view marker, std::string_view indent, bool indent_blank_lines, const Body& body) {
    start_line();
    out_ += marker;
    in_line_ = true;
    const std::size_t outer = prefix_.size();
    const std::size_t outer_kept = kept_;
    prefix_ += indent;
    if (indent_blank_lines) kept_ = prefix_.size();
    body();
    if (in_line_) blank_line();
    prefix_.resize(outer);
    kept_ = outer_kept;
  }

  void line(std::string_view text) {
    if (text.empty()) return blank_line();
    start_line();
    out_.append(text) += '\n';
    in_line_ = false;
  }

  void lines(std::string_view text) {
    if (prefix_.empty()) return line(text);
    for_each_line(text, [&](std::string_view each) { line(each); });
  }

  void blank_line() {
    if (!in_line_) {
      out_.append(prefix_, 0, std::max(kept_, prefix_.find_last_not_of(' ') + 1));
    } else if (!out_.ends_with("] ")) {  // a task box needs its space
      out_.resize(out_.find_last_not_of(' ') + 1);
    }
    out_ += '\n';
    in_line_ = false;
  }

  [[nodiscard]] bool in_quote() const { return prefix_.contains('>'); }
  [[nodiscard]] bool is_nested() const { return !prefix_.empty(); }
  std::string take() { return std::move(out_); }

 private:
  void start_line() {
    if (!in_line_) out_ += prefix_;
  }

  std::string out_;
  std::string prefix_;
  std::size_t kept_ = 0;  // how much of the prefix even an empty line has
  bool in_line_ = false;  // a marker is waiting for its first line
};

}  // namespace markproof::markdown
