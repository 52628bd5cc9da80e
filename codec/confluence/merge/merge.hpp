// Merges two edits of one page: block by block, and within a block that both have changed, word by word.
#pragma once

#include <optional>
#include <vector>

#include "codec/document/node.hpp"

namespace markproof::confluence {

// The two versions of what cannot be merged. A side that has deleted it has no blocks.
struct Clash {
  std::vector<Node> ours;
  std::vector<Node> theirs;
};

// Takes documents that were read or lowered. The result needs lowering, and means nothing if there are clashes.
Node merge_documents(Node ancestor, Node ours, Node theirs, std::vector<Clash>& clashes);

// Nothing if both have changed the same words, or have put different ones in the same place.
std::optional<std::vector<Node>> merge_inlines(const std::vector<Node>& ancestor, const std::vector<Node>& ours,
                                               const std::vector<Node>& theirs);

}  // namespace markproof::confluence
