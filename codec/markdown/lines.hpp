// Splitting text into lines.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "codec/markdown/char_set.hpp"

namespace markproof::markdown {

// A line of a source, which may end with LF, CRLF or CR.
struct Line {
  std::string_view text;  // without its ending
  std::size_t next = 0;   // where the next line starts
  bool complete = false;  // more input could not change it or `next`
};

inline Line line_at(std::string_view source, std::size_t start) {
  std::size_t end = start;
  // Eight bytes at a time, while none of them is below 14 and so none can be a line ending.
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  for (std::uint64_t word = 0; end + sizeof word <= source.size(); end += sizeof word) {
    std::memcpy(&word, source.data() + end, sizeof word);
    if (((word - 14 * kOnes) & ~word & 0x80 * kOnes) != 0) break;
  }
  while (end < source.size() && source[end] != '\n' && source[end] != '\r') ++end;
  const std::string_view text(source.data() + start, end - start);
  if (end == source.size()) return {text, end, false};
  if (source[end] == '\n') return {text, end + 1, true};
  if (end + 1 == source.size()) return {text, end + 1, false};
  return {text, end + (source[end + 1] == '\n' ? 2 : 1), true};
}

// Calls `visit` on each part of the text between newlines; empty text is one empty line.
template <typename Visitor>
void for_each_line(std::string_view text, const Visitor& visit) {
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find('\n');
    visit(text.substr(0, end));
  }
}

inline bool is_blank(std::string_view line) { return without_leading(line, " \t").empty(); }

}  // namespace markproof::markdown
