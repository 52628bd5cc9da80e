// Turns cmark-gfm's tree into nodes, pairing the lines and tags that open and close containers, elements and spans.
#pragma once

#include <functional>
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

// Gives cmark-gfm the lines of a source. A long one goes in batches, so that the library's tree stays small.
class LineFeeder {
 public:
  LineFeeder(CmarkParser& cmark, std::string_view source, const ParseOptions& options, bool may_cut);

  // Replaces the library's tree by that of the next batch.
  Result<> feed_batch();
  [[nodiscard]] bool is_done() const { return start_ >= source_.size(); }

  std::vector<Gap> gaps;
  OpenEnd end;

 private:
  CmarkParser& cmark_;
  std::string_view source_;
  const ParseOptions& options_;
  bool may_cut_;
  std::size_t start_;  // of the next line
  std::size_t line_;
};

// Gets the top-level blocks so far after each batch, and may empty those that it has done with.
using BatchVisitor = std::function<void(std::vector<Node>&)>;

// Appends to `parsed`.
Result<> read_blocks(CmarkParser& cmark, LineFeeder& lines, const ParseOptions& options, const BatchVisitor* visitor,
                     Parsed& parsed);

// With a visitor, `options.known` must hold the source's own labels, and `defined` is filled so that this can be
// checked.
Result<> parse_into(Parsed& parsed, std::string_view source, const ParseOptions& options,
                    const BatchVisitor* visitor = nullptr);

// Fills the children of `leaf`, a paragraph, heading or cell at `depth`. `text` is as parse_inlines needs it.
Result<> read_inlines(CmarkParser& cmark, std::string_view text, Node& leaf, std::size_t depth);

// The same for a preview's open leaf; see close_unfinished.
Result<> read_unfinished_inlines(CmarkParser& cmark, std::string_view text, Node& leaf, std::size_t depth, bool in_word,
                                 std::string& undecided);

// Nodes are gathered on a stack, so that each list of children is allocated once, at its final size.
// This moves the nodes from `start` on out of it.
std::vector<Node> take_from(std::vector<Node>& stack, std::size_t start);

}  // namespace markproof::markdown
