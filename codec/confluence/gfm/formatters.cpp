#include "codec/confluence/gfm/formatters.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "codec/confluence/model/vocabulary.hpp"

namespace markproof::confluence {

namespace {

// prettier trims the lines of all code, and formats that whose info starts with the name of a language that it has.
bool is_formatted_by_prettier(const Node& code) {
  const std::string lines = code.text + '\n';
  if (lines.contains(" \n") || lines.contains("\t\n")) return true;
  const std::string_view info = code.attributes.get("info");
  const std::string_view word(
      info.begin(), std::ranges::find_if_not(info, [](char c) { return is_alnum(c) || c == '-' || c == '_'; }));
  return word.starts_with("js") ||
         is_one_of(word, {"angular", "cjs",        "css",        "cts", "es6",   "flow",       "geojson", "gql",
                          "graphql", "handlebars", "hbs",        "htm", "html",  "javascript", "less",    "markdown",
                          "md",      "mdx",        "mjml",       "mjs", "mts",   "node",       "postcss", "scss",
                          "ts",      "tsx",        "typescript", "vue", "xhtml", "yaml",       "yml"});
}

bool is_padded(std::string_view text) { return trim(text).size() != text.size(); }

// The rules of markdownlint whose fixes would change what the node says.
void add_harmful_rules(const Node& node, std::set<std::string_view>& rules) {
  const auto holds = [&](std::string_view part) {
    return node.text.contains(part) || std::ranges::any_of(node.attributes, [&](const Attribute& attribute) {
             return attribute.value.contains(part);
           });
  };
  if (holds("\t")) rules.insert("no-hard-tabs");
  if (holds(")[") && node.kind != Kind::Code && node.kind != Kind::CodeBlock) rules.insert("no-reversed-links");
  if (node.kind == Kind::Text && node.text.starts_with('#')) rules.insert("no-missing-space-atx");
  if (node.kind == Kind::CodeBlock && trim(node.text).starts_with('$')) rules.insert("commands-show-output");
  if (node.kind == Kind::Code && is_padded(node.text)) rules.insert("no-space-in-code");
  if (node.kind == Kind::List && !is_one_of(node.attributes.get("start"), {"", "1"})) rules.insert("ol-prefix");
  if (node.kind == Kind::Link && node.attributes.get("url").starts_with('#')) rules.insert("link-fragments");
  if (node.children.empty()) return;
  // Only their different markers keep two lists apart, or two marks that touch.
  for (std::size_t at = 0; at < node.children.size(); ++at) {
    const Kind kind = node.children[at].kind;
    const Kind before = at > 0 ? node.children[at - 1].kind : node.kind;
    if (kind == Kind::List && before == Kind::List) rules.insert("ul-style");
    const bool ends_mark = at + 1 == node.children.size() && is_emphasis(node.kind);
    if (is_emphasis(kind) && (is_emphasis(before) || ends_mark)) rules.insert({"emphasis-style", "strong-style"});
  }
  const std::string_view first =
      node.children.front().kind == Kind::Text ? std::string_view(node.children.front().text) : std::string_view();
  const std::string_view last =
      node.children.back().kind == Kind::Text ? std::string_view(node.children.back().text) : std::string_view();
  const auto is_plain = [](char c) { return c > ' ' && c < 0x7F; };
  const bool has_plain_edges = (first.empty() || is_plain(first.front())) && (last.empty() || is_plain(last.back()));
  if (has_plain_edges && node.kind != Kind::Heading) return;
  // To markdownlint, no-break and wide spaces are spaces too.
  for (const std::string_view space : {" ", "\u00A0", "\u2002", "\u2003", "\u2009", "\u202F", "\u3000", "\uFEFF"}) {
    if (!first.starts_with(space) && !last.ends_with(space)) continue;
    if (node.kind == Kind::Link) rules.insert("no-space-in-links");
    if (node.kind == Kind::Heading) rules.insert("no-multiple-space-atx");
    if (!is_inline(node.kind)) rules.insert({"no-multiple-blanks", "no-trailing-spaces"});
  }
  for (const std::string_view mark : {".", ",", ";", ":", "!", "。", "，", "；", "：", "！"}) {
    if (node.kind == Kind::Heading && last.ends_with(mark)) rules.insert("no-trailing-punctuation");
  }
}

void shield_blocks(Node& parent) {
  if (info(parent.kind).content == Content::Inlines) return;
  const auto needs_shield = [](const Node& block) {
    return block.kind == Kind::CodeBlock && is_formatted_by_prettier(block);
  };
  for (Node& child : parent.children) {
    const bool is_spacer = child.kind == Kind::Paragraph && child.children.size() == 1 &&
                           child.children.front() == Node{Kind::Text, "\u00A0"};
    if (is_spacer) child = {Kind::HtmlBlock, std::string(kSpacer)};
    shield_blocks(child);
  }
  if (std::ranges::none_of(parent.children, needs_shield)) return;
  for (Node& block : std::exchange(parent.children, {})) {
    if (needs_shield(block)) parent.children.push_back({Kind::HtmlBlock, "<!-- prettier-ignore -->"});
    parent.children.push_back(std::move(block));
  }
}

}  // namespace

void add_formatter_comments(Node& document) {
  shield_blocks(document);
  std::set<std::string_view> rules;
  for_each_node(document, [&](const Node& node) { add_harmful_rules(node, rules); });
  if (rules.empty()) return;
  std::string comment = "<!-- markdownlint-disable";
  for (const std::string_view rule : rules) comment.append(" ").append(rule);
  document.children.insert(document.children.begin(), {Kind::HtmlBlock, comment + " -->"});
}

bool is_formatter_comment(std::string_view html) {
  html = trim(html);
  return (html.starts_with("<!-- prettier-ignore") || html.starts_with("<!-- markdownlint-")) &&
         html.find("-->") + 3 == html.size();
}

}  // namespace markproof::confluence
