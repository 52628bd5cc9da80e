// Splitting text into lines.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "codec/markdown/syntax/char_set.hpp"

namespace markproof::markdown {

// A line of a source, which may end with LF, CRLF or CR.
struct Line {
  std::string_view text;  // without its ending
  std::size_t next = 0;   // where the next line starts
  bool complete = false;  // more input could not change it or `next`
};

// The first LF or CR from `at` on, or the size of the source.
inline std::size_t find_line_ending(std::string_view source, std::size_t at) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  constexpr std::size_t kWord = sizeof kOnes;
  // Eight bytes at a time. The last word ends with the source, and drops the bytes that are behind `at`.
  for (; source.size() >= kWord && at < source.size(); at += kWord) {
    const std::size_t from = std::min(at, source.size() - kWord);
    std::uint64_t word = 0;
    std::memcpy(&word, source.data() + from, kWord);
    word >>= 8 * (at - from);
    // The lowest bit that is set marks the first byte that equals `c`.
    const auto matches = [&](std::uint64_t c) { return ((word ^ c * kOnes) - kOnes) & ~word & 0x80 * kOnes; };
    if (const std::uint64_t found = matches('\n') | matches('\r')) return at + std::countr_zero(found) / 8;
  }
  while (at < source.size() && source[at] != '\n' && source[at] != '\r') ++at;
  return std::min(at, source.size());
}

inline Line line_at(std::string_view source, std::size_t start) {
  const std::size_t end = find_line_ending(source, start);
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
