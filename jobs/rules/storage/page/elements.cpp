#include "jobs/rules/storage/page/elements.hpp"

namespace markproof::storage {

namespace {

bool is_html_container(std::string_view tag) {
  return is_any(tag, {"ul", "ol", "li", "td", "th", "div", "blockquote", "caption", "summary", "figure", "figcaption",
                      "section", "center", "dl", "dt", "dd"});
}

bool has_body(const XmlNode& element) {
  return std::ranges::any_of(element.children(), [&](const XmlNode& child) {
    if (child.name == "ac:adf-node") return element.name == child.name || has_body(child);
    return is_any(child.name, {"ac:plain-text-body", "ac:caption"}) || (is_body(child.name) && child.has_content());
  });
}

void collect_ids(const XmlNode& node, std::vector<Id>& ids) {
  for (const XmlAttribute& attribute : node.attributes) {
    if (is_id(attribute) || attribute.name == "ac:schema-version")
      ids.push_back({attribute.name, attribute.value(), &node});
  }
  for (const XmlNode& child : node.children()) {
    if (is_id(child)) {
      ids.push_back({child.name, child.text(), &node});
    } else if (child.name != "ac:adf-fallback") {
      collect_ids(child, ids);
    }
  }
}

}  // namespace

bool is_mark(std::string_view tag) {
  return is_any(tag, {"strong", "em",   "code", "span", "b",    "i",   "tt",   "s",     "del", "strike", "u",    "sub",
                      "sup",    "time", "ins",  "kbd",  "samp", "var", "mark", "small", "big", "abbr",   "cite", "q"});
}

bool takes_blocks(const XmlNode& element) {
  const std::string_view tag = element.name;
  if (tag != "p") return tag.empty() || is_html_container(tag) || is_body(tag) || tag == "ac:layout-cell";
  return std::ranges::any_of(element.children(), [](const XmlNode& child) {
    return child.name != "p" && display_of(child) == Display::Block;
  });
}

// Of parameters, only a title shows. An ADF fallback repeats its node for other readers.
bool is_unseen(const XmlNode& node) {
  if (node.name == "ac:parameter") return node.get("ac:name") != "title";
  return is_any(node.name, {"ac:task-id", "ac:task-uuid", "ac:task-status", "ac:adf-attribute", "ac:adf-fallback",
                            "ac:default-parameter"});
}

Display display_of(const XmlNode& node) {
  using enum Display;
  if (!node.is_element()) return !node.is_text() ? Either : node.is_blank() ? Blank : Inline;
  const std::string_view tag = node.name;
  if (is_any(tag, {"p", "tr", "table", "hr", "pre", "details", "colgroup", "ac:task-list", "ac:task", "ac:adf-node"}) ||
      is_html_container(tag) || is_heading(tag) || is_table_section(tag) || tag.starts_with("ac:layout"))
    return Block;
  if (is_mark(tag) ||
      is_any(tag, {"a", "br", "img", "font", "ac:link", "ac:emoticon", "ac:placeholder", kCommentAnchor}))
    return Inline;
  if ((is_macro(tag) || is_any(tag, {"ac:image", "ac:adf-extension"})) && has_body(node)) return Block;
  return is_macro(tag) && is_any(node.get("ac:name"), {"status", "anchor", "mention"}) ? Inline : Either;
}

XmlNodes first_stretch(XmlNodes siblings) {
  const auto block = std::ranges::find(siblings, Display::Block, display_of);
  return {siblings.begin(), block == siblings.begin() ? block + 1 : block};
}

bool is_id(const XmlAttribute& attribute) {
  return is_any(attribute.name, {"local-id", "ac:local-id", "ri:local-id", "data-local-id", "ac:macro-id", "ac:ref"});
}

bool is_id(const XmlNode& element) {
  return is_any(element.name, {"ac:task-id", "ac:task-uuid"}) ||
         (element.name == "ac:adf-attribute" && element.get("key") == "local-id");
}

std::vector<Id> ids_in(const XmlNode& node) {
  std::vector<Id> ids;
  collect_ids(node, ids);
  return ids;
}

}  // namespace markproof::storage
