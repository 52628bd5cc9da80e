// Reading and writing whole Markdown documents. docs/markdown.md describes the dialect.
#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "codec/document/node.hpp"

namespace markproof::markdown {

inline constexpr std::size_t kMaxSourceBytes = std::size_t{256} << 20;
inline constexpr std::size_t kMaxTableCells = 2'000'000;

// Something in a source that is legal but probably not meant, such as a fence that is never closed.
struct Diagnostic {
  std::size_t line = 0;
  std::string message;
  bool operator==(const Diagnostic&) const = default;
};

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
