#include "codec/confluence/model/normalise.hpp"

#include <array>

#include "base/text.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/markdown/markdown.hpp"

namespace markproof::confluence {

namespace {

using Inlines = std::vector<Node>;

// Takes the whitespace off the start or the end of a Text node, which may be left empty.
std::string take_leading_space(Node& node) {
  if (node.kind != Kind::Text) return {};
  std::string space(node.text.begin(), std::ranges::find_if_not(node.text, is_space));
  node.text.erase(0, space.size());
  return space;
}

std::string take_trailing_space(Node& node) {
  if (node.kind != Kind::Text) return {};
  std::string space(std::find_if_not(node.text.rbegin(), node.text.rend(), is_space).base(), node.text.end());
  node.text.resize(node.text.size() - space.size());
  return space;
}

void drop_empty_text(Inlines& inlines) {
  std::erase_if(inlines, [](const Node& node) { return node.kind == Kind::Text && node.text.empty(); });
}

// Storage has no soft break: whitespace around a newline shows as one space.
void collapse_soft_breaks(Inlines& inlines) {
  for (Node& node : inlines) {
    if (node.kind != Kind::Text && node.kind != Kind::Code) continue;
    if (!node.text.contains('\n') && !node.text.contains('\r')) continue;
    std::string& text = node.text;
    auto kept = text.begin();
    for (auto at = text.begin(); at != text.end();) {
      const auto end = std::find_if(at, text.end(), [](char c) { return c == '\n' || c == '\r'; });
      kept = kept == at ? end : std::copy(at, end, kept);
      if (end == text.end()) break;
      while (kept != text.begin() && is_space(*(kept - 1))) --kept;
      at = std::find_if_not(end, text.end(), is_space);
      *kept++ = ' ';
    }
    text.erase(kept, text.end());
  }
}

bool has_edge_space(const Node& node) {
  if (!is_emphasis(node.kind)) return false;
  if (node.children.empty()) return true;
  const Node& first = node.children.front();
  const Node& last = node.children.back();
  return (first.kind == Kind::Text && is_space(first.text.front())) ||
         (last.kind == Kind::Text && is_space(last.text.back()));
}

// `<strong>Note: </strong>x` becomes `**Note:** x`, since a delimiter cannot touch a space on its inner side.
void hoist_edge_spaces(Inlines& inlines) {
  if (std::ranges::none_of(inlines, has_edge_space)) return;
  Inlines hoisted;
  for (Node& node : inlines) {
    if (node.kind == Kind::Text) {
      append_text(hoisted, node.text);
    } else if (!has_edge_space(node)) {
      hoisted.push_back(std::move(node));
    } else if (!node.children.empty()) {
      append_text(hoisted, take_leading_space(node.children.front()));
      const std::string trailing = take_trailing_space(node.children.back());
      drop_empty_text(node.children);
      if (!node.children.empty()) hoisted.push_back(std::move(node));
      append_text(hoisted, trailing);
    }
  }
  inlines = std::move(hoisted);
}

// Whitespace beside a hard break does not show.
void trim_around_breaks(Inlines& inlines) {
  for (std::size_t at = 0; at < inlines.size(); ++at) {
    if (inlines[at].kind != Kind::Break) continue;
    if (at > 0) take_trailing_space(inlines[at - 1]);
    if (at + 1 < inlines.size()) take_leading_space(inlines[at + 1]);
  }
}

// Nor does whitespace at either end of a block.
void trim_line_edges(Inlines& inlines) {
  if (inlines.empty()) return;
  take_leading_space(inlines.front());
  take_trailing_space(inlines.back());
}

void tighten_list(Node& node) {
  if (node.kind == Kind::List) node.attributes.erase("loose");
}

void bare_link(Node& node) {
  if (node.kind != Kind::Link) return;
  const bool shows_url = node.children.size() == 1 && node.children.front().kind == Kind::Text &&
                         node.attributes.get("url").ends_with(node.children.front().text);
  if (shows_url) {
    node.attributes.set("bare", "true");
  } else {
    node.attributes.erase("bare");
  }
}

void append_plain_text(const std::vector<Node>& nodes, std::string& out) {
  for (const Node& node : nodes) {
    if (!is_inline(node.kind) && !out.empty()) out += "\n\n";
    if (node.kind == Kind::Break) out += '\n';
    if (node.kind == Kind::Emoji) out += ":" + node.text + ":";
    if (info(node.kind).text_key == "text") out += node.text;
    append_plain_text(node.children, out);
  }
}

}  // namespace

std::string plain_text(const std::vector<Node>& nodes) {
  std::string text;
  append_plain_text(nodes, text);
  return text;
}

std::string one_line(std::string_view text) {
  std::string line;
  for (const char c : trim(text)) {
    if (!is_space(c) || !line.ends_with(' ')) line += is_space(c) ? ' ' : c;
  }
  return line;
}

std::string without_spaces(std::string text) {
  std::erase_if(text, is_space);
  return text;
}

void normalise_inlines(std::vector<Node>& inlines, bool whole_line) {
  for (const auto pass : {collapse_soft_breaks, hoist_edge_spaces, trim_around_breaks}) pass(inlines);
  if (whole_line) trim_line_edges(inlines);
  drop_empty_text(inlines);
}

bool is_blank(const std::vector<Node>& inlines) {
  return std::ranges::all_of(inlines,
                             [](const Node& node) { return node.kind == Kind::Text && trim(node.text).empty(); });
}

void normalise_layout(Node& document) {
  for_each_node(document, [](Node& node) {
    tighten_list(node);
    bare_link(node);
  });
  markdown::settle(document);
}

std::string_view alert_name(const Node& quote) {
  if (quote.children.empty() || quote.children.front().kind != Kind::Paragraph) return {};
  const Inlines& inlines = quote.children.front().children;
  if (inlines.empty() || inlines.front().kind != Kind::Text || !inlines.front().text.starts_with("[!")) return {};
  const std::string_view text = inlines.front().text;
  const std::size_t end = text.find(']');
  if (end == std::string_view::npos) return {};
  // Each macro has the colour of its alert on GitHub.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kAlerts{{{"info", "info"},
                                                                                  {"tip", "tip"},
                                                                                  {"note", "info"},
                                                                                  {"warning", "note"},
                                                                                  {"panel", "panel"},
                                                                                  {"important", "note"},
                                                                                  {"caution", "warning"}}};
  const std::string word = ascii_lower(text.substr(2, end - 2));
  for (const auto& [alert, macro] : kAlerts) {
    if (word == alert) return macro;
  }
  return {};
}

}  // namespace markproof::confluence
