#include "base/text.hpp"

#include <simdjson.h>
#include <utf8proc.h>
#include <xxhash.h>

#include <algorithm>
#include <array>

namespace markproof {

namespace {

// The length of the C0, DEL or C1 control character at `at`, or 0.
std::size_t control_length(std::string_view text, std::size_t at) {
  const auto byte = static_cast<unsigned char>(text[at]);
  if (byte < 0x20 || byte == 0x7F) return 1;
  return byte == 0xC2 && at + 1 < text.size() && (text[at + 1] & 0xE0) == 0x80 ? 2 : 0;
}

// For each byte, the letter of its JSON escape; 'u' if it may start a control character that has none; otherwise 0.
constexpr auto kEscapeLetters = [] {
  std::array<char, 256> letters{};
  for (std::size_t byte = 0; byte < 0x20; ++byte) letters[byte] = 'u';
  letters[0x7F] = letters[0xC2] = 'u';
  constexpr std::string_view kNamed = "\"\\\b\f\n\r\t";
  for (std::size_t at = 0; at < kNamed.size(); ++at) letters[static_cast<unsigned char>(kNamed[at])] = "\"\\bfnrt"[at];
  return letters;
}();

// Appends the text with its control characters, and with `quoted` also " and \, as JSON escapes.
void append_escaped(std::string& out, std::string_view text, bool quoted) {
  std::size_t done = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = kEscapeLetters[static_cast<unsigned char>(text[at])];
    if (letter == 0) continue;
    const std::size_t length = letter == 'u' ? control_length(text, at) : 1;
    if (length == 0 || (!quoted && (letter == '"' || letter == '\\' || letter == 'n' || letter == 't'))) continue;
    out.append(text.data() + done, at - done);
    at += length - 1;
    done = at + 1;
    out += '\\';
    out += letter;
    if (letter == 'u') out += fmt::format("{:04x}", static_cast<unsigned char>(text[at]));
  }
  out.append(text, done);
}

}  // namespace

Place place_of(std::string_view text, std::size_t offset) {
  Place place;
  for (std::size_t at = 0; at < std::min(offset, text.size()); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n")) {
      place = {place.line + 1, 1};
    } else if (!is_continuation(text[at])) {
      ++place.column;
    }
  }
  return place;
}

Result<> check_utf8(std::string_view text) {
  if (simdjson::validate_utf8(text.data(), text.size())) return {};
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  std::size_t at = 0;
  for (utf8proc_int32_t code_point = 0;;) {
    const auto length = utf8proc_iterate(bytes + at, static_cast<utf8proc_ssize_t>(text.size() - at), &code_point);
    if (length <= 0) break;
    at += static_cast<std::size_t>(length);
  }
  const Place place = place_of(text, at);
  return fail("line {}, column {}: invalid UTF-8 (byte 0x{:02X}); save the file as UTF-8", place.line, place.column,
              bytes[at]);
}

void append_utf8(std::string& out, char32_t code_point) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  out.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(static_cast<int>(code_point), bytes.data()));
}

std::string concat(std::initializer_list<std::string_view> parts) {
  std::size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  std::string whole;
  whole.reserve(size);
  for (const std::string_view part : parts) whole += part;
  return whole;
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = is_alpha(c) ? static_cast<char>(c | 0x20) : c;
  return lower;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos; text.remove_prefix(at + from.size())) {
    out.append(text, 0, at).append(to);
  }
  out.append(text);
  return out;
}

void append_json_quoted(std::string& out, std::string_view text) {
  out += '"';
  append_escaped(out, text, true);
  out += '"';
}

std::string json_quote(std::string_view text) {
  std::string out;
  append_json_quoted(out, text);
  return out;
}

std::string printable(std::string_view text) {
  std::string out;
  append_escaped(out, text, false);
  return out;
}

std::string escape_markup(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (const char c : text) {
    switch (c) {
      case '&': out += "&amp;"; break;
      case '<': out += "&lt;"; break;
      case '>': out += "&gt;"; break;
      case '"': out += "&quot;"; break;
      default: out += c;
    }
  }
  return out;
}

std::uint64_t hash_text(std::string_view text, std::uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

}  // namespace markproof
