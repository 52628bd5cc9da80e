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
  Cut end;
  std::vector<Node> blocks;
  std::vector<std::string> asked;
  std::vector<Diagnostic> diagnostics;
};

// A list that shares its older links, so that a continuation costs nothing for the segments that it keeps.
struct Slice::Chain {
  std::shared_ptr<const Segment> segment;
  mutable std::shared_ptr<const Chain> earlier;

  Chain(std::shared_ptr<const Segment> newest, std::shared_ptr<const Chain> rest)
      : segment(std::move(newest)), earlier(std::move(rest)) {}
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;
  // Unlinks in a loop: a long list would overflow the stack.
  ~Chain() {
    while (earlier && earlier.use_count() == 1) earlier = std::shared_ptr(std::move(earlier->earlier));
  }
};

namespace {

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

}  // namespace

// One continuation.
struct Slice::Parse {
  std::string_view source;
  Slice next;
  std::vector<std::string> fresh_labels;  // defined in the text that was parsed, sorted, without the known ones

  Result<> run(const Slice& previous) {
    next.finished_ = previous.finished_;
    next.finished_labels_ = previous.finished_labels_;
    next.finished_digest_ = previous.finished_digest_;
    Cut start{.line = 1};
    if (next.finished_) start = {next.finished_->segment->end.offset, next.finished_->segment->end.line};
    if (start.offset > source.size()) return fail("the source is shorter than the one that it continues");
    Parsed parsed = TRY(parse_from(start, source.size(), next.finished_labels_.get()));

    fresh_labels = new_labels(parsed.defined);
    if (next.finished_ && fresh_labels != previous.tail_labels_) TRY(redo_affected(previous.tail_labels_));

    const Cut last = parsed.cuts.empty() ? start : parsed.cuts.back();
    finish_labels(std::span(parsed.defined).first(last.defined));
    next.tail_ = take_range(parsed.blocks, last.blocks, parsed.blocks.size());
    next.tail_diagnostics_ = take_range(parsed.diagnostics, last.diagnostics, parsed.diagnostics.size());
    for (const Cut& end : parsed.cuts) {
      push(std::make_shared<Segment>(start, end, take_range(parsed.blocks, start.blocks, end.blocks),
                                     take_range(parsed.asked, start.asked, end.asked),
                                     take_range(parsed.diagnostics, start.diagnostics, end.diagnostics)));
      start = end;
    }
    return {};
  }

  Result<Parsed> parse_from(const Cut& start, std::size_t end, const Labels* known) {
    next.parsed_bytes_ += end - start.offset;
    return markdown::parse(source.substr(0, end),
                           {.from = start.offset, .first_line = start.line, .known = known, .streaming = true});
  }

  void push(std::shared_ptr<const Segment> segment) {
    next.finished_ = std::make_shared<Chain>(std::move(segment), std::move(next.finished_));
  }

  [[nodiscard]] std::vector<std::string> new_labels(std::span<const std::string> labels) const {
    std::vector<std::string> found;
    std::ranges::copy_if(labels, std::back_inserter(found), [&](const std::string& label) {
      return !next.finished_labels_ || !next.finished_labels_->contains(label);
    });
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return found;
  }

  [[nodiscard]] Labels known_with(std::span<const std::string> more) const {
    Labels labels = next.finished_labels_ ? *next.finished_labels_ : Labels();
    labels.insert(more.begin(), more.end());
    return labels;
  }

  void finish_labels(std::span<const std::string> defined) {
    if (const auto added = new_labels(defined); !added.empty()) {
      next.finished_labels_ = std::make_shared<Labels>(known_with(added));
      for (const std::string& label : added) next.finished_digest_ += hash_text(label);
    }
    next.tail_labels_ = new_labels(fresh_labels);
    next.labels_digest_ = next.finished_digest_;
    for (const std::string& label : next.tail_labels_) next.labels_digest_ += hash_text(label);
  }

  Result<> redo_affected(const std::vector<std::string>& old_labels) {
    std::vector<std::string> changed;
    std::ranges::set_symmetric_difference(old_labels, fresh_labels, std::back_inserter(changed));
    const auto is_affected = [&](const Segment& segment) {
      return std::ranges::any_of(segment.asked,
                                 [&](auto& label) { return std::ranges::binary_search(changed, label); });
    };
    const Chain* oldest = nullptr;
    for (const Chain* link = next.finished_.get(); link != nullptr; link = link->earlier.get()) {
      if (is_affected(*link->segment)) oldest = link;
    }
    if (oldest == nullptr) return {};
    std::vector<std::shared_ptr<const Segment>> newer{next.finished_->segment};
    for (const Chain* link = next.finished_.get(); link != oldest;)
      newer.push_back((link = link->earlier.get())->segment);
    next.finished_ = std::shared_ptr(oldest->earlier);
    const Labels known = known_with(fresh_labels);
    for (auto old = newer.rbegin(); old != newer.rend(); ++old) {
      const Segment& segment = **old;
      if (!is_affected(segment)) {
        push(*old);
        continue;
      }
      Parsed again = TRY(parse_from(segment.start, segment.end.offset, &known));
      push(std::make_shared<Segment>(segment.start, segment.end, std::move(again.blocks), std::move(again.asked),
                                     segment.diagnostics));
    }
    return {};
  }
};

Result<Slice> Slice::parse(std::string_view source, Strictness strictness, const Slice* previous) {
  static const Slice nothing;
  Parse parse{strictness == Strictness::Preview ? without_cut_character(source) : source};
  TRY(parse.run(previous != nullptr ? *previous : nothing));
  return std::move(parse.next);
}

std::vector<std::shared_ptr<const Slice::Segment>> Slice::segments() const {
  std::vector<std::shared_ptr<const Segment>> all;
  for (const Chain* link = finished_.get(); link != nullptr; link = link->earlier.get()) all.push_back(link->segment);
  std::ranges::reverse(all);
  return all;
}

std::vector<const Node*> Slice::blocks() const {
  std::vector<const Node*> all;
  const auto add_backwards = [&](const std::vector<Node>& blocks) {
    for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) all.push_back(&*block);
  };
  add_backwards(tail_);
  for (const Chain* link = finished_.get(); link != nullptr; link = link->earlier.get())
    add_backwards(link->segment->blocks);
  std::ranges::reverse(all);
  return all;
}

Node Slice::document() const {
  Node document;
  for (const Node* block : blocks()) document.children.push_back(*block);
  return document;
}

std::vector<Diagnostic> Slice::diagnostics() const {
  std::vector<Diagnostic> all;
  for (const auto& segment : segments()) std::ranges::copy(segment->diagnostics, std::back_inserter(all));
  std::ranges::copy(tail_diagnostics_, std::back_inserter(all));
  return all;
}

std::vector<std::size_t> Slice::segment_ends() const {
  std::vector<std::size_t> ends;
  for (const Chain* link = finished_.get(); link != nullptr; link = link->earlier.get()) {
    ends.push_back(link->segment->end.offset);
  }
  std::ranges::reverse(ends);
  return ends;
}

}  // namespace markproof::markdown
