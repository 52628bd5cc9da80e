#include "base/wording.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

#include "base/text.hpp"

namespace markproof {

std::string with_commas(std::uint64_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  const std::string_view plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : plural);
}

std::string spelled_out(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    utf8proc_int32_t code_point = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &code_point);
    const auto category = utf8proc_category(code_point);
    if (length <= 0) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else if (length > 1 && (category == UTF8PROC_CATEGORY_CN || category >= UTF8PROC_CATEGORY_ZS)) {
      out += code_point > 0xFFFF ? fmt::format("\\u{{{:x}}}", code_point) : fmt::format("\\u{:04x}", code_point);
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  }
  return printable(out);
}

std::string shell_word(std::string_view text) {
  const auto plain = [](char c) { return is_alnum(c) || std::string_view("-_./=:,+@").contains(c); };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

}  // namespace markproof
