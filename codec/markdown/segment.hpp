// The parts that a streamed parse is kept in.
#pragma once

#include <string>
#include <vector>

#include "codec/document/node.hpp"
#include "codec/markdown/layout.hpp"
#include "codec/markdown/parse.hpp"

namespace markproof::markdown {

// What lies between two cuts. If either is in a block, the first of `blocks` is a piece of that block.
struct Segment {
  struct Start {
    std::size_t offset = 0;
    std::size_t line = 1;
    std::size_t cells_above = 0;
    bool in_block = false;
  };

  Start start;
  bool ends_in_block = false;
  Looseness looseness;  // of the piece of a list, which has no attribute for it
  std::vector<Node> blocks;
  std::vector<Diagnostic> diagnostics;

  // The same text, parsed with other labels.
  [[nodiscard]] Segment with_blocks(std::vector<Node> again) const;
};

// Takes a parse apart at its cuts, in order.
class SegmentCutter {
 public:
  SegmentCutter(Parsed& parsed, const Segment::Start& start) : parsed_(parsed), start_(start) {}

  // The labels that the next segment asked for.
  std::vector<std::string> take_asked(const Cut& end);
  Segment take(const Cut& end);
  Segment take_rest();

 private:
  Parsed& parsed_;
  Segment::Start start_;
  Cut done_;
};

}  // namespace markproof::markdown
