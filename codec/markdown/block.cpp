#include "codec/markdown/block.hpp"

namespace markproof::markdown {

Node Block::copy() const {
  Node node{kind(), text(), attributes()};
  node.children.reserve(size());
  for (std::size_t index = 0; index < size(); ++index) node.children.push_back((*this)[index]);
  return node;
}

bool Block::operator==(const Block& other) const {
  if (head_ == other.head_) return true;
  if (kind() != other.kind() || size() != other.size() || text() != other.text()) return false;
  for (std::size_t index = 0; index < size(); ++index) {
    const Node& child = (*this)[index];
    if (&child != &other[index] && child != other[index]) return false;
  }
  return attributes() == other.attributes();
}

Attributes& Block::join(const Node& piece) {
  const auto add_children = [&](const Node& parent) {
    for (const Node& child : parent.children) joined_->children.push_back(&child);
  };
  if (!joined_) {
    constexpr std::size_t kUsualChildren = 16;
    joined_ = std::make_unique<Joined>(Node{kind(), text(), attributes()});
    joined_->children.reserve(kUsualChildren);
    add_children(*head_);
    head_ = &joined_->head;
  }
  add_children(piece);
  return joined_->head.attributes;
}

Node document_of(const std::vector<Block>& blocks) {
  Node document;
  document.children.reserve(blocks.size());
  for (const Block& block : blocks) document.children.push_back(block.copy());
  return document;
}

}  // namespace markproof::markdown
