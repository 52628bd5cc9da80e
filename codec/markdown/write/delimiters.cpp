#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "codec/markdown/cmark/scanners.hpp"
#include "codec/markdown/write/pieces.hpp"

namespace markproof::markdown {

namespace {

// The character beside a piece, on the side of `step`. For `*` and `_`, cmark-gfm looks through tildes.
CharClass neighbour(std::span<const Piece> pieces, std::size_t index, int step, bool through_tildes) {
  do {
    index += static_cast<std::size_t>(step);
    if (index >= pieces.size()) return CharClass::Space;
  } while (through_tildes && pieces[index].delimiter == '~');
  if (pieces[index].type != Piece::Type::Text) return CharClass::Punctuation;
  const std::string_view text = pieces[index].node->text;
  if (text.empty()) return CharClass::Space;
  std::size_t at = step > 0 ? 0 : text.size() - 1;
  while (at > 0 && is_continuation(text[at])) --at;
  // At the start of a leaf a byte order mark is an entity.
  return step > 0 || text != kByteOrderMark || index > 0 ? class_of(text.substr(at)) : CharClass::Punctuation;
}

// One end of a mark. Whitespace may end up as an entity, so outside a mark it is trusted no further than punctuation.
struct Edge {
  CharClass inside;
  CharClass outside;
  char touching;  // the delimiter of the piece just outside

  [[nodiscard]] bool flanks() const {
    return inside == CharClass::Letter || (inside == CharClass::Punctuation && outside != CharClass::Letter);
  }
  [[nodiscard]] bool may_flank_both_ways() const {
    return inside == CharClass::Punctuation || outside == CharClass::Letter;
  }
  [[nodiscard]] bool allows(char delimiter) const {
    return flanks() && touching != delimiter && (delimiter != '_' || outside != CharClass::Letter);
  }
};

Edge edge_at(std::span<const Piece> pieces, std::size_t index, int inward, bool through_tildes) {
  const std::size_t outer = index - static_cast<std::size_t>(inward);
  return {neighbour(pieces, index, inward, through_tildes), neighbour(pieces, index, -inward, through_tildes),
          outer < pieces.size() ? pieces[outer].delimiter : '\0'};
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
    hopeless = hopeless || empty || start.inside == CharClass::Space || end.inside == CharClass::Space;
  }
  return plain || hopeless;
}

}  // namespace

bool choose_delimiters(std::span<Piece> pieces) {
  choose_among(pieces, true);
  return choose_among(pieces, false);
}

}  // namespace markproof::markdown
