// compare_rendering and agreed_view: what a renderer must show, and where it is free.
#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "jobs/reference/doubts.hpp"
#include "jobs/reference/reading.hpp"
#include "jobs/reference/view_builder.hpp"

namespace markproof::reference {

namespace {

// The value of an element's attribute, or "".
std::string_view value_of(const Piece& piece, std::string_view attribute) {
  const std::string key = concat({" ", attribute, "=\""});
  const std::size_t at = piece.tag().empty() ? std::string::npos : piece.text.find(key);
  if (at == std::string::npos) return "";
  const std::string_view rest = std::string_view(piece.text).substr(at + key.size());
  return rest.substr(0, rest.find('"'));
}

std::string_view address_of(const Piece& piece) {
  return piece.tag() == "a" ? value_of(piece, "href") : piece.tag() == "img" ? value_of(piece, "src") : "";
}

// Sanitisers allow different schemes, but all allow these.
bool has_unusual_scheme(const Piece& piece) {
  const std::string_view address = address_of(piece);
  const std::size_t end = address.find_first_of(":/?#");
  if (end == std::string_view::npos || address[end] != ':') return false;
  const std::string scheme = ascii_lower(address.substr(0, end));
  return scheme != "http" && scheme != "https" && (piece.tag() != "a" || scheme != "mailto");
}

// What both readings do alike though the specification leaves it open, and other parsers differ: whether a language
// ends at a Unicode space, an address keeps blanks at its ends, and a later line of code or of a title keeps its
// indent.
bool is_left_open(const Piece& piece, std::string_view source) {
  if (piece.text == R"(pre lang="")") return true;
  const std::string_view language = value_of(piece, "lang");
  for (std::size_t at = 0; at < language.size(); ++at) {
    if (starts_with_blank(language.substr(at))) return true;
  }
  const std::string_view address = address_of(piece);
  for (const std::string_view blank : {"%20", "%09", "%0A", "%0C", "%0D"}) {
    if (address.starts_with(blank) || address.ends_with(blank)) return true;
  }
  const bool spans_lines = piece.marks[kCodeMark] > 0 ? piece.text.contains(' ') && !source.contains(piece.text)
                                                      : value_of(piece, "title").contains('\n');
  return spans_lines && (source.contains("\n ") || source.contains("\n\t") || source.contains(">  "));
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
  for (std::size_t at = 0; at < expected->size(); ++at) {
    if (is_left_open((*expected)[at], source)) doubts.add(at, at + 1, Doubt::Disputed);
  }
  const auto second = view_of_markdown(source, dialect, Reader::Md4c, choices);
  doubts.add_where_it_parts_from(second, Doubt::Disputed);
  doubts.add_where_it_parts_from(view_of_markdown(source, dialect, Reader::CmarkGfmAsRemark, choices), Doubt::Disputed);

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
    return is_extension_tag(piece.tag()) || may_be_emoji(piece, dialect) || is_left_open(piece, source) ||
           (sanitised && has_unusual_scheme(piece));
  };
  return std::ranges::any_of(*view, is_free) ? std::nullopt : view;
}

}  // namespace markproof::reference
