#include "codec/markdown/syntax/html_blocks.hpp"

#include "base/text.hpp"
#include "codec/markdown/cmark/scanners.hpp"
#include "codec/markdown/syntax/char_set.hpp"
#include "codec/markdown/syntax/lines.hpp"
#include "codec/markdown/syntax/tags.hpp"

namespace markproof::markdown {

namespace {

constexpr std::string_view kEmptyParagraph = "<p></p>";
constexpr std::string_view kLoneBreak = "<p><br/></p>";
constexpr std::string_view kDivEnd = "</div>";

bool is_div_text(std::string_view text) { return !text.empty() && !has_any(text, "<\r\n"); }

// What is between the tags is HTML, not Markdown, so it stays raw.
std::optional<Node> read_div_line(std::string_view html) {
  if (!html.starts_with("<div") || !html.ends_with(kDivEnd)) return std::nullopt;
  html.remove_suffix(kDivEnd.size());
  const std::size_t content = html.find('>') + 1;
  auto tag = read_tag(html.substr(0, content));
  if (!tag || tag->name != "div") return std::nullopt;
  if (content == html.size()) return carried_node(*tag);
  if (!is_div_text(html.substr(content))) return std::nullopt;
  Node div{Kind::Element, "div", std::move(tag->attributes)};
  div.children.emplace_back(Kind::HtmlBlock, std::string(html.substr(content)));
  return div;
}

}  // namespace

std::string_view trim_html_block(std::string_view html) {
  html = html.substr(0, html.find('\n', without_trailing(html, " \t\n").size()));
  const std::string_view indent = span_until(html, "<");
  return has_any(indent, "\t") ? html.substr(indent.size()) : html;
}

bool is_tag_lines(std::string_view html) {
  if (!html.ends_with('>')) return false;
  bool all = true;
  for_each_line(html, [&](std::string_view line) { all = all && read_block_tag(line); });
  return all;
}

Node read_html_block(std::string_view html) {
  if (html == kEmptyParagraph) return {Kind::Paragraph};
  if (html == kLoneBreak) return {.kind = Kind::Paragraph, .children = {{Kind::Break}}};
  if (auto div = read_div_line(html)) return std::move(*div);
  return {Kind::HtmlBlock, std::string(html)};
}

std::optional<std::string> spell_as_html_line(const Node& node) {
  if (node.kind == Kind::Paragraph && node.children.empty()) return std::string(kEmptyParagraph);
  if (node.children.size() != 1) return std::nullopt;
  const Node& child = node.children[0];
  if (node.kind == Kind::Paragraph && child.kind == Kind::Break) return std::string(kLoneBreak);
  if (node.kind != Kind::Element || node.text != "div" || child.kind != Kind::HtmlBlock || !is_div_text(child.text)) {
    return std::nullopt;
  }
  return open_tag("div", node.attributes).append(child.text).append(kDivEnd);
}

HtmlEnd html_block_end(const std::string& html) {
  const std::size_t indent = html.find_first_not_of(' ');
  const int kind = indent < 4 ? html_block_kind(std::string_view(html).substr(indent)) : 0;
  if (kind == 0 || html.contains('\r') || trim_html_block(html) != html) return HtmlEnd::Unspellable;
  if (kind >= 6) {
    const auto tag = read_tag(trim(std::string_view(html).substr(0, html.find('\n'))));
    const bool opens_callout = tag && tag->name == kCallout && !tag->closing;
    const bool structure = html.contains('\n') ? is_tag_lines(html) : read_html_block(html).kind != Kind::HtmlBlock;
    if (opens_callout || structure) return HtmlEnd::Unspellable;
  }
  HtmlEnd end = kind >= 6 ? HtmlEnd::BlankLine : HtmlEnd::ParentsEnd;
  for_each_line(html, [&](std::string_view line) {
    if (end == HtmlEnd::OwnMarker || (end == HtmlEnd::BlankLine && is_blank(line))) end = HtmlEnd::Unspellable;
    if (end == HtmlEnd::ParentsEnd && ends_html_block(kind, line)) end = HtmlEnd::OwnMarker;
  });
  return end;
}

}  // namespace markproof::markdown
