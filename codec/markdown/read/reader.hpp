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

// Where a preview's text may go on.
struct OpenEnd {
  CmarkNode paragraph;
  std::size_t line = 0;  // the last one, if it has no ending yet
  bool in_word = false;
};

// Appends to `parsed`.
Result<> read_blocks(CmarkParser& cmark, const ParseOptions& options, std::span<const Gap> gaps, OpenEnd end,
                     Parsed& parsed);

// Fills the children of `leaf`, a paragraph, heading or cell at `depth`. `text` is as parse_inlines needs it.
Result<> read_inlines(CmarkParser& cmark, std::string_view text, Node& leaf, std::size_t depth);

// The same for a preview's open leaf; see close_unfinished.
Result<> read_unfinished_inlines(CmarkParser& cmark, std::string_view text, Node& leaf, std::size_t depth, bool in_word,
                                 std::string& undecided);

// Nodes are gathered on a stack, so that each list of children is allocated once, at its final size.
// This moves the nodes from `start` on out of it.
std::vector<Node> take_from(std::vector<Node>& stack, std::size_t start);

}  // namespace markproof::markdown
