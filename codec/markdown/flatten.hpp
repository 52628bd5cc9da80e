// Turns a leaf's inlines into pieces, choosing the spelling of everything but marks and text.
#pragma once

#include <vector>

#include "codec/markdown/pieces.hpp"
#include "codec/markdown/write_inlines.hpp"

namespace markproof::markdown {

struct Flattened {
  std::vector<Piece> pieces;
  bool has_marks = false;
  // It holds a raw tag that might pair with another, or a footnote that might take the next link as its label.
  bool needs_proof = false;
};

// Where to use a carrier although the node has a spelling.
struct Caution {
  bool defensive = false;    // for those two
  bool carry_first = false;  // for the first node, which would start another kind of block
};

void flatten(const Node& leaf, Leaf kind, DefinedLabels& labels, Caution caution, Flattened& out);

}  // namespace markproof::markdown
