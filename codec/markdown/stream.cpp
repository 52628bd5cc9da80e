#include "codec/markdown/stream.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <span>

#include "base/text.hpp"
#include "codec/markdown/read/parse.hpp"

namespace markproof::markdown {

namespace {

std::string_view without_cut_character(std::string_view source) {
  std::size_t start = source.size();
  while (start > 0 && source.size() - start < 3 && is_continuation(source[start - 1])) --start;
  if (start == 0) return source;
  const auto expected = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(source[--start])));
  return expected <= 4 && source.size() - start < expected ? source.substr(0, start) : source;
}

template <typename T>
void sort_unique(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

}  // namespace

// Turns a copy of a result's checkpoint into the result for a longer source.
class Slice::Continuation : public KnownLabels {
 public:
  Continuation(std::string_view source, Strictness strictness, Slice& slice)
      : source_(source), preview_(strictness == Strictness::Preview), slice_(slice), kept_(slice.finished_) {}

  // `old` is the previous result's tail, and `old_labels` are those that it defined.
  Result<> run(const Tail& old, const std::vector<std::string>& old_labels) {
    const Segment::Start& start = old.segment.start;
    if (start.offset > source_.size()) return fail("the source is shorter than the one that it continues");
    const auto tail = std::make_shared<Tail>();
    slice_.tail_ = tail;
    ParseOptions options = options_at(start);
    options.preview = preview_;
    // A strict result never rests on an abridgement.
    if (preview_) tail->abridgement = old.abridgement;
    const bool abridged = !tail->abridgement.elisions().empty();
    if (abridged && old.segment.blocks.size() == 1 && old.segment.blocks[0].kind == Kind::CodeBlock &&
        !old.segment.diagnostics.empty()) {
      tail->segment = old.segment;
      if (tail->abridgement.extend_code(source_, options, tail->segment.blocks[0])) return {};
    }

    std::optional<Parsed> parsed = tail->abridgement.parse(source_, options, slice_.parsed_bytes_);
    const bool starts_over = abridged && (!parsed || unfinished(parsed->defined) != old_labels);
    if (starts_over) tail->abridgement = {};
    if (starts_over || !abridged) parsed = TRY(parse_until(source_.size(), options));
    // A first parse may well be the only one.
    if (preview_ && !starts_over && parsed->cuts.empty() && !old.segment.blocks.empty()) {
      tail->abridgement.shorten(source_, options, *parsed, slice_.parsed_bytes_);
    }
    slice_.tail_labels_ = unfinished(parsed->defined);
    if (slice_.tail_labels_ != old_labels) TRY(redo_affected(old_labels));

    SegmentCutter cutter(*parsed, start);
    for (const Cut& end : parsed->cuts) {
      std::vector<std::string> asked = cutter.take_asked(end);
      keep(end.offset, cutter.take(end), std::move(asked));
    }
    kept_.count += parsed->cuts.size();
    tail->segment = cutter.take_rest();
    const std::size_t defined = parsed->cuts.empty() ? 0 : parsed->cuts.back().defined;
    if (defined > 0) finish_labels(std::span(parsed->defined).first(defined));
    return {};
  }

  [[nodiscard]] bool contains(const std::string& key) const override {
    return kept_.labels.find(key) != nullptr || std::ranges::binary_search(slice_.tail_labels_, key);
  }

 private:
  [[nodiscard]] ParseOptions options_at(const Segment::Start& start) const {
    return {.from = start.offset,
            .first_line = start.line,
            .cells_above = start.cells_above,
            .known = this,
            .streaming = true};
  }

  Result<Parsed> parse_until(std::size_t end, const ParseOptions& options) {
    slice_.parsed_bytes_ += end - options.from;
    return markdown::parse(source_.substr(0, end), options);
  }

  void keep(std::size_t end, Segment segment, std::vector<std::string> asked) {
    kept_.segments.set(end, std::make_shared<Segment>(std::move(segment)));
    sort_unique(asked);
    for (std::string& label : asked) {
      if (kept_.labels.find(label) == nullptr) kept_.askers.set({std::move(label), end}, true);
    }
  }

  // Those that no finished segment defines, sorted.
  [[nodiscard]] std::vector<std::string> unfinished(std::span<const std::string> labels) const {
    std::vector<std::string> found;
    std::ranges::copy_if(labels, std::back_inserter(found), [&](auto& label) { return !kept_.labels.find(label); });
    sort_unique(found);
    return found;
  }

  void finish_labels(std::span<const std::string> defined) {
    for (std::string& label : unfinished(defined)) {
      kept_.labels_digest += hash_text(label);
      kept_.labels.set(std::move(label), true);
    }
    slice_.tail_labels_ = unfinished(slice_.tail_labels_);
  }

  Result<> redo_affected(const std::vector<std::string>& old_labels) {
    std::vector<std::string> changed;
    std::ranges::set_symmetric_difference(old_labels, slice_.tail_labels_, std::back_inserter(changed));
    std::vector<std::size_t> ends;
    for (const std::string& label : changed) {
      kept_.askers.visit_from({label, 0}, [&](const auto& asker, bool) {
        if (asker.first == label) ends.push_back(asker.second);
        return asker.first == label;
      });
    }
    sort_unique(ends);
    for (const std::size_t end : ends) {
      const Segment& old = **kept_.segments.find(end);
      Parsed again = TRY(parse_until(end, options_at(old.start)));
      keep(end, old.with_blocks(std::move(again.blocks)), std::move(again.asked));
    }
    return {};
  }

  std::string_view source_;
  bool preview_;
  Slice& slice_;
  Finished& kept_;
};

Result<Slice> Slice::parse(std::string_view source, Strictness strictness, const Slice* previous) {
  static const Slice nothing;
  static const Tail no_tail;
  if (previous == nullptr) previous = &nothing;
  if (strictness == Strictness::Preview) source = without_cut_character(source);
  Slice next;
  next.finished_ = previous->finished_;
  TRY(Continuation(source, strictness, next).run(previous->tail_ ? *previous->tail_ : no_tail, previous->tail_labels_));
  return next;
}

template <typename Visitor>
void Slice::for_each_segment(const Visitor& visit) const {
  finished_.segments.for_each([&](std::size_t, const auto& segment) { visit(*segment); });
  if (tail_) visit(tail_->segment);
}

std::vector<Block> Slice::blocks() const {
  std::vector<Block> all;
  all.reserve(finished_.count + 1);
  Looseness looseness;
  for_each_segment([&](const Segment& segment) {
    std::span<const Node> blocks = segment.blocks;
    if (segment.start.in_block) {
      Attributes& attributes = all.back().join(blocks[0]);
      looseness |= segment.looseness;
      if (!segment.ends_in_block && looseness.is_loose()) attributes.set("loose", "true");
      blocks = blocks.subspan(1);
    } else {
      looseness = segment.looseness;
    }
    for (const Node& block : blocks) all.emplace_back(block);
  });
  if (tail_ && !tail_->abridgement.elisions().empty()) {
    for (Block& block : std::span(all).last(tail_->segment.blocks.size())) block.tail_ = tail_.get();
  }
  return all;
}

Node Slice::document() const { return document_of(blocks()); }

std::vector<Diagnostic> Slice::diagnostics() const {
  std::vector<Diagnostic> all;
  for_each_segment(
      [&](const Segment& segment) { all.insert(all.end(), segment.diagnostics.begin(), segment.diagnostics.end()); });
  return all;
}

std::vector<std::size_t> Slice::segment_ends() const {
  std::vector<std::size_t> ends;
  ends.reserve(finished_.count);
  finished_.segments.for_each([&](std::size_t end, const auto&) { ends.push_back(end); });
  return ends;
}

std::uint64_t Slice::labels_digest() const {
  std::uint64_t digest = finished_.labels_digest;
  for (const std::string& label : tail_labels_) digest += hash_text(label);
  return digest;
}

}  // namespace markproof::markdown
