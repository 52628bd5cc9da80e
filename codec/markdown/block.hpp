// A top-level block of a streamed result. A list, table or quote may be spread over several segments; this shows it
// as one without copying its children.
#pragma once

#include <memory>
#include <vector>

#include "codec/document/node.hpp"

namespace markproof::markdown {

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
