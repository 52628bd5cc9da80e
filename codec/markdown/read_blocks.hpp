// Turns cmark-gfm's block tree into nodes, pairing the lines that open and close containers and elements.
#pragma once

#include <span>

#include "codec/markdown/cmark.hpp"
#include "codec/markdown/parse.hpp"

namespace markproof::markdown {

// A place between top-level blocks. It becomes a Cut unless a container or element is open across it.
struct Gap {
  const cmark_node* after;
  std::size_t offset;
  std::size_t line;
};

// Appends to `parsed`.
Result<> read_blocks(Session& session, const ParseOptions& options, std::span<const Gap> gaps, Parsed& parsed);

}  // namespace markproof::markdown
