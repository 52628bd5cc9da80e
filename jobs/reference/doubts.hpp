// What the comparisons share.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "jobs/reference/comparison.hpp"

namespace markproof::reference {

Unlike unlike_at(const Hunk& stretch, View expected, View actual);
// For a codec's output that nests deeper than a view may, where its source does not.
Unlike too_deep(View expected);

// The spots of a view that cannot be judged.
class Doubts {
 public:
  explicit Doubts(const View& view) : view_(view), of_pieces_(view.size()), at_boundaries_(view.size() + 1) {}

  void add(std::size_t begin, std::size_t end, Doubt doubt) {
    for (std::size_t at = begin; at <= end; ++at) {
      if (at < end && !of_pieces_[at]) of_pieces_[at] = doubt;
      if (!at_boundaries_[at]) at_boundaries_[at] = doubt;
    }
  }
  void add_where_it_parts_from(const std::optional<View>& other, Doubt doubt) {
    if (!other) return;
    for (const Hunk& stretch : differing_stretches(view_, *other)) add(stretch.before_begin, stretch.before_end, doubt);
  }
  // Each piece that is picked, with all that it holds.
  template <typename Pick>
  void add_elements(const Pick& pick, Doubt doubt) {
    for (std::size_t begin = 0; begin < view_.size(); ++begin) {
      if (view_[begin].type == Piece::Type::Close || !pick(view_[begin])) continue;
      std::size_t end = begin;
      for (int depth = 0; end == begin || depth > 0; ++end) {
        depth += (view_[end].type == Piece::Type::Open ? 1 : 0) - (view_[end].type == Piece::Type::Close ? 1 : 0);
      }
      add(begin, end, doubt);
      begin = end - 1;
    }
  }

  [[nodiscard]] bool has_any(std::size_t begin, std::size_t end) const {
    return std::ranges::any_of(std::span(of_pieces_).subspan(begin, end - begin), &std::optional<Doubt>::has_value);
  }

  // Nothing, if the stretch has a piece that is beyond doubt, or touches no doubt at all.
  [[nodiscard]] std::optional<Doubt> about(const Hunk& stretch) const {
    for (std::size_t at = stretch.before_begin; at < stretch.before_end; ++at) {
      if (!of_pieces_[at] && view_[at].type != Piece::Type::Space) return std::nullopt;
    }
    for (std::size_t at = stretch.before_begin; at <= stretch.before_end; ++at) {
      if (at_boundaries_[at]) return at_boundaries_[at];
    }
    return std::nullopt;
  }

 private:
  const View& view_;
  std::vector<std::optional<Doubt>> of_pieces_;
  std::vector<std::optional<Doubt>> at_boundaries_;
};

}  // namespace markproof::reference
