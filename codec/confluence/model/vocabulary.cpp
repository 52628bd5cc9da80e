#include "codec/confluence/model/vocabulary.hpp"

#include "base/text.hpp"

namespace markproof::confluence {

namespace {

bool has_filled(const XmlNode& element, std::string_view slot) {
  const XmlNode* found = element.child(slot);
  return found != nullptr && found->has_content();
}

Flow macro_flow(const XmlNode& macro) {
  if (macro.child("ac:plain-text-body") != nullptr || has_filled(macro, "ac:rich-text-body")) return Flow::Solid;
  return is_inline_macro_name(macro.get("ac:name")) ? Flow::Firm : Flow::Floating;
}

Flow extension_flow(const XmlNode& extension) {
  const XmlNode* node = extension.child("ac:adf-node");
  const bool filled = node != nullptr && (has_filled(*node, "ac:adf-content") || node->child("ac:adf-node") != nullptr);
  return filled ? Flow::Solid : Flow::Floating;
}

Flow confluence_flow(const XmlNode& element) {
  const std::string_view tag = element.name;
  if (is_macro_tag(tag)) return macro_flow(element);
  if (tag == "ac:image") return element.child("ac:caption") != nullptr ? Flow::Solid : Flow::Floating;
  if (tag == "ac:adf-extension") return extension_flow(element);
  if (is_one_of(tag, {"ac:link", "ac:emoticon", "ac:placeholder", kCommentMarker})) return Flow::Firm;
  const bool solid = is_layout_name(tag.substr(3)) || is_one_of(tag, {"ac:task-list", "ac:task", "ac:adf-node"});
  return solid ? Flow::Solid : Flow::Floating;
}

}  // namespace

bool is_macro_tag(std::string_view tag) { return tag == "ac:structured-macro" || tag == "ac:macro"; }

bool is_layout_name(std::string_view name) { return is_one_of(name, {"layout", "layout-section", "layout-cell"}); }

bool is_callout_name(std::string_view macro) { return is_one_of(macro, {"info", "tip", "note", "warning", "panel"}); }

bool is_inline_macro_name(std::string_view macro) { return is_one_of(macro, {"status", "anchor", "mention"}); }

int heading_level(std::string_view tag) {
  return tag.size() == 2 && tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6' ? tag[1] - '0' : 0;
}

Kind mark_kind(std::string_view tag) {
  if (is_one_of(tag, {"strong", "b"})) return Kind::Strong;
  if (is_one_of(tag, {"code", "tt"})) return Kind::Code;
  if (is_one_of(tag, {"em", "i"})) return Kind::Emphasis;
  if (is_one_of(tag, {"s", "del", "strike"})) return Kind::Strikethrough;
  const bool span = is_one_of(tag, {"span", "u", "sub", "sup", "time", "ins", "kbd", "samp", "var", "mark", "small",
                                    "big", "abbr", "cite", "q"});
  return span ? Kind::Span : Kind::Text;
}

bool is_element_tag(std::string_view tag) {
  return is_one_of(tag, {"p", "ul", "ol", "li", "div", "blockquote", "summary", "figure", "figcaption", "section",
                         "center", "dl", "dt", "dd"});
}

bool is_decoration(const XmlNode& node) {
  return node.is_blank() || node.type == XmlType::Comment ||
         is_one_of(node.name, {"ac:adf-mark", "ac:adf-fragment-mark"});
}

Flow flow_of(const XmlNode& node) {
  if (node.is_text()) return node.is_blank() ? Flow::Blank : Flow::Firm;
  if (!node.is_element()) return Flow::Floating;
  const std::string_view tag = node.name;
  if (tag.starts_with("ac:")) return confluence_flow(node);
  if (is_element_tag(tag) || heading_level(tag) > 0) return Flow::Solid;
  if (mark_kind(tag) != Kind::Text || is_one_of(tag, {"a", "br", "img", "font"})) return Flow::Firm;
  const bool solid = is_one_of(
      tag, {"table", "hr", "pre", "details", "thead", "tbody", "tfoot", "tr", "td", "th", "caption", "colgroup"});
  return solid ? Flow::Solid : Flow::Floating;
}

Flow flow_of_block(const Node& block) {
  if (block.kind == Kind::HtmlBlock) return Flow::Floating;
  if (is_raw_block(block)) {
    const auto xml = Xml::parse(block.text);
    return xml && xml->only_element() != nullptr ? flow_of(*xml->only_element()) : Flow::Floating;
  }
  const bool call =
      block.text == kMacroContainer || block.text == kAdfExtension || block.text.starts_with(kCalloutPrefix);
  return block.kind == Kind::Container && call && block.children.empty() ? Flow::Floating : Flow::Solid;
}

bool holds_blocks(XmlNodes children) {
  return std::ranges::any_of(children, [](const XmlNode& child) {
    return child.is_element() && child.name != "p" && flow_of(child) == Flow::Solid;
  });
}

bool is_id_attribute(std::string_view name) {
  return is_one_of(name, {"local-id", "ac:local-id", "ri:local-id", "data-local-id", "ac:macro-id"});
}

bool is_id_element(const XmlNode& node) {
  return is_one_of(node.name, {"ac:task-id", "ac:task-uuid"}) ||
         (node.name == "ac:adf-attribute" && node.get("key") == "local-id");
}

bool shows_attribute(std::string_view tag, std::string_view name) {
  if (tag == "ol") return name == "start";
  if (tag == "td" || tag == "th") return name == "colspan" || name == "rowspan";
  if (tag == "a") return name == "href" || name == "title";
  if (tag == "ac:layout-section") return name == "ac:type";
  const bool free_form =
      mark_kind(tag) == Kind::Span || (is_element_tag(tag) && !is_one_of(tag, {"p", "ul", "li", "blockquote"}));
  // The Markdown codec keeps data-markproof for its own use, and HTML has no letter case in names.
  return free_form && !is_id_attribute(name) && name != "data-markproof" && name != kTagMark && is_plain_key(name) &&
         name == ascii_lower(name);
}

std::string_view alignment_of(std::string_view style) {
  constexpr std::string_view kProperty = "text-align:";
  if (!style.starts_with(kProperty)) return {};
  style = trim(style.substr(kProperty.size()));
  if (style.ends_with(';')) style.remove_suffix(1);
  for (const std::string_view side : {"left", "center", "right"}) {
    if (style == side) return side;
  }
  return {};
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && is_alpha(name.front()) &&
         std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '_' || c == '-'; });
}

bool is_plain_key(std::string_view key) {
  return !key.empty() && (is_alpha(key.front()) || key.front() == '_') &&
         std::ranges::all_of(key, [](char c) { return is_alnum(c) || std::string_view("_:.-").contains(c); });
}

}  // namespace markproof::confluence
