// The parts that a streamed parse is kept in.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "codec/document/node.hpp"
#include "codec/markdown/read/parse.hpp"
#include "codec/markdown/stream/abridgement.hpp"
#include "codec/markdown/syntax/layout.hpp"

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

// The last segment, which later text may change. Its blocks hold a placeholder for each stretch that is left out.
class Tail {
 public:
  Segment segment;
  Abridgement abridgement;

  // The blocks in full, which are put together when they are first asked for.
  [[nodiscard]] const std::vector<Node>& whole_blocks() const;

 private:
  mutable std::once_flag restored_;
  mutable std::vector<Node> whole_;
};

// A top-level block of a streamed result. A list, table or quote may be spread over several segments; this shows it
// as one without copying its children.
class Block {
 public:
  explicit Block(const Node& whole) : last_(&whole) {}

  [[nodiscard]] Kind kind() const { return last_->kind; }
  [[nodiscard]] const std::string& text() const { return last_piece().text; }
  [[nodiscard]] const Attributes& attributes() const { return earlier_ ? earlier_->attributes : last_->attributes; }

  // Its children. One that a continuation reuses keeps its address.
  [[nodiscard]] std::size_t size() const { return earlier_size() + last_piece().children.size(); }
  const Node& operator[](std::size_t index) const {
    return index < earlier_size() ? *earlier_->children[index] : last_piece().children[index - earlier_size()];
  }

  [[nodiscard]] Node copy() const;
  bool operator==(const Block& other) const;

 private:
  friend class Slice;

  // What comes from the pieces before the last.
  struct Earlier {
    Attributes attributes;
    std::vector<const Node*> children;
  };

  // Adds the block's next piece. Returns the attributes of the whole.
  Attributes& join(const Node& piece);
  [[nodiscard]] std::size_t earlier_size() const { return earlier_ ? earlier_->children.size() : 0; }
  [[nodiscard]] const Node& last_piece() const {
    return tail_ != nullptr ? tail_->whole_blocks()[last_ - tail_->segment.blocks.data()] : *last_;
  }

  const Node* last_;
  const Tail* tail_ = nullptr;  // if the last piece is in one that is abridged
  std::unique_ptr<Earlier> earlier_;
};

// Copies the blocks into one document.
Node document_of(const std::vector<Block>& blocks);

}  // namespace markproof::markdown
