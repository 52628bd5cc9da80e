// One parse of a source from some offset on. Whole documents and streams are both read through it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "codec/document/node.hpp"
#include "codec/markdown/syntax/labels.hpp"

namespace markproof::markdown {

inline constexpr std::size_t kMaxSourceBytes = std::size_t{256} << 20;
inline constexpr std::size_t kMaxTableCells = 2'000'000;

// Something in a source that is legal but probably not meant, such as a fence that is never closed.
struct Diagnostic {
  std::size_t line = 0;
  std::string message;
  bool operator==(const Diagnostic&) const = default;
};

struct ParseOptions {
  std::size_t from = 0;                // 0, or the offset of an earlier Cut
  std::size_t first_line = 1;          // the line that starts there
  std::size_t cells_above = 0;         // and its `cells`
  const KnownLabels* known = nullptr;  // labels defined outside this text
  bool streaming = false;              // fill `cuts`, `defined`, `asked` and `diagnostics`
  bool preview = false;                // more may follow; see unfinished.hpp
  bool lines = false;                  // fill `lines`
};

// A place after which no text can change the nodes before it, other than by defining a label that they asked for.
// It lies between top-level blocks, or between the children of a list, table or quote that starts at the cut before.
struct Cut {
  std::size_t offset = 0;
  std::size_t line = 0;
  // How many of each come before it.
  std::size_t blocks = 0;  // whole ones
  std::size_t defined = 0;
  std::size_t asked = 0;
  std::size_t diagnostics = 0;
  std::size_t spaced = 0;
  std::size_t children = 0;  // of the block that it lies in, if any
  std::size_t cells = 0;     // of the table that it lies in, if any, those above ParseOptions::from included

  [[nodiscard]] bool in_block() const { return children > 0; }
};

struct Parsed {
  std::vector<Node> blocks;
  std::vector<std::size_t> lines;  // where each block starts
  std::vector<Cut> cuts;
  std::vector<std::string> defined;  // label keys
  std::vector<std::string> asked;
  std::vector<Diagnostic> diagnostics;
  std::string undecided;   // the characters of a preview's open leaf that later text may turn into syntax
  std::size_t spaced = 0;  // how many items of lists that may be cut have a blank line that counts
};

Result<Parsed> parse(std::string_view source, const ParseOptions& options);

// Parses the text of one leaf of the given kind by itself.
Result<Node> parse_leaf(const std::string& text, Kind kind, const KnownLabels* known);

bool starts_with_definition(const std::string& text);

}  // namespace markproof::markdown
