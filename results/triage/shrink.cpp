#include "results/triage/shrink.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "base/text.hpp"
#include "codec/document/json.hpp"

namespace markproof {

namespace {

// With this few pieces left it is affordable to try deleting short runs at every offset, and pairs.
constexpr std::size_t kFewPieces = 32;
constexpr std::size_t kShortRun = 4;

// Where each piece starts, and then the text's size.
using PieceStarts = std::vector<std::size_t>;
using Splitter = PieceStarts (*)(std::string_view);

PieceStarts split_where(std::string_view text, const auto& starts_piece) {
  PieceStarts starts{0};
  for (std::size_t at = 1; at <= text.size(); ++at) {
    if (at == text.size() || starts_piece(at)) starts.push_back(at);
  }
  return starts;
}

PieceStarts split_at_lines(std::string_view text) {
  return split_where(text, [&](std::size_t at) { return text[at - 1] == '\n'; });
}

// A tag is one piece, so that XML stays well-formed under many deletions.
PieceStarts split_at_tags(std::string_view text) {
  return split_where(text, [&](std::size_t at) { return text[at] == '<' || text[at - 1] == '>'; });
}

PieceStarts split_at_characters(std::string_view text) {
  return split_where(text, [&](std::size_t at) { return !is_continuation(text[at]); });
}

// Words, whole tags, and each other character.
PieceStarts split_at_words(std::string_view text) {
  return split_where(text, [&](std::size_t at) {
    const std::size_t opened = text.find_last_of("<>", at - 1);
    const std::size_t closed = text.find_first_of("<>", at);
    const bool in_tag = opened < at && text[opened] == '<' && closed < text.size() && text[closed] == '>';
    return !in_tag && !is_continuation(text[at]) && !(is_alnum(text[at - 1]) && is_alnum(text[at]));
  });
}

void delete_runs(std::string& text, Splitter split, const ShrinkOracle& oracle) {
  PieceStarts starts = split(text);
  for (std::size_t run = std::bit_floor(starts.size() - 1); run > 0; run = run > kShortRun ? run / 2 : run - 1) {
    for (std::size_t first = 0; first + 1 < starts.size() && !oracle.spent();) {
      const std::size_t last = std::min(first + run, starts.size() - 1);
      std::string candidate = text.substr(0, starts[first]) + text.substr(starts[last]);
      if (!candidate.empty() && oracle.fails(candidate)) {
        text = std::move(candidate);
        starts = split(text);
      } else {
        first += starts.size() <= kFewPieces && run <= kShortRun ? 1 : run;
      }
    }
  }
}

bool closes(std::string_view opening, std::string_view closing) {
  if (opening.size() > 1) return opening == closing || (opening.starts_with('<') && closing.starts_with("</"));
  const std::size_t bracket = std::string_view("[(<").find(opening[0]);
  return bracket != std::string_view::npos ? closing[0] == "])>"[bracket] : opening == closing && !is_alnum(opening[0]);
}

// Delimiters come in pairs, and go only in pairs.
void delete_a_pair(std::string& text, Splitter split, const ShrinkOracle& oracle) {
  const PieceStarts starts = split(text);
  if (starts.size() > kFewPieces) return;
  const auto piece = [&](std::size_t index) { return text.substr(starts[index], starts[index + 1] - starts[index]); };
  for (std::size_t left = 0; left + 1 < starts.size(); ++left) {
    for (std::size_t right = left + 2; right + 1 < starts.size() && !oracle.spent(); ++right) {
      if (!closes(piece(left), piece(right))) continue;
      std::string candidate = text;
      candidate.erase(starts[right], piece(right).size()).erase(starts[left], piece(left).size());
      if (!oracle.fails(candidate)) continue;
      text = std::move(candidate);
      return;
    }
  }
}

class DocumentShrinker {
 public:
  DocumentShrinker(Node root, const ShrinkOracle& oracle) : root_(std::move(root)), oracle_(oracle) {}

  std::string shrink() {
    std::string before;
    for (std::string now = write_json(root_); now != before; now = write_json(root_)) {
      before = now;
      shrink_children(root_);
    }
    return before;
  }

 private:
  // Reading the JSON back rejects trees that the model forbids, and merges text that has become adjacent.
  [[nodiscard]] bool still_fails() const {
    const auto valid = read_json(write_json(root_));
    return valid && oracle_.fails(write_json(*valid));
  }

  bool replace_child(Node& parent, std::size_t index, const std::vector<Node>& with) {
    std::vector<Node> saved = parent.children;
    parent.children.insert(parent.children.erase(parent.children.begin() + index), with.begin(), with.end());
    if (still_fails()) return true;
    parent.children = std::move(saved);
    return false;
  }

  void shrink_children(Node& parent) {
    for (std::size_t index = 0; index < parent.children.size() && !oracle_.spent();) {
      const std::vector<Node> inner = parent.children[index].children;
      if (replace_child(parent, index, {}) || (!inner.empty() && replace_child(parent, index, inner))) continue;
      Node& child = parent.children[index++];
      shrink_children(child);
      if (child.kind != Kind::Text) continue;
      const auto fails_with = [&](const std::string& text) {
        child.text = text;
        return still_fails();
      };
      child.text = shrink_text(child.text, {fails_with, oracle_.spent});
    }
  }

  Node root_;
  const ShrinkOracle& oracle_;
};

}  // namespace

std::string shrink_text(std::string text, const ShrinkOracle& oracle) {
  for (std::size_t size = std::string::npos; text.size() < size;) {
    size = text.size();
    for (const Splitter split : {split_at_lines, split_at_tags, split_at_characters}) {
      delete_runs(text, split, oracle);
      delete_a_pair(text, split, oracle);
    }
  }
  return text;
}

std::string plain_text(std::string text, const ShrinkOracle& oracle) {
  const auto replaced = [&](std::size_t at, std::size_t length, char plain) {
    std::string candidate = std::string(text).replace(at, length, 1, plain);
    if (candidate != text && (oracle.spent() || !oracle.fails(candidate))) return false;
    text = std::move(candidate);
    return true;
  };
  for (std::size_t at = 0; at < text.size() && text.size() <= kFewPieces; ++at) {
    if (is_continuation(text[at]) || is_space(text[at])) continue;
    std::size_t length = 1;
    while (at + length < text.size() && is_continuation(text[at + length])) ++length;
    // A letter if any will do; else the punctuation that means least; else the usual list marker.
    if (replaced(at, length, 'a') || (!is_alnum(text[at]) && replaced(at, length, '!'))) continue;
    for (const std::string_view marker : {"*", "+", "1."}) {
      if (std::string_view(text).substr(at).starts_with(marker)) replaced(at, marker.size(), '-');
    }
  }
  return text;
}

std::string trim_text(std::string text, const ShrinkOracle& oracle) {
  while (text.size() <= kFewPieces * kFewPieces && !oracle.spent()) {
    const PieceStarts starts = split_at_words(text);
    if (starts.size() <= 2 || starts.size() > kFewPieces) break;
    const std::array candidates{text.substr(0, starts[starts.size() - 2]), text.substr(starts[1])};
    const auto* failing = std::ranges::find_if(candidates, oracle.fails);
    if (failing == candidates.end()) break;
    text = *failing;
  }
  return text;
}

std::string shrink_document(const std::string& json, const ShrinkOracle& oracle) {
  auto root = read_json(json);
  return root ? DocumentShrinker(*std::move(root), oracle).shrink() : json;
}

bool is_subsequence(std::string_view part, std::string_view whole) {
  std::size_t matched = 0;
  for (std::size_t at = 0; at < whole.size() && matched < part.size(); ++at) {
    if (whole[at] == part[matched] || (part[matched] == kAnyByte && !is_space(whole[at]))) ++matched;
  }
  return matched == part.size();
}

}  // namespace markproof
