#include "codec/markdown/stream.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <span>

#include "codec/markdown/parse.hpp"
#include "codec/support/text.hpp"

namespace markproof::markdown {

struct Slice::Segment {
  Cut start;
  std::vector<Node> blocks;
  std::vector<Diagnostic> diagnostics;
};

namespace {

// Moves them out; `items` may be left empty once its last ones are taken.
template <typename T>
std::vector<T> take_range(std::vector<T>& items, std::size_t begin, std::size_t end) {
  if (begin >= end) return {};
  if (begin == 0 && end == items.size()) return std::move(items);
  return {std::make_move_iterator(items.data() + begin), std::make_move_iterator(items.data() + end)};
}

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
  Continuation(std::string_view source, Slice& slice) : source_(source), slice_(slice), kept_(slice.finished_) {}

  // `old_labels` are those that the previous result's tail defined.
  Result<> run(const std::vector<std::string>& old_labels) {
    if (kept_.end > source_.size()) return fail("the source is shorter than the one that it continues");
    Cut start{kept_.end, kept_.next_line};
    auto parsed = parse_from(start, source_.size());
    if (!parsed) return std::unexpected(std::move(parsed).error());
    slice_.tail_labels_ = unfinished(parsed->defined);
    if (slice_.tail_labels_ != old_labels) TRY(redo_affected(old_labels));

    const Cut last = parsed->cuts.empty() ? start : parsed->cuts.back();
    slice_.tail_ = take_range(parsed->blocks, last.blocks, parsed->blocks.size());
    slice_.tail_diagnostics_ = take_range(parsed->diagnostics, last.diagnostics, parsed->diagnostics.size());
    for (const Cut& end : parsed->cuts) {
      keep(end.offset,
           {start, take_range(parsed->blocks, start.blocks, end.blocks),
            take_range(parsed->diagnostics, start.diagnostics, end.diagnostics)},
           take_range(parsed->asked, start.asked, end.asked));
      start = end;
    }
    kept_.end = last.offset;
    kept_.next_line = last.line;
    if (last.defined > 0) finish_labels(std::span(parsed->defined).first(last.defined));
    return {};
  }

  [[nodiscard]] bool contains(const std::string& key) const override {
    return kept_.labels.find(key) != nullptr || std::ranges::binary_search(slice_.tail_labels_, key);
  }

 private:
  Result<Parsed> parse_from(const Cut& start, std::size_t end) {
    slice_.parsed_bytes_ += end - start.offset;
    return markdown::parse(source_.substr(0, end),
                           {.from = start.offset, .first_line = start.line, .known = this, .streaming = true});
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
      const Cut start = (*kept_.segments.find(end))->start;
      Parsed again = TRY(parse_from(start, end));
      keep(end, {start, std::move(again.blocks), (*kept_.segments.find(end))->diagnostics}, std::move(again.asked));
    }
    return {};
  }

  std::string_view source_;
  Slice& slice_;
  Finished& kept_;
};

Result<Slice> Slice::parse(std::string_view source, Strictness strictness, const Slice* previous) {
  static const Slice nothing;
  if (previous == nullptr) previous = &nothing;
  if (strictness == Strictness::Preview) source = without_cut_character(source);
  Result<Slice> next;
  next->finished_ = previous->finished_;
  if (auto done = Continuation(source, *next).run(previous->tail_labels_); !done) {
    next = std::unexpected(std::move(done).error());
  }
  return next;
}

template <typename Visitor>
void Slice::for_each_segment(const Visitor& visit) const {
  finished_.segments.visit_from(0, [&](std::size_t end, const auto& segment) {
    visit(end, *segment);
    return true;
  });
}

std::vector<const Node*> Slice::blocks() const {
  std::vector<const Node*> all;
  all.reserve(tail_.size() + 4);
  const auto add = [&](const std::vector<Node>& blocks) {
    for (const Node& block : blocks) all.push_back(&block);
  };
  for_each_segment([&](std::size_t, const Segment& segment) { add(segment.blocks); });
  add(tail_);
  return all;
}

Node Slice::document() const {
  Node document;
  for (const Node* block : blocks()) document.children.push_back(*block);
  return document;
}

std::vector<Diagnostic> Slice::diagnostics() const {
  std::vector<Diagnostic> all;
  const auto add = [&](const std::vector<Diagnostic>& some) { all.insert(all.end(), some.begin(), some.end()); };
  for_each_segment([&](std::size_t, const Segment& segment) { add(segment.diagnostics); });
  add(tail_diagnostics_);
  return all;
}

std::vector<std::size_t> Slice::segment_ends() const {
  std::vector<std::size_t> ends;
  for_each_segment([&](std::size_t end, const Segment&) { ends.push_back(end); });
  return ends;
}

std::uint64_t Slice::labels_digest() const {
  std::uint64_t digest = finished_.labels_digest;
  for (const std::string& label : tail_labels_) digest += hash_text(label);
  return digest;
}

}  // namespace markproof::markdown
