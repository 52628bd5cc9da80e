#include "jobs/reference/comparison.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "jobs/reference/document_html.hpp"
#include "jobs/reference/reading.hpp"

namespace markproof::reference {

namespace {

using Pieces = std::span<const Piece>;

Pieces lost_in(const Hunk& stretch, const View& before) {
  return Pieces(before).subspan(stretch.before_begin, stretch.before_end - stretch.before_begin);
}
Pieces added_in(const Hunk& stretch, const View& after) {
  return Pieces(after).subspan(stretch.after_begin, stretch.after_end - stretch.after_begin);
}

Unlike unlike_at(const Hunk& stretch, View expected, View actual) {
  return {change_at(expected, actual, stretch), harm_of(expected, actual).value_or(Harm::Content), std::move(expected),
          std::move(actual)};
}

Unlike too_deep(View expected) {
  return {.change = {.signature = "it nests too deep", .actual = "too many open elements"},
          .expected = std::move(expected)};
}

// The differences that a second reading sees, placed in the first reading's view of the source.
class SecondOpinion {
 public:
  SecondOpinion(const View& first_before, const View& before, const View& after) {
    const std::vector<std::size_t> partners = align_views(first_before, before);
    // For each boundary between pieces of `before`, the boundaries in `first_before` that it may be.
    std::vector<std::size_t> earliest(before.size() + 1, 0);
    std::vector<std::size_t> latest(before.size() + 1, first_before.size());
    for (std::size_t at = 0; at < before.size(); ++at) {
      earliest[at + 1] = partners[at] != kUnpaired ? partners[at] + 1 : earliest[at];
    }
    for (std::size_t at = before.size(); at-- > 0;) {
      latest[at] = partners[at] != kUnpaired ? partners[at] : latest[at + 1];
    }
    for (const Hunk& stretch : differing_stretches(before, after)) {
      places_.emplace_back(earliest[stretch.before_begin], latest[stretch.before_end]);
      changes_.emplace(html_of(lost_in(stretch, before)), html_of(added_in(stretch, after)));
    }
  }

  // Whether it sees a difference at that place, or that very difference: two diffs may place one change apart.
  [[nodiscard]] bool shares(const Hunk& stretch, const View& before, const View& after) const {
    const auto place = std::ranges::lower_bound(places_, stretch.before_begin, {}, &Place::second);
    if (place != places_.end() && place->first <= stretch.before_end) return true;
    return changes_.contains({html_of(lost_in(stretch, before)), html_of(added_in(stretch, after))});
  }

 private:
  using Place = std::pair<std::size_t, std::size_t>;
  std::vector<Place> places_;
  std::set<std::pair<std::string, std::string>> changes_;
};

// md4c shows neither footnotes nor the rest of an info string, so cmark-gfm judges those alone.
class BlindSpots {
 public:
  BlindSpots(const View& before, const View& after)
      : before_(before), after_(after), notes_(std::ranges::find(before, "footnote", &Piece::tag) - before.begin()) {}

  [[nodiscard]] bool cover(const Hunk& stretch) const {
    const auto is_unseen = [](const Piece& piece) {
      return piece.tag() == "note" || piece.tag() == "footnote" || piece.tag() == "info";
    };
    return stretch.before_end > notes_ || std::ranges::any_of(lost_in(stretch, before_), is_unseen) ||
           std::ranges::any_of(added_in(stretch, after_), is_unseen);
  }

 private:
  const View& before_;
  const View& after_;
  std::size_t notes_;  // where the footnotes start; they are last
};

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

// Sanitisers allow different schemes, but all allow these.
bool has_unusual_scheme(const Piece& piece) {
  const bool link = piece.tag() == "a";
  const std::string_view key = link ? " href=\"" : " src=\"";
  const std::size_t at = link || piece.tag() == "img" ? piece.text.find(key) : std::string::npos;
  if (at == std::string::npos) return false;
  const std::string_view address = std::string_view(piece.text).substr(at + key.size());
  const std::size_t end = address.find_first_of(":/?#\"");
  const std::string scheme = ascii_lower(address.substr(0, end));
  return address[end] == ':' && scheme != "http" && scheme != "https" && (!link || scheme != "mailto");
}

bool may_be_emoji(const Piece& piece, Dialect dialect) {
  return dialect.has(Feature::Emoji) && piece.type == Piece::Type::Word && std::ranges::count(piece.text, ':') > 1;
}

void add_extension_doubts(Doubts& doubts, const View& view, Dialect dialect) {
  const auto holds_blocks = [](const Piece& piece) {
    return piece.tag() == "md-directive" || piece.tag() == "md-callout";
  };
  doubts.add_elements([&](const Piece& piece) { return is_extension_tag(piece.tag()) && !holds_blocks(piece); },
                      Doubt::Extension);
  for (std::size_t at = 0; at < view.size(); ++at) {
    const Piece& piece = view[at];
    if (holds_blocks(piece) || may_be_emoji(piece, dialect)) doubts.add(at, at + 1, Doubt::Extension);
  }
}

}  // namespace

Comparison compare_meaning(std::string_view source, std::string_view saved, Dialect dialect) {
  // A newline that only ends the last line means nothing.
  const auto ended = [](std::string_view text) { return text.substr(0, text.size() - (text.ends_with('\n') ? 1 : 0)); };
  if (ended(source) == ended(saved)) return Alike{};
  const std::string source_html = html_of_markdown(source, dialect);
  const std::string saved_html = html_of_markdown(saved, dialect);
  if (source_html == saved_html) return Alike{};
  auto before = view_of_html(source_html);
  auto after = view_of_html(saved_html);
  if (!before) return Doubt::TooDeep;
  if (!after) return too_deep(*std::move(before));
  if (before == after) return Alike{};

  const SecondOpinion second(*before, view_of_markdown(source, dialect, Reader::Md4c).value_or(*before),
                             view_of_markdown(saved, dialect, Reader::Md4c).value_or(*after));
  const BlindSpots blind_spots(*before, *after);
  for (const Hunk& stretch : differing_stretches(*before, *after)) {
    if (blind_spots.cover(stretch) || second.shares(stretch, *before, *after)) {
      return unlike_at(stretch, *std::move(before), *std::move(after));
    }
  }
  return Doubt::Disputed;
}

Comparison compare_rendering(std::string_view source, std::string_view html, Dialect dialect, const Choices& choices) {
  // A renderer without raw HTML may find it and escape it, or may not look for it.
  const bool sanitised = choices.sanitised || !dialect.has(Feature::Html);
  const Dialect without_html = dialect.without({Feature::Html});
  dialect.set(Feature::Html, true);
  const std::string expected_html = html_of_markdown(source, dialect);
  if (trim(expected_html) == trim(html)) return Alike{};
  auto expected = view_of_html(expected_html, choices);
  auto actual = view_of_html(html, choices);
  if (!expected) return Doubt::TooDeep;
  if (!actual) return too_deep(*std::move(expected));
  if (expected == actual) return Alike{};

  Doubts doubts(*expected);
  add_extension_doubts(doubts, *expected, dialect);
  if (sanitised && source.contains('<')) {
    for (const auto& allowed : {view_of_markdown(source, dialect, Reader::CmarkGfmWithoutHtml, choices),
                                view_of_markdown(source, without_html, Reader::CmarkGfm, choices)}) {
      if (allowed == actual) return Alike{};
      doubts.add_where_it_parts_from(allowed, Doubt::Sanitised);
    }
  }
  if (sanitised) doubts.add_elements(has_unusual_scheme, Doubt::Sanitised);
  const auto second = view_of_markdown(source, dialect, Reader::Md4c, choices);
  doubts.add_where_it_parts_from(second, Doubt::Disputed);

  Doubt first_doubt = Doubt::Disputed;
  for (bool first = true; const Hunk& stretch : differing_stretches(*expected, *actual)) {
    const auto doubt = doubts.about(stretch);
    if (!doubt && second != actual) return unlike_at(stretch, *std::move(expected), *std::move(actual));
    if (std::exchange(first, false)) first_doubt = doubt.value_or(Doubt::Disputed);
  }
  return first_doubt;
}

std::optional<View> agreed_view(std::string_view source, Dialect dialect, const Choices& choices) {
  const bool sanitised = choices.sanitised || !dialect.has(Feature::Html);
  dialect.set(Feature::Html, true);
  auto view = view_of_markdown(source, dialect, Reader::CmarkGfm, choices);
  if (!view || view != view_of_markdown(source, dialect, Reader::Md4c, choices)) return std::nullopt;
  if (sanitised && source.contains('<') &&
      view != view_of_markdown(source, dialect, Reader::CmarkGfmWithoutHtml, choices)) {
    return std::nullopt;
  }
  const auto is_free = [&](const Piece& piece) {
    return is_extension_tag(piece.tag()) || may_be_emoji(piece, dialect) || (sanitised && has_unusual_scheme(piece));
  };
  return std::ranges::any_of(*view, is_free) ? std::nullopt : view;
}

Comparison compare_with_document(const Node& document, std::string_view saved, std::span<const Dialect> dialects) {
  const std::string expected_html = html_of_document(document);
  const std::string saved_html = html_of_markdown(saved, dialects.front());
  if (expected_html == saved_html) return Alike{};
  auto expected = view_of_html(expected_html);
  auto actual = view_of_html(saved_html);
  if (!expected) return Doubt::TooDeep;
  if (!actual) return too_deep(*std::move(expected));
  if (harm_of(*expected, *actual).value_or(Harm::Whitespace) == Harm::Whitespace) return Alike{};

  Doubts doubts(*expected);
  doubts.add_elements([](const Piece& piece) { return piece.tag() == kNoSpellingTag; }, Doubt::NoSpelling);
  // docs/markdown.md describes this attribute, by which a serializer owns that it has no spelling for a node.
  Doubts owned(*actual);
  owned.add_elements([](const Piece& piece) { return !piece.tag().empty() && piece.text.contains(" data-markproof="); },
                     Doubt::NoSpelling);
  std::vector<SecondOpinion> others;
  for (const Dialect dialect : dialects) {
    const auto other = view_of_markdown(saved, dialect, Reader::Md4c).value_or(*actual);
    if (harm_of(*expected, other).value_or(Harm::Whitespace) == Harm::Whitespace) return Doubt::Disputed;
    others.emplace_back(*expected, *expected, other);
  }
  Doubt doubt = Doubt::Disputed;
  for (const Hunk& stretch : differing_stretches(*expected, *actual)) {
    const auto shares = [&](const SecondOpinion& other) { return other.shares(stretch, *expected, *actual); };
    if (doubts.about(stretch) || owned.has_any(stretch.after_begin, stretch.after_end)) {
      doubt = Doubt::NoSpelling;
    } else if (std::ranges::all_of(others, shares)) {
      return unlike_at(stretch, *std::move(expected), *std::move(actual));
    }
  }
  return doubt;
}

}  // namespace markproof::reference
