#include "jobs/reference/comparison.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "base/text.hpp"
#include "jobs/reference/document_html.hpp"
#include "jobs/reference/doubts.hpp"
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

}  // namespace

Unlike unlike_at(const Hunk& stretch, View expected, View actual) {
  return {change_at(expected, actual, stretch), harm_of(expected, actual).value_or(Harm::Content), std::move(expected),
          std::move(actual)};
}

Unlike too_deep(View expected) {
  return {.change = {.signature = "it nests too deep", .actual = "too many open elements"},
          .expected = std::move(expected)};
}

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

  const auto opinion_of = [&](Reader reader) {
    return SecondOpinion(*before, view_of_markdown(source, dialect, reader).value_or(*before),
                         view_of_markdown(saved, dialect, reader).value_or(*after));
  };
  const SecondOpinion md4c = opinion_of(Reader::Md4c);
  const std::array others{opinion_of(Reader::CmarkGfmAsRemark), opinion_of(Reader::CmarkGfmOnGitHub)};
  const BlindSpots blind_spots(*before, *after);
  for (const Hunk& stretch : differing_stretches(*before, *after)) {
    const auto shares = [&](const SecondOpinion& other) { return other.shares(stretch, *before, *after); };
    if (std::ranges::all_of(others, shares) && (blind_spots.cover(stretch) || shares(md4c))) {
      return unlike_at(stretch, *std::move(before), *std::move(after));
    }
  }
  return Doubt::Disputed;
}

Comparison compare_with_document(const Node& document, std::string_view saved, Dialect dialect) {
  const std::string expected_html = html_of_document(document);
  const std::string saved_html = html_of_markdown(saved, dialect);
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
  const View other = view_of_markdown(saved, dialect, Reader::Md4c).value_or(*actual);
  if (harm_of(*expected, other).value_or(Harm::Whitespace) == Harm::Whitespace) return Doubt::Disputed;
  const SecondOpinion md4c(*expected, *expected, other);
  Doubt doubt = Doubt::Disputed;
  for (const Hunk& stretch : differing_stretches(*expected, *actual)) {
    if (doubts.about(stretch) || owned.has_any(stretch.after_begin, stretch.after_end)) {
      doubt = Doubt::NoSpelling;
    } else if (md4c.shares(stretch, *expected, *actual)) {
      return unlike_at(stretch, *std::move(expected), *std::move(actual));
    }
  }
  return doubt;
}

}  // namespace markproof::reference
