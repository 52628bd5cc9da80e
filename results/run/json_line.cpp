#include "results/run/json_line.hpp"

#include <algorithm>

namespace markproof {

namespace {

// The library has no other way to choose the spacing. No string holds a raw newline.
std::string folded(const OrderedJson& value, std::size_t depth) {
  const std::string lines = value.dump(2, ' ', false, OrderedJson::error_handler_t::replace);
  std::string text;
  bool was_deep = false;
  for (std::size_t at = 0, end = 0; at < lines.size(); at = end + 1) {
    end = std::min(lines.find('\n', at), lines.size());
    const std::size_t indent = lines.find_first_not_of(' ', at) - at;
    const bool deep = indent > 2 * depth;
    if (deep || was_deep) {
      at += indent;
      if (text.ends_with(',')) text += ' ';
    } else if (at > 0) {
      text += '\n';
    }
    text.append(lines, at, end - at);
    was_deep = deep;
  }
  return printable(text);
}

}  // namespace

std::string json_line(const OrderedJson& value) { return folded(value, 0); }
std::string json_lines(const OrderedJson& value, std::size_t depth) { return folded(value, depth) + '\n'; }

}  // namespace markproof
