// Turns cmark-gfm's tree into nodes, pairing the lines and tags that open and close containers, elements and spans.
#pragma once

#include <span>

#include "codec/markdown/cmark/parser/parser.hpp"
#include "codec/markdown/read/parse.hpp"

namespace markproof::markdown {

// A place after a top-level block, or between its children. It becomes a Cut unless a container or element is open
// across it.
struct Gap {
  CmarkNode block;
  std::size_t offset;
  std::size_t line;
  bool inside = false;
};

// Appends to `parsed`.
Result<> read_blocks(CmarkParser& cmark, const ParseOptions& options, std::span<const Gap> gaps, Parsed& parsed);

// Fills the children of `leaf`, a paragraph, heading or cell at `depth`. `text` is as parse_inlines needs it.
Result<> read_inlines(CmarkParser& cmark, std::string_view text, Node& leaf, std::size_t depth);

// Nodes are gathered on a stack, so that each list of children is allocated once, at its final size.
// This moves the nodes from `start` on out of it.
std::vector<Node> take_from(std::vector<Node>& stack, std::size_t start);

}  // namespace markproof::markdown
