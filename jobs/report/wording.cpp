#include "jobs/report/wording.hpp"

#include <algorithm>

#include "codec/support/text.hpp"

namespace markproof {

std::uint64_t count_in(const Tally& tally, std::string_view name) {
  const auto found = tally.find(name);
  return found == tally.end() ? 0 : found->second;
}

std::string with_commas(std::uint64_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  const std::string_view plural = noun.ends_with('s') ? "es" : "s";
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : plural);
}

std::string shell_word(std::string_view text) {
  const auto plain = [](char c) { return is_alnum(c) || std::string_view("-_./=:,+@").contains(c); };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return "'" + replace_all(text, "'", "'\\''") + "'";
}

}  // namespace markproof
