#include <utf8proc.h>

#include <array>

#include "base/text.hpp"
#include "codec/markdown/cmark/scanners.hpp"
#include "codec/markdown/syntax/char_set.hpp"
#include "codec/markdown/write/pieces.hpp"

namespace markproof::markdown {

namespace {

// The classes that one reader or another sees in a character. CommonMark 0.31 counts symbols as punctuation and GFM
// does not, and each reader has its own version of Unicode.
struct Classes {
  bool space = false;
  bool punctuation = false;
  bool letter = false;

  Classes operator|(const Classes& other) const {
    return {space || other.space, punctuation || other.punctuation, letter || other.letter};
  }
};

Classes classes_of(std::string_view character) {
  if (is_alnum(character[0])) return {.letter = true};
  const CharClass seen = class_of(character);
  if (seen == CharClass::Space) return {.space = true};
  if (wide_space_length(character) > 0) return {true, true, true};
  const char32_t c = first_code_point(character);
  const bool punctuation_or_symbol = is_punctuation_or_symbol(c);
  const bool unassigned = utf8proc_category(static_cast<utf8proc_int32_t>(c)) == UTF8PROC_CATEGORY_CN;
  // Readers in JavaScript see only half of a character past U+FFFF.
  return {.punctuation = seen == CharClass::Punctuation || punctuation_or_symbol || unassigned,
          .letter = seen == CharClass::Letter || !punctuation_or_symbol || c > 0xFFFF};
}

// The character beside a piece, on the side of `step`. Beside `*` and `_`, cmark-gfm alone looks through tildes.
Classes neighbour(std::span<const Piece> pieces, std::size_t index, int step, bool through_tildes) {
  index += static_cast<std::size_t>(step);
  if (index >= pieces.size()) return {.space = true};
  constexpr Classes kPunctuation{.punctuation = true};
  if (through_tildes && pieces[index].delimiter == '~') return kPunctuation | neighbour(pieces, index, step, true);
  if (pieces[index].type != Piece::Type::Text) return kPunctuation;
  const std::string_view text = pieces[index].node->text;
  if (text.empty()) return {.space = true};
  return classes_of(step > 0 ? text : last_character(text));
}

// One end of a mark. Whitespace may end up as an entity, so outside a mark it is trusted no further than punctuation.
struct Edge {
  Classes inside;
  Classes outside;
  char touching;  // the delimiter of the piece just outside

  [[nodiscard]] bool flanks() const { return !inside.space && !(inside.punctuation && outside.letter); }
  [[nodiscard]] bool may_flank_both_ways() const { return inside.punctuation || outside.letter; }
  [[nodiscard]] bool allows(char delimiter) const {
    return flanks() && touching != delimiter && (delimiter != '_' || !outside.letter);
  }
};

Edge edge_at(std::span<const Piece> pieces, std::size_t index, int inward, bool through_tildes) {
  const std::size_t outer = index - static_cast<std::size_t>(inward);
  return {neighbour(pieces, index, inward, through_tildes), neighbour(pieces, index, -inward, through_tildes),
          outer < pieces.size() ? pieces[outer].delimiter : '\0'};
}

// Whether all readers agree on whether a run between the two may open, taking `inside` to follow it.
bool agree_on_flank(Classes inside, Classes outside) {
  const bool may = inside.letter || (inside.punctuation && (outside.space || outside.punctuation));
  const bool may_not = inside.space || (inside.punctuation && outside.letter);
  return may != may_not;
}

// Chooses for strikethroughs, or for emphasis and strong, outermost first.
bool choose_among(std::span<Piece> pieces, bool tildes) {
  // How many marks are open, by delimiter and by whether they are strong.
  std::array<std::array<int, 2>, 2> open{};
  const auto open_like = [&](const Piece& mark, char delimiter) -> int& {
    return open[delimiter == '_' ? 1 : 0][mark.node->kind == Kind::Strong ? 1 : 0];
  };
  bool plain = true;
  bool hopeless = false;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    Piece& piece = pieces[index];
    const bool mark = piece.type == Piece::Type::OpenMark || piece.type == Piece::Type::CloseMark;
    if (!mark || (piece.node->kind == Kind::Strikethrough) != tildes) continue;
    if (piece.type == Piece::Type::CloseMark) {
      if (piece.delimiter != '\0') --open_like(piece, piece.delimiter);
      continue;
    }
    const Edge start = edge_at(pieces, index, 1, !tildes);
    const Edge end = edge_at(pieces, piece.partner, -1, !tildes);
    const bool empty = piece.partner == index + 1;
    for (const char delimiter : std::string_view(tildes ? "~" : "*_")) {
      // An opener that could also close would end a like mark around it.
      if (empty || !start.allows(delimiter) || !end.allows(delimiter)) continue;
      if (start.may_flank_both_ways() && open_like(piece, delimiter) > 0) continue;
      piece.delimiter = pieces[piece.partner].delimiter = delimiter;
      ++open_like(piece, delimiter);
      break;
    }
    plain = plain && piece.delimiter == '*';
    hopeless = hopeless || empty || start.inside.space || end.inside.space;
  }
  return plain || hopeless;
}

}  // namespace

bool choose_delimiters(std::span<Piece> pieces) {
  choose_among(pieces, true);
  return choose_among(pieces, false);
}

bool readers_agree_on_asterisks(std::span<const Piece> pieces) {
  for (std::size_t first = 0; first < pieces.size(); ++first) {
    if (pieces[first].delimiter != '*') continue;
    const Classes before = neighbour(pieces, first, -1, true);
    while (first + 1 < pieces.size() && pieces[first + 1].delimiter == '*') ++first;
    const Classes after = neighbour(pieces, first, 1, true);
    if (!agree_on_flank(after, before) || !agree_on_flank(before, after)) return false;
  }
  return true;
}

}  // namespace markproof::markdown
