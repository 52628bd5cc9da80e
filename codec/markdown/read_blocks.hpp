// Turns cmark-gfm's block tree into nodes, pairing the lines that open and close containers and elements.
#pragma once

#include <span>

#include "codec/markdown/cmark.hpp"
#include "codec/markdown/parse.hpp"

namespace markproof::markdown {

// A place after a top-level block, or between its children. It becomes a Cut unless a container or element is open
// across it.
struct Gap {
  const cmark_node* block;
  std::size_t offset;
  std::size_t line;
  bool inside = false;
};

// Appends to `parsed`.
Result<> read_blocks(Session& session, const ParseOptions& options, std::span<const Gap> gaps, Parsed& parsed);

}  // namespace markproof::markdown
