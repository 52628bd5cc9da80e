#include "codec/markdown/write/preserve.hpp"

#include <algorithm>
#include <vector>

#include "base/align.hpp"
#include "base/text.hpp"

namespace markproof::markdown {

namespace {

using Tokens = std::vector<std::string_view>;

bool is_word_char(char c) { return is_alnum(c) || (c & 0x80) != 0; }

Tokens split(std::string_view text, bool lines) {
  Tokens tokens;
  while (!text.empty()) {
    const auto word = static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_char) - text.begin());
    const std::size_t length = lines ? std::min(text.find('\n'), text.size() - 1) + 1 : std::max<std::size_t>(word, 1);
    tokens.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return tokens;
}

// Tokens are views of one text, so a run of them is too.
std::string_view joined(const Tokens& tokens, std::size_t begin, std::size_t end) {
  return begin == end ? std::string_view() : std::string_view(tokens[begin].begin(), tokens[end - 1].end());
}

// Lines pair by their words, so that a line matches its other spelling.
std::vector<std::size_t> align_by_words(const Tokens& from, const Tokens& to) {
  std::vector<std::string> words;
  words.reserve(from.size() + to.size());
  const auto words_of = [&](const Tokens& lines) {
    Tokens keys;
    for (const std::string_view line : lines) {
      std::ranges::copy_if(line, std::back_inserter(words.emplace_back()),
                           [](char c) { return is_word_char(c) && !is_digit(c); });
      keys.emplace_back(words.back());
    }
    return keys;
  };
  if (from.size() != to.size()) return align_texts(words_of(from), words_of(to));
  return align_texts(from, from);
}

// Both sides changed one stretch. If the words that the edit replaced are still there, only they need to go.
std::string merge_touching(std::string_view was, std::string_view spelled, std::string_view edited) {
  const Tokens before = split(was, false);
  const Tokens after = split(edited, false);
  const auto start = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  std::size_t before_end = before.size();
  std::size_t after_end = after.size();
  while (start < before_end && start < after_end && before[before_end - 1] == after[after_end - 1]) {
    --before_end;
    --after_end;
  }
  const std::string_view removed = joined(before, start, before_end);
  const std::size_t at = removed.empty() ? std::string_view::npos : spelled.find(removed);
  if (at == std::string_view::npos) return std::string(edited);
  return std::string(spelled).replace(at, removed.size(), joined(after, start, after_end));
}

void merge_into(std::string& out, std::string_view base_text, std::string_view spelled_text,
                std::string_view edited_text, bool lines) {
  const Tokens base = split(base_text, lines);
  const Tokens spelled = split(spelled_text, lines);
  const Tokens edited = split(edited_text, lines);
  const auto in_spelled = lines ? align_by_words(base, spelled) : align_texts(base, spelled);
  const auto in_edited = align_texts(base, edited);
  std::size_t base_done = 0;
  std::size_t spelled_done = 0;
  std::size_t edited_done = 0;
  // Between two tokens that all three have, take whichever side differs from the base.
  for (std::size_t at = 0; at <= base.size(); ++at) {
    const bool end = at == base.size();
    if (!end && (in_spelled[at] == kUnpaired || in_edited[at] == kUnpaired)) continue;
    const std::size_t spelled_at = end ? spelled.size() : in_spelled[at];
    const std::size_t edited_at = end ? edited.size() : in_edited[at];
    const std::string_view was = joined(base, base_done, at);
    const std::string_view as_spelled = joined(spelled, spelled_done, spelled_at);
    const std::string_view as_edited = joined(edited, edited_done, edited_at);
    if (as_edited == was) {
      out += as_spelled;
    } else if (lines) {
      merge_into(out, was, as_spelled, as_edited, false);
    } else {
      out += merge_touching(was, as_spelled, as_edited);
    }
    if (!end) out += spelled[spelled_at];
    base_done = at + 1;
    spelled_done = spelled_at + 1;
    edited_done = edited_at + 1;
  }
}

}  // namespace

std::string merge_text(std::string_view base, std::string_view spelled, std::string_view edited) {
  std::string out;
  merge_into(out, base, spelled, edited, true);
  return out;
}

}  // namespace markproof::markdown
