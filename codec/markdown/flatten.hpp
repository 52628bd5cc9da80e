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

// `defensive` writes those two in ways that are safe but ugly.
void flatten(const Node& leaf, Leaf kind, DefinedLabels& labels, bool defensive, Flattened& out);

}  // namespace markproof::markdown
