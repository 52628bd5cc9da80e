#include "codec/markdown/stream/segment.hpp"

#include <iterator>

namespace markproof::markdown {

namespace {

// Moves them out; `items` may be left empty once its last ones are taken.
template <typename T>
std::vector<T> take_range(std::vector<T>& items, std::size_t begin, std::size_t end) {
  if (begin >= end) return {};
  if (begin == 0 && end == items.size()) return std::move(items);
  return {std::make_move_iterator(items.data() + begin), std::make_move_iterator(items.data() + end)};
}

void weigh_piece(Segment& segment, bool spaced) {
  if (!segment.start.in_block && !segment.ends_in_block) return;
  Node& piece = segment.blocks[0];
  if (piece.kind != Kind::List) return;
  piece.attributes.erase("loose");
  segment.looseness = Looseness::of(piece.children, spaced, segment.ends_in_block);
}

}  // namespace

Segment Segment::with_blocks(std::vector<Node> again) const {
  Segment segment{start, ends_in_block, {}, std::move(again), diagnostics};
  weigh_piece(segment, looseness.spaced);
  return segment;
}

std::vector<std::string> SegmentCutter::take_asked(const Cut& end) {
  return take_range(parsed_.asked, done_.asked, end.asked);
}

Segment SegmentCutter::take(const Cut& end) {
  Segment segment{.start = start_,
                  .ends_in_block = end.in_block(),
                  .diagnostics = take_range(parsed_.diagnostics, done_.diagnostics, end.diagnostics)};
  if (end.in_block()) {
    Node& block = parsed_.blocks[end.blocks];
    segment.blocks.emplace_back(block.kind, "", block.attributes,
                                take_range(block.children, done_.children, end.children));
  } else {
    segment.blocks = take_range(parsed_.blocks, done_.blocks, end.blocks);
    if (done_.in_block()) {
      std::vector<Node>& children = segment.blocks[0].children;
      children = take_range(children, done_.children, children.size());
    }
  }
  weigh_piece(segment, end.spaced > done_.spaced);
  done_ = end;
  start_ = {end.offset, end.line, end.cells, end.in_block()};
  return segment;
}

Segment SegmentCutter::take_rest() {
  return take({.blocks = parsed_.blocks.size(), .diagnostics = parsed_.diagnostics.size(), .spaced = parsed_.spaced});
}

const std::vector<Node>& Tail::whole_blocks() const {
  std::call_once(restored_, [&] { restore(whole_ = segment.blocks, abridgement.elisions()); });
  return whole_;
}

Node Block::copy() const {
  Node node{kind(), text(), attributes()};
  node.children.reserve(size());
  for (std::size_t index = 0; index < size(); ++index) node.children.push_back((*this)[index]);
  return node;
}

bool Block::operator==(const Block& other) const {
  if (last_ == other.last_ && !earlier_ && !other.earlier_) return true;
  if (kind() != other.kind() || size() != other.size() || text() != other.text()) return false;
  for (std::size_t index = 0; index < size(); ++index) {
    const Node& child = (*this)[index];
    if (&child != &other[index] && child != other[index]) return false;
  }
  return attributes() == other.attributes();
}

Attributes& Block::join(const Node& piece) {
  if (!earlier_) {
    constexpr std::size_t kUsualChildren = 16;
    earlier_ = std::make_unique<Earlier>(last_->attributes);
    earlier_->children.reserve(kUsualChildren);
  }
  for (const Node& child : std::exchange(last_, &piece)->children) earlier_->children.push_back(&child);
  return earlier_->attributes;
}

Node document_of(const std::vector<Block>& blocks) {
  Node document;
  document.children.reserve(blocks.size());
  for (const Block& block : blocks) document.children.push_back(block.copy());
  return document;
}

}  // namespace markproof::markdown
