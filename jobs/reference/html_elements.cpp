#include "jobs/reference/html_elements.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <span>

#include "base/text.hpp"
#include "jobs/reference/view_builder.hpp"

namespace markproof::reference {

namespace {

using Role = Element::Role;
using AttributeMap = std::map<std::string, std::string, std::less<>>;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool is_tag(const GumboNode* node, GumboTag tag) {
  return node != nullptr && node->type == GUMBO_NODE_ELEMENT && node->v.element.tag == tag;
}

const char* attribute_of(const GumboNode& node, const char* name) {
  const GumboAttribute* found = gumbo_get_attribute(&node.v.element.attributes, name);
  return found != nullptr ? found->value : nullptr;
}

// The classes, with a space before and after each.
std::string classes_of(const GumboNode& node) {
  const char* classes = attribute_of(node, "class");
  return classes != nullptr ? concat({" ", collapsed(classes), " "}) : "";
}

bool has_class(const GumboNode& node, std::string_view name) {
  return classes_of(node).contains(concat({" ", name, " "}));
}

const GumboNode* only_child(const GumboNode& node) {
  const GumboVector& children = node.v.element.children;
  return children.length == 1 ? static_cast<const GumboNode*>(children.data[0]) : nullptr;
}

std::string tag_name_of(const GumboElement& element) {
  if (element.tag != GUMBO_TAG_UNKNOWN) return gumbo_normalized_tagname(element.tag);
  const std::string_view tag(element.original_tag.data, element.original_tag.length);
  const std::string_view name = tag.substr(std::min(tag.find_first_not_of("</>"), tag.size()));
  return ascii_lower(name.substr(0, name.find_first_of(" \t\n\f\r/>")));
}

bool is_named_in(const std::vector<std::string>& selectors, const GumboNode& node, std::string_view name) {
  return std::ranges::any_of(selectors, [&](std::string_view selector) {
    const std::size_t dot = selector.find('.');
    if (dot == std::string_view::npos) return selector == name;
    return (dot == 0 || selector.substr(0, dot) == name) && has_class(node, selector.substr(dot + 1));
  });
}

bool is_ignored(std::string_view attribute, const Choices& choices) {
  return std::ranges::any_of(choices.ignore_attributes, [&](std::string_view name) {
    return name.ends_with('*') ? attribute.starts_with(name.substr(0, name.size() - 1)) : attribute == name;
  });
}

// Percent-encodes just the characters that need it. Those that separate an address's parts stay as they are written.
std::string normal_address(std::string_view address) {
  const auto is_plain = [](char c) { return is_alnum(c) || std::string_view("-._~!*'()[]").contains(c); };
  std::string normal;
  for (std::size_t at = 0; at < address.size(); ++at) {
    auto byte = static_cast<unsigned char>(address[at]);
    const char* digits = address.data() + at + 1;
    unsigned char decoded = 0;
    const bool encoded =
        byte == '%' && at + 2 < address.size() && std::from_chars(digits, digits + 2, decoded, 16).ptr == digits + 2;
    if (encoded) {
      byte = decoded;
      at += 2;
    }
    const auto c = static_cast<char>(byte);
    const bool separates = !encoded && std::string_view("/?#&=+:;,@$").contains(c);
    normal += is_plain(c) || separates ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return normal;
}

// A description shows as plain text, and renderers put the tags of raw HTML into it.
std::string normal_description(std::string description) {
  if (!description.contains('<')) return collapsed(description);
  for (const std::string_view tag : {"<br>", "<br/>", "<br />"}) description = replace_all(description, tag, " ");
  for (const std::string_view tag : {"<md-math>", "</md-math>"}) description = replace_all(description, tag, "$");
  for (const std::string_view mark : kMarkTags) {
    description = replace_all(replace_all(description, concat({"<", mark, ">"}), ""), concat({"</", mark, ">"}), "");
  }
  return collapsed(description);
}

// `style="text-align: left"` on a cell is `align="left"`.
void read_alignment(AttributeMap& attributes) {
  const auto style = attributes.find("style");
  if (style == attributes.end()) return;
  const std::string declared = replace_all(replace_all(style->second, " ", ""), ";", "");
  for (const char* side : {"left", "center", "right"}) {
    const std::string alignment = concat({"text-align:", side});
    if (declared.contains(alignment)) attributes["align"] = side;
    if (declared == alignment) attributes.erase("style");
  }
}

// The language is a class of the <code> in a <pre>, or of the <pre> itself.
void read_language(const GumboNode& pre, AttributeMap& attributes) {
  constexpr std::string_view kPrefix = " language-";
  for (const GumboNode* node : {&pre, only_child(pre)}) {
    if (node != &pre && !is_tag(node, GUMBO_TAG_CODE)) continue;
    const std::string classes = classes_of(*node);
    const std::size_t at = classes.find(kPrefix);
    if (at == std::string::npos) continue;
    const std::size_t start = at + kPrefix.size();
    attributes["lang"] = classes.substr(start, classes.find(' ', start) - start);
    if (node == &pre && std::ranges::count(classes, ' ') == 2) attributes.erase("class");
  }
}

std::string attributes_of(const GumboNode& node, std::string_view name, const Choices& choices) {
  const GumboVector& given = node.v.element.attributes;
  if (given.length == 0 && name != "pre") return "";
  AttributeMap attributes;
  for (const void* each : std::span(given.data, given.length)) {
    const auto* attribute = static_cast<const GumboAttribute*>(each);
    const std::string_view key = before_end_of_input(attribute->name);
    // The quotes of kEndOfInput may be left over as an attribute.
    const bool ends_input = key.empty() || key == "'";
    attributes.emplace(ends_input ? "unfinished" : key, before_end_of_input(attribute->value));
  }
  if (name == "td" || name == "th") read_alignment(attributes);
  if (name == "pre") read_language(node, attributes);
  std::string written;
  for (auto& [key, value] : attributes) {
    if (key == "href" || key == "src") value = normal_address(value);
    if (key == "alt") value = normal_description(value);
    const bool is_default = key == "start" ? value == "1" : value.empty() && is_one_of(key, {"title", "alt", "src"});
    if (!is_default && !is_ignored(key, choices)) written += fmt::format(R"( {}="{}")", key, escape_markup(value));
  }
  return written;
}

bool is_footnote_section(const GumboNode* node) {
  return is_tag(node, GUMBO_TAG_SECTION) && has_class(*node, "footnotes");
}

// Footnotes as cmark-gfm, micromark and markdown-it write them: references are numbers, and labels do not show.
std::optional<Element> footnote_part(const GumboNode& node, std::string_view name) {
  if (is_footnote_section(&node)) return Element{.role = Role::Wrapper};
  if (is_footnote_section(node.parent)) return Element{.role = name == "ol" ? Role::Wrapper : Role::Nothing};
  if (name == "li" && is_footnote_section(node.parent->parent)) return Element{.name = "footnote"};
  const bool leads_back = attribute_of(node, "data-footnote-backref") != nullptr || has_class(node, "footnote-backref");
  if ((name == "a" && leads_back) || (name == "hr" && has_class(node, "footnotes-sep"))) {
    return Element{.role = Role::Nothing};
  }
  const GumboNode* link = name == "sup" ? only_child(node) : nullptr;
  if (!is_tag(link, GUMBO_TAG_A)) return std::nullopt;
  const GumboNode* label = only_child(*link);
  const bool refers = has_class(node, "footnote-ref") || attribute_of(*link, "data-footnote-ref") != nullptr;
  if (!refers || label == nullptr || label->type != GUMBO_NODE_TEXT) return std::nullopt;
  std::string_view number = label->v.text.text;
  if (number.starts_with('[')) number = number.substr(1, number.find_first_of(":]") - 1);
  return Element{.role = Role::Leaf, .name = "note", .attributes = concat({" ", number})};
}

std::string_view usual_name(std::string_view name) {
  if (name == "i") return "em";
  if (name == "b") return "strong";
  return name == "s" || name == "strike" ? "del" : name;
}

Role role_of(const GumboNode& node, const Element& element) {
  const std::string_view name = element.name;
  const char* type = name == "input" ? attribute_of(node, "type") : nullptr;
  if (type != nullptr && ascii_lower(type) == "checkbox") {
    return attribute_of(node, "checked") != nullptr ? Role::TickedBox : Role::OpenBox;
  }
  if (name == "code" && is_tag(node.parent, GUMBO_TAG_PRE)) return Role::Wrapper;
  if (is_one_of(name, {"pre", "script", "style", "textarea", "md-front-matter", "md-math-block"})) {
    return Role::Verbatim;
  }
  if (is_one_of(name, {"br", "hr", "img", "input", "wbr", "embed", "source", "track", "area", "col"})) {
    return Role::Leaf;
  }
  if (!element.attributes.empty()) return Role::Holder;
  if (name == "thead" || name == "tbody") return Role::Wrapper;
  return std::ranges::count(kMarkTags, name) > 0 ? Role::Mark : Role::Holder;
}

}  // namespace

std::string_view before_end_of_input(std::string_view text) {
  constexpr std::string_view kSign = kEndOfInput.substr(1, kEndOfInput.find('"') - 1);
  const std::size_t at = text.rfind(kSign);
  const bool is_last = at != std::string_view::npos && kEndOfInput.substr(1).starts_with(trim(text.substr(at)));
  return is_last ? text.substr(0, at) : text;
}

Element element_of(const GumboNode& node, const Choices& choices) {
  const std::string name = tag_name_of(node.v.element);
  if (auto part = footnote_part(node, name)) return *std::move(part);
  if (is_named_in(choices.ignore_elements, node, name)) return {.role = Role::Nothing};
  if (is_named_in(choices.wrappers, node, name)) return {.role = Role::Wrapper, .name = name};
  Element element{.name = std::string(usual_name(name)), .attributes = attributes_of(node, name, choices)};
  element.role = role_of(node, element);
  const char* info = is_tag(node.parent, GUMBO_TAG_PRE) ? attribute_of(node, "data-meta") : nullptr;
  if (info != nullptr && !is_ignored("data-meta", choices)) element.info = collapsed(info);
  return element;
}

}  // namespace markproof::reference
