// Text as the words by which edits are compared.
#pragma once

#include <string_view>

#include "base/text.hpp"

namespace markproof::confluence {

// The first word of a text that is not empty: a run of letters and digits, or else one character. Scripts from
// U+3000 on need not put spaces between words, so there each character is one.
inline std::string_view first_word(std::string_view text) {
  const auto joins = [](char c) {
    return is_alnum(c) || (static_cast<unsigned char>(c) >= 0xC3 && static_cast<unsigned char>(c) < 0xE2);
  };
  std::size_t end = 1;
  while (end < text.size() && (is_continuation(text[end]) || (joins(text[0]) && joins(text[end])))) ++end;
  return text.substr(0, end);
}

template <typename Visitor>
void for_each_word(std::string_view text, const Visitor& visitor) {
  while (!text.empty()) {
    const std::string_view word = first_word(text);
    visitor(word);
    text.remove_prefix(word.size());
  }
}

}  // namespace markproof::confluence
