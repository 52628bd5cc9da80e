#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "codec/markdown/cmark.hpp"
#include "codec/markdown/pieces.hpp"

namespace markproof::markdown {

namespace {

// Whitespace may end up as an entity, so outside a mark Space is trusted no further than Punctuation.
enum class Neighbour : std::uint8_t { Space, Punctuation, Letter };

Neighbour classify(std::string_view character) {
  std::int32_t code_point = 0;
  cmark_utf8proc_iterate(bytes(character), static_cast<bufsize_t>(character.size()), &code_point);
  if (is_space(character[0]) || cmark_utf8proc_is_space(code_point) != 0) return Neighbour::Space;
  return cmark_utf8proc_is_punctuation(code_point) != 0 ? Neighbour::Punctuation : Neighbour::Letter;
}

// The character beside a piece, on the side of `step`. For `*` and `_`, cmark-gfm looks through tildes.
Neighbour neighbour(std::span<const Piece> pieces, std::size_t index, int step, bool through_tildes) {
  do {
    index += static_cast<std::size_t>(step);
    if (index >= pieces.size()) return Neighbour::Space;
  } while (through_tildes && pieces[index].delimiter == '~');
  if (pieces[index].type != Piece::Type::Text) return Neighbour::Punctuation;
  const std::string_view text = pieces[index].node->text;
  if (text.empty()) return Neighbour::Space;
  std::size_t at = step > 0 ? 0 : text.size() - 1;
  while (at > 0 && is_continuation(text[at])) --at;
  // At the start of a leaf a byte order mark is an entity.
  return step > 0 || text != kByteOrderMark || index > 0 ? classify(text.substr(at)) : Neighbour::Punctuation;
}

// One end of a mark.
struct Edge {
  Neighbour inside;
  Neighbour outside;
  char touching;  // the delimiter of the piece just outside

  [[nodiscard]] bool flanks() const {
    return inside == Neighbour::Letter || (inside == Neighbour::Punctuation && outside != Neighbour::Letter);
  }
  [[nodiscard]] bool may_flank_both_ways() const {
    return inside == Neighbour::Punctuation || outside == Neighbour::Letter;
  }
  [[nodiscard]] bool allows(char delimiter) const {
    return flanks() && touching != delimiter && (delimiter != '_' || outside != Neighbour::Letter);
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
    hopeless = hopeless || empty || start.inside == Neighbour::Space || end.inside == Neighbour::Space;
  }
  return plain || hopeless;
}

}  // namespace

bool choose_delimiters(std::span<Piece> pieces) {
  choose_among(pieces, true);
  return choose_among(pieces, false);
}

}  // namespace markproof::markdown
