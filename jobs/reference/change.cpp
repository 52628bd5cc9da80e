#include "jobs/reference/change.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "base/clipped.hpp"
#include "base/text.hpp"

namespace markproof::reference {

namespace {

constexpr std::size_t kShownBytes = 80;
constexpr std::size_t kShownPieces = 60;

// A view without its blocks: what is there to read, with a space wherever words are apart.
std::string content_of(const View& view) {
  std::string content;
  bool apart = false;
  const auto add = [&](char c, const Marks& marks) {
    if (std::exchange(apart, false) && !content.empty()) content += ' ';
    unsigned bits = 0;
    for (const std::uint8_t count : marks) bits = 2 * bits + (count > 0 ? 1 : 0);
    content.append({c, static_cast<char>(bits)});
  };
  for (const Piece& piece : view) {
    const bool is_task = piece.tag() == "li" && piece.text != "li";
    const bool is_layout = !is_task && (is_block_tag(piece.tag()) || piece.tag() == "br");
    apart = apart || is_layout || piece.type == Piece::Type::Space || piece.type == Piece::Type::Line;
    if (is_layout || piece.type == Piece::Type::Comment) continue;
    for (const char c : replace_all(piece.text, "\u00A0", " ")) {
      if (is_space(c)) {
        apart = true;
      } else {
        add(c, piece.type == Piece::Type::Word ? piece.marks : Marks{});
      }
    }
  }
  return content;
}

// A view's elements and comments, and where text stands among them. Paragraphs count only where they part two texts,
// so a tight list has the skeleton of a loose one.
std::string skeleton_of(const View& view) {
  std::string skeleton;
  bool in_text = false;
  for (const Piece& piece : view) {
    const bool is_blank = piece.tag().empty() && trim(replace_all(piece.text, "\u00A0", " ")).empty();
    if (piece.tag() == "p") {
      in_text = false;
    } else if (piece.type == Piece::Type::Word || piece.type == Piece::Type::Line || is_blank) {
      if (!is_blank && !std::exchange(in_text, true)) skeleton += "text";
    } else {
      skeleton += html_of({&piece, 1});
      in_text = false;
    }
  }
  return skeleton;
}

// Where two texts of HTML part, or the start of the tag or character in which they do.
std::size_t parting_of(std::string_view a, std::string_view b) {
  std::size_t at = std::ranges::mismatch(a, b).in1 - a.begin();
  const auto bracket = a.substr(0, at).find_last_of("<>");
  if (bracket != std::string_view::npos && a[bracket] == '<') return bracket;
  while (at > 0 && at < a.size() && is_continuation(a[at])) --at;
  return at;
}

// What some HTML starts by opening: "<em>", "math", "HTML"; or "" for text, a closing tag or the end. A signature
// holds no text of the document, so it names only the tags that Markdown spells.
std::string opened_by(std::string_view html) {
  constexpr auto kSpelled = std::to_array<std::string_view>(
      {"p",  "h1",  "h2",       "h3",   "h4", "h5", "h6",  "blockquote", "hr", "ul", "ol",
       "li", "pre", "footnote", "note", "br", "a",  "img", "table",      "tr", "td"});
  constexpr auto kExtensions = std::to_array<std::string_view>(
      {"md-math", "md-math-block", "md-front-matter", "md-directive", "md-callout", "md-macro"});
  if (!html.starts_with('<') || html.starts_with("</")) return "";
  std::string_view name = html.substr(1, html.find_first_of(" >") - 1);
  if (std::ranges::count(kExtensions, name) > 0) return replace_all(name.substr(3), "-", " ");
  if (name == "th") name = "td";
  if (name == "info") name = "pre";
  return std::ranges::count(kSpelled, name) + std::ranges::count(kMarkTags, name) > 0 ? concat({"<", name, ">"})
                                                                                      : "HTML";
}

// It names one thing. What stands in the place of a lost tag is whatever happened to follow it.
std::string signature_of(std::string_view shared, std::string_view before, std::string_view after) {
  const std::string lost = opened_by(before);
  const std::string added = opened_by(after);
  if (before.starts_with("<info") || after.starts_with("<info")) return "<pre> changed";
  if (lost == added) return (lost.empty() ? "text" : lost) + " changed";
  const bool opens_item = shared.ends_with("<li>") || shared.ends_with(" to-do>") || shared.ends_with(" done>");
  if (opens_item && (lost == "<p>" || added == "<p>")) return "an item's spacing changed";
  return lost.empty() || (lost == "<p>" && !added.empty()) ? added + " is added" : lost + " is lost";
}

// A link's tags stand outside marks. So a link that is put around marked text would look like a lost mark, and a mark
// that has turned into text around a link would look like a lost link.
std::optional<std::string> signature_at_link(std::span<const Piece> before, std::span<const Piece> after) {
  if (before.size() < 2 || after.size() < 2) return std::nullopt;
  if (after[0].tag() == "a" && before[0].marks != Marks{} && before[0].marks == after[1].marks) return "<a> is added";
  if (before[0].tag() != "a" || before[0] != after[1]) return std::nullopt;
  return signature_of("", html_of(before.subspan(1, 1)), html_of(after.first(1)));
}

std::vector<std::uint64_t> keys_of(const View& view) {
  std::vector<std::uint64_t> keys;
  keys.reserve(view.size());
  for (const Piece& piece : view) {
    keys.push_back(
        hash_text(piece.text, 8 * std::bit_cast<std::uint64_t>(piece.marks) + std::to_underlying(piece.type)));
  }
  return keys;
}

}  // namespace

std::optional<Harm> harm_of(const View& before, const View& after) {
  if (before == after) return std::nullopt;
  if (content_of(before) != content_of(after)) return Harm::Content;
  return skeleton_of(before) != skeleton_of(after) ? Harm::Structure : Harm::Whitespace;
}

std::vector<std::size_t> align_views(const View& before, const View& after) {
  return align(keys_of(before), keys_of(after));
}

std::vector<Hunk> differing_stretches(const View& before, const View& after) {
  return hunks_of(align_views(before, after), before.size());
}

Change change_at(const View& before, const View& after, const Hunk& stretch) {
  // Both have the piece before a stretch, unless it is the first.
  const std::size_t context = stretch.before_begin > 0 && stretch.after_begin > 0 ? 1 : 0;
  const auto html_from = [&](const View& view, std::size_t begin) {
    const auto rest = std::span(view).subspan(begin - context);
    return html_of(rest.first(std::min(rest.size(), kShownPieces)));
  };
  const std::string one = html_from(before, stretch.before_begin);
  const std::string other = html_from(after, stretch.after_begin);
  const std::size_t at = parting_of(one, other);
  return {.signature = signature_at_link(std::span(before).subspan(stretch.before_begin),
                                         std::span(after).subspan(stretch.after_begin))
                           .value_or(signature_of(one.substr(0, at), one.substr(at), other.substr(at))),
          .expected = clipped(one.substr(at), kShownBytes),
          .actual = clipped(other.substr(at), kShownBytes)};
}

std::optional<Change> first_change(const View& before, const View& after) {
  if (before == after) return std::nullopt;
  const std::size_t at = std::ranges::mismatch(before, after).in1 - before.begin();
  return change_at(before, after, {.before_begin = at, .after_begin = at});
}

}  // namespace markproof::reference
