// Reading and writing whole Markdown documents. docs/markdown.md describes the dialect.
#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "codec/document/node.hpp"
#include "codec/markdown/read/parse.hpp"

namespace markproof::markdown {

// Refuses only invalid UTF-8 and documents past a limit. In preserving mode the document and each top-level block get
// an origin with their line and source text.
Result<Node> read(std::string_view source, Mode mode = Mode::Normalising);

// Writes any document; what Markdown cannot spell is written as HTML that reads back. For a settled document,
// read(write(document)) == document. Preserving mode keeps the spelling of all that has not changed since it was read.
std::string write(const Node& document, Mode mode = Mode::Normalising);

// Sets the two attributes that depend on a node's surroundings, a list's `loose` and a link's `bare`, to what Markdown
// can say there. Documents that were read from Markdown are settled.
void settle(Node& document);

}  // namespace markproof::markdown
