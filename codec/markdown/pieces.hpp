// A leaf's inlines as a flat list, in which each piece can see its neighbours.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "codec/document/node.hpp"

namespace markproof::markdown {

struct Piece {
  enum class Type : std::uint8_t {
    Text,       // node->text, to be escaped
    BareEmail,  // likewise, but its `@` stays
    Syntax,     // `syntax`, as it is
    Break,
    OpenMark,
    CloseMark,
    OpenBracket,   // of a link or image
    CloseBracket,  // with the target or label
  };
  Type type = Type::Syntax;
  const Node* node = nullptr;
  std::string syntax;
  std::size_t partner = 0;  // the other end of a mark or bracket
  char delimiter = '\0';    // of a mark: `*`, `_` or `~`; NUL for a tag
};

// Gives each mark a delimiter that CommonMark's flanking rules are sure to pair as meant, or else a tag. Runs never
// touch, so `***a***` is not among its answers. Returns false if plain asterisks everywhere might do better.
bool choose_delimiters(std::span<Piece> pieces);

}  // namespace markproof::markdown
