#include "base/edit_distance.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "base/align.hpp"
#include "base/text.hpp"

namespace markproof {

namespace {

// Each character as a number: its bytes.
std::u32string characters_of(std::string_view text) {
  std::u32string characters;
  characters.reserve(text.size());
  for (const char c : text) {
    if (characters.empty() || !is_continuation(c)) characters += U'\0';
    characters.back() = (characters.back() << 8U) | static_cast<unsigned char>(c);
  }
  return characters;
}

// Ukkonen's algorithm. It gives up past a distance of `most`.
std::optional<std::size_t> exact_distance(std::u32string_view a, std::u32string_view b, std::size_t most) {
  while (!a.empty() && !b.empty() && a.back() == b.back()) a.remove_suffix(1), b.remove_suffix(1);
  const std::ptrdiff_t rows = std::ssize(a);
  const std::ptrdiff_t columns = std::ssize(b);
  const std::ptrdiff_t limit = std::min(static_cast<std::ptrdiff_t>(most), std::max(rows, columns));
  if (std::abs(rows - columns) > limit) return std::nullopt;
  // The furthest row reached on each diagonal, with one edit fewer and with this many.
  std::vector<std::ptrdiff_t> previous(2 * limit + 3, -2);
  std::vector<std::ptrdiff_t> current = previous;
  previous[limit + 1] = -1;
  for (std::ptrdiff_t distance = 0; distance <= limit; ++distance, std::swap(previous, current)) {
    for (std::ptrdiff_t diagonal = std::max(-distance, -rows); diagonal <= std::min(distance, columns); ++diagonal) {
      const std::ptrdiff_t at = diagonal + limit + 1;
      std::ptrdiff_t row =
          std::min({std::max({previous[at] + 1, previous[at - 1], previous[at + 1] + 1}), rows, columns - diagonal});
      while (row < rows && row + diagonal < columns && a[row] == b[row + diagonal]) ++row;
      if (row == rows && diagonal == columns - rows) return distance;
      current[at] = row;
    }
  }
  return std::nullopt;
}

// A text's words, each with the space after it.
struct Words {
  explicit Words(std::string_view whole) : text(whole) {
    for (std::size_t at = 0; at < text.size(); at = starts.back()) {
      starts.push_back(std::min(text.find(' ', at), text.size() - 1) + 1);
      keys.push_back(hash_text(text.substr(at, starts.back() - at)));
    }
  }
  [[nodiscard]] std::u32string characters(std::size_t begin, std::size_t end) const {
    return characters_of(text.substr(starts[begin], starts[end] - starts[begin]));
  }

  std::string_view text;
  std::vector<std::size_t> starts{0};
  std::vector<std::uint64_t> keys;
};

std::size_t distance_between_words(const Words& first, const Words& second) {
  constexpr std::size_t kExactInStretch = 200;
  std::size_t total = 0;
  for (const Hunk& hunk : hunks_of(align(first.keys, second.keys), first.keys.size())) {
    const std::u32string a = first.characters(hunk.before_begin, hunk.before_end);
    const std::u32string b = second.characters(hunk.after_begin, hunk.after_end);
    total += exact_distance(a, b, kExactInStretch).value_or(std::max(a.size(), b.size()));
  }
  return total;
}

}  // namespace

std::size_t edit_distance(std::string_view first, std::string_view second) {
  const std::u32string a = characters_of(first);
  const std::u32string b = characters_of(second);
  if (const auto exact = exact_distance(a, b, kExactDistance)) return *exact;
  return std::min(distance_between_words(Words(first), Words(second)), std::max(a.size(), b.size()));
}

}  // namespace markproof
