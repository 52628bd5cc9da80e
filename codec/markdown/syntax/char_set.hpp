// Searches for any of a few characters. std::string_view's own call memchr once for each character of the text.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/text.hpp"

namespace markproof::markdown {

class CharSet {
 public:
  consteval CharSet(const char* members) {
    for (; *members != '\0'; ++members) words_.at(*members >> 6) |= std::uint64_t{1} << (*members & 63);
  }
  [[nodiscard]] constexpr bool has(char c) const {
    return (c & 0x80) == 0 && (((c & 0x40) != 0 ? words_[1] : words_[0]) >> (c & 63) & 1) != 0;
  }

 private:
  std::array<std::uint64_t, 2> words_{};
};

// What cmark-gfm trims from the ends of a label, an info string or a leaf.
inline constexpr CharSet kTrimmed = " \t\n\r";

// The longest start of the text that has only, or none of, the set's characters.
inline std::string_view span_of(std::string_view text, CharSet set) {
  std::size_t end = 0;
  while (end < text.size() && set.has(text[end])) ++end;
  return {text.begin(), text.begin() + end};
}
inline std::string_view span_until(std::string_view text, CharSet set) {
  std::size_t end = 0;
  while (end < text.size() && !set.has(text[end])) ++end;
  return {text.begin(), text.begin() + end};
}

inline bool has_any(std::string_view text, CharSet set) { return span_until(text, set).size() < text.size(); }

inline std::string_view without_leading(std::string_view text, CharSet set) {
  text.remove_prefix(span_of(text, set).size());
  return text;
}
inline std::string_view without_trailing(std::string_view text, CharSet set) {
  while (!text.empty() && set.has(text.back())) text.remove_suffix(1);
  return text;
}

inline bool is_ascii(std::string_view text) {
  std::uint64_t seen = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    seen |= word;
  }
  for (const char c : text) seen |= static_cast<unsigned char>(c);
  return (seen & 0x8080808080808080) == 0;
}

inline std::string_view last_character(std::string_view text) {
  std::size_t start = text.empty() ? 0 : text.size() - 1;
  while (start > 0 && is_continuation(text[start])) --start;
  return text.substr(start);
}

}  // namespace markproof::markdown
