#include "codec/confluence/gfm/marked_tags.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/vocabulary.hpp"

namespace markproof::confluence {

namespace {

constexpr std::string_view kDataPrefix = "data-";

bool is_reserved_mark(std::string_view name) {
  return is_layout_name(name) ||
         is_one_of(name, {marks::kMacro, marks::kAdf, marks::kAdfNode, marks::kCallout, marks::kCodeOptions,
                          marks::kTitle, marks::kEmoticon, marks::kEmoji, marks::kPlaceholder, marks::kXml,
                          marks::kDate, marks::kLiteral, kFigure, "td", "th"});
}

// Whether the byte stands between two characters of Chinese or Japanese, where a formatter may break a line.
bool parts_unspaced_script(std::string_view text, std::size_t at) {
  const auto starts_one = [](unsigned char c) { return (c >= 0xE3 && c <= 0xE9) || c == 0xEF; };
  return at >= 3 && at + 1 < text.size() && starts_one(text[at - 3]) && starts_one(text[at + 1]);
}

// The text as it was before its lines were wrapped.
std::string unwrapped(std::string_view text) {
  std::string joined;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\n' || !parts_unspaced_script(text, at)) joined += text[at];
  }
  return one_line(joined);
}

bool survives_wrapping(std::string_view text) {
  return !text.empty() && unwrapped(replace_all(text, " ", "\n")) == text;
}

}  // namespace

Attributes data_attributes(const Attributes& parameters) {
  Attributes attributes;
  // A key may always start with an underscore, which is no part of the parameter's name.
  for (const auto& [key, value] : parameters)
    attributes.set(concat({kDataPrefix, is_one_of(key, {"confluence", "markproof"}) ? "_" : "", key}), value);
  return attributes;
}

Node marked_tag(Kind kind, std::string_view tag, const Call& call) {
  Node node{kind, std::string(tag), {{std::string(kTagMark), call.name}}};
  for (const auto& [name, value] : data_attributes(call.parameters)) node.attributes.set(name, value);
  return node;
}

Result<Call> call_in_tag(const Node& tag) {
  Call call{std::string(tag.attributes.get(kTagMark))};
  for (const auto& [name, value] : tag.attributes) {
    if (name == kTagMark || (tag.text == "details" && name == "open")) continue;
    if (!name.starts_with(kDataPrefix) || name == kDataPrefix)
      return fail("<{}> has the unknown attribute {}; a parameter is written data-NAME", tag.text, name);
    call.parameters.set(name.substr(kDataPrefix.size()), value);
  }
  return call;
}

Call as_mark(Call macro) {
  if (is_plain_name(macro.name) && !is_reserved_mark(macro.name)) return macro;
  return {std::string(marks::kMacro), as_container(std::move(macro)).attributes};
}

Result<Call> as_macro(Call mark) {
  if (mark.name == marks::kMacro && mark.parameters.has("name"))
    return call_of({Kind::Container, std::string(kMacroContainer), std::move(mark.parameters)});
  if (is_plain_name(mark.name) && !is_reserved_mark(mark.name)) return mark;
  return fail("a tag with {}={} cannot stand here", kTagMark, json_quote(mark.name));
}

std::string_view label_key(std::string_view macro) { return macro == "jira" ? "key" : "title"; }

std::string take_label(Call& call, std::string_view key) {
  std::string label = one_line(call.parameters.get(key));
  if (survives_wrapping(call.parameters.get(key))) call.parameters.erase(key);
  return label;
}

Result<> put_label(Call& call, std::string_view key, const std::vector<Node>& label) {
  const auto is_text = [](const Node& node) {
    return node.kind == Kind::Text || node.kind == Kind::Emoji ||
           (node.kind == Kind::Link && node.attributes.get("url").ends_with(plain_text(node.children)));
  };
  if (!std::ranges::all_of(label, is_text)) return fail("the {} of a macro is plain text, and cannot hold markup", key);
  const std::string text = unwrapped(plain_text(label));
  if (const std::string* exact = call.parameters.find(key)) {
    if (text.empty() || without_spaces(*exact) == without_spaces(text)) return {};
    return fail("the text {} and the tag's data-{} differ; change both, or delete the attribute", json_quote(text),
                key);
  }
  if (!text.empty()) call.parameters.set(key, text);
  return {};
}

std::string text_in_xml(std::string_view xml) {
  const auto parsed = Xml::parse(xml);
  return parsed ? one_line(parsed->root().text()) : "";
}

std::string_view alert_for(const Node& container) {
  if (container.text == kAdfExtension) return container.attributes.get("type") == "panel" ? "IMPORTANT" : "";
  if (!container.text.starts_with(kCalloutPrefix)) return {};
  const std::string_view macro = std::string_view(container.text).substr(kCalloutPrefix.size());
  return macro == "tip" ? "TIP" : macro == "note" ? "WARNING" : macro == "warning" ? "CAUTION" : "NOTE";
}

}  // namespace markproof::confluence
