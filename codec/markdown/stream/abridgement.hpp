// Keeps the cost of a preview from growing with its open block.
//
// The tail of a stream is parsed again for each chunk. Once it is long, a stretch from its middle is replaced by a
// placeholder, and only what is left is parsed. A stretch is left out only if the parse without it is the same tree
// less some whole nodes at the placeholder. A preview hides or closes all that later text could change, so such nodes
// are final. Whenever a placeholder lands in another kind of place, as when its paragraph turns into a table, the
// caller parses the whole tail once more.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/markdown/read/parse.hpp"
#include "codec/markdown/stream/elision.hpp"

namespace markproof::markdown {

class Abridgement {
 public:
  [[nodiscard]] std::span<const Elision> elisions() const { return elisions_; }

  // The parse of the tail with placeholders, or nothing if it does not stand for the parse of the whole tail.
  // Each call adds what it parsed to `parsed_bytes`.
  std::optional<Parsed> parse(std::string_view source, const ParseOptions& options, std::size_t& parsed_bytes) const;

  // If the tail is long, makes one try to leave out more of it. `parsed` is its parse, before and after.
  void shorten(std::string_view source, const ParseOptions& options, Parsed& parsed, std::size_t& parsed_bytes);

  // For a tail that is one unclosed code block: makes it the block for a longer source, with no parse. False if the
  // block is indented or the new text might close it.
  bool extend_code(std::string_view source, const ParseOptions& options, Node& block);

 private:
  [[nodiscard]] std::string text_of(std::string_view source, std::size_t from) const;

  std::vector<Elision> elisions_;  // in order
  std::size_t shortest_ = 0;       // the size of the text when something was last left out
  std::size_t tries_ = 0;
};

}  // namespace markproof::markdown
