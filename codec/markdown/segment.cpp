#include "codec/markdown/segment.hpp"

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

}  // namespace markproof::markdown
