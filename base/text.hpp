// Small functions on UTF-8 text.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace markproof {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_alpha(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_alnum(char c) { return is_alpha(c) || is_digit(c); }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
// Whether the byte continues a multibyte character.
constexpr bool is_continuation(char c) { return (c & 0xC0) == 0x80; }

// Both count from 1; the column counts characters.
struct Place {
  std::size_t line = 1;
  std::size_t column = 1;
};
Place place_of(std::string_view text, std::size_t offset);

// Fails with the line and column of the first byte that is not UTF-8.
Result<> check_utf8(std::string_view text);

void append_utf8(std::string& out, char32_t code_point);
std::string concat(std::initializer_list<std::string_view> parts);
std::string ascii_lower(std::string_view text);
std::string_view trim(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// The text as a JSON string. Control characters are escaped, so it is also safe on a terminal.
std::string json_quote(std::string_view text);
void append_json_quoted(std::string& out, std::string_view text);

// The text with control characters other than newline and tab made visible, for a terminal.
std::string printable(std::string_view text);

// The text with &, <, > and " as entities, for HTML and XML content and double-quoted attributes.
std::string escape_markup(std::string_view text);

// XXH3, the same on every machine. Chain calls through `seed`.
std::uint64_t hash_text(std::string_view text, std::uint64_t seed = 0);

}  // namespace markproof
