// A table has two forms. Unfolded, it is Elements as in storage: table, tr, and th or td with at least one block.
// Folded, it is what Markdown shows: a pipe table if it can be one, and otherwise Elements whose empty cells are
// empty. Reattach and the writer work on the unfolded form, so ids survive an edit that changes the folded one.
#pragma once

#include "codec/document/node.hpp"

namespace markproof::confluence {

// Both change every table within the node, and keep all origins.
void fold_tables(Node& node);
void unfold_tables(Node& node);

inline Node with_unfolded_tables(Node node) {
  unfold_tables(node);
  return node;
}

}  // namespace markproof::confluence
