// The parts that a streamed parse is kept in.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "codec/document/node.hpp"
#include "codec/markdown/read/parse.hpp"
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

// A top-level block of a streamed result. A list, table or quote may be spread over several segments; this shows it
// as one without copying its children.
class Block {
 public:
  explicit Block(const Node& whole) : head_(&whole) {}

  [[nodiscard]] Kind kind() const { return head_->kind; }
  [[nodiscard]] const std::string& text() const { return head_->text; }
  [[nodiscard]] const Attributes& attributes() const { return head_->attributes; }

  // Its children. One that a continuation reuses keeps its address.
  [[nodiscard]] std::size_t size() const { return joined_ ? joined_->children.size() : head_->children.size(); }
  const Node& operator[](std::size_t index) const {
    return joined_ ? *joined_->children[index] : head_->children[index];
  }

  [[nodiscard]] Node copy() const;
  bool operator==(const Block& other) const;

 private:
  friend class Slice;

  struct Joined {
    Node head;  // has no children
    std::vector<const Node*> children;
  };

  // Adds the children of the block's next piece. Returns the attributes of the whole.
  Attributes& join(const Node& piece);

  const Node* head_;
  std::unique_ptr<Joined> joined_;
};

// Copies the blocks into one document.
Node document_of(const std::vector<Block>& blocks);

}  // namespace markproof::markdown
