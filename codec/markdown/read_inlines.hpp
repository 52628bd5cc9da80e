// Turns the text of one leaf into inline nodes.
#pragma once

#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "codec/document/node.hpp"
#include "codec/markdown/cmark.hpp"

namespace markproof::markdown {

// Fills the children of `leaf`, a paragraph, heading or cell at `depth`. `text` is as parse_inlines needs it.
Result<> read_inlines(Session& session, std::string_view text, Node& leaf, std::size_t depth);

// Nodes are gathered on a stack, so that each list of children is allocated once, at its final size.
// This moves the nodes from `start` on out of it.
std::vector<Node> take_from(std::vector<Node>& stack, std::size_t start);

std::unexpected<Error> too_deep();

}  // namespace markproof::markdown
