// A leaf's inlines as a flat list, in which each piece can see its neighbours.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "codec/markdown/write/writer.hpp"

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

// Whether every reader lets each run of asterisks open and close as ours does.
bool readers_agree_on_asterisks(std::span<const Piece> pieces);

struct Flattened {
  std::vector<Piece> pieces;
  bool has_marks = false;
  // It holds a raw tag that might pair with another, or a footnote that might take the next link as its label.
  bool needs_proof = false;
};

// Where to use tags although the node has a spelling.
struct Caution {
  bool defensive = false;    // for those two
  bool hide_ticks = false;   // for `[x]` in code, which cmark-gfm takes for the task's box
  bool carry_first = false;  // for the first node, which would start another kind of block
};

// Chooses the spelling of everything but marks and text.
void flatten(const Node& leaf, Leaf kind, DefinedLabels& labels, Caution caution, Flattened& out);

}  // namespace markproof::markdown
