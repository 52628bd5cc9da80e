#include "codec/confluence/model/styles.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/vocabulary.hpp"

namespace markproof::confluence {

namespace {

// On a document's origin: its styles were shown, so one that no longer shows has been deleted. Without it, as in what
// version 0.1.0 exported, a style that does not show stays.
constexpr std::string_view kStylesShown = "styles-shown";
constexpr std::string_view kAlign = "text-align";

// A declaration that changes what text says.
struct TellingStyle {
  std::string_view property;
  std::string_view value;
};
constexpr std::array<TellingStyle, 4> kTellingStyles{{{"text-decoration", "line-through"},
                                                      {"text-decoration-line", "line-through"},
                                                      {"display", "none"},
                                                      {"visibility", "hidden"}}};

Node mark_for(const TellingStyle& style) {
  if (style.value == "line-through") return {Kind::Strikethrough};
  return {Kind::Span, "span", {{"style", concat({style.property, ": ", style.value, ";"})}}};
}

// Calls the visitor with the property, in lower case, and the whole text of each declaration.
template <typename Visitor>
void for_each_declaration(std::string_view style, const Visitor& visitor) {
  for (const auto part : std::views::split(style, ';')) {
    const std::string_view declaration = trim(std::string_view(part.begin(), part.end()));
    if (!declaration.empty()) visitor(ascii_lower(trim(declaration.substr(0, declaration.find(':')))), declaration);
  }
}

std::string value_in(std::string_view style, std::string_view property) {
  std::string value;
  for_each_declaration(style, [&](std::string_view name, std::string_view declaration) {
    if (name == property) value = ascii_lower(trim(declaration.substr(declaration.find(':') + 1)));
  });
  return value;
}

// The style of the block's start tag, if it may tell something and Markdown does not show it as it is.
std::string hidden_style(const Node& block) {
  const Origin* origin = spelling_of(block);
  if (origin == nullptr || origin->head.starts_with("<ac:") || !may_have_telling_style(origin->head)) return {};
  const std::string source = own_xml(*origin);
  const auto xml = Xml::parse(source);
  const XmlNode* element = xml ? xml->only_element() : nullptr;
  return element == nullptr || shows_attribute(element->name, "style") ? "" : element->get("style");
}

// Gives an attribute of the block's start tag the value that `change` makes of it. An empty one goes.
template <typename Change>
void change_attribute(Node& block, std::string_view name, const Change& change) {
  auto origin = std::make_shared<Origin>(spelling_of(block) != nullptr ? *block.origin : Origin{Format::Storage});
  if (origin->head.empty()) {
    origin->head = "<p>";
    origin->tail = "</p>";
    origin->digest = tags_digest({Kind::Paragraph});
  }
  const std::string source = own_xml(*origin);
  const auto xml = Xml::parse(source);
  const XmlNode* element = xml ? xml->only_element() : nullptr;
  if (element == nullptr) return;
  const XmlAttribute* old = element->find(name);
  const std::string value = change(element->get(name));
  std::string attribute;
  if (!value.empty()) append_xml_attribute(attribute, name, value);
  const std::size_t at = old != nullptr ? old->source.data() - source.data() : 1 + element->name.size();
  origin->head.replace(at, old != nullptr ? old->source.size() : 0, attribute);
  block.origin = std::move(origin);
}

// An empty value takes the declaration out.
void set_declaration(Node& block, std::string_view property, std::string_view value) {
  change_attribute(block, "style", [&](const std::string& style) {
    std::string others;
    for_each_declaration(style, [&](std::string_view name, std::string_view declaration) {
      if (name != property) others.append(declaration).append("; ");
    });
    return std::string(trim(value.empty() ? others : concat({others, property, ": ", value, ";"})));
  });
}

bool is_text_holder(const Node& block) { return block.kind == Kind::Paragraph || block.kind == Kind::Heading; }

// The blocks of text that the style of `block` applies to.
void collect_texts(Node& block, std::vector<Node*>& texts) {
  if (!is_text_holder(block)) {
    for (Node& child : block.children) collect_texts(child, texts);
  } else if (!block.children.empty() && !is_lone_image(block)) {
    texts.push_back(&block);
  }
}

std::string text_alignment(const Node& block) {
  return std::string(alignment_of(concat({kAlign, ":", value_in(hidden_style(block), kAlign)})));
}

// The alignment that all the cell's paragraphs have, or "".
std::string shared_alignment(const Node& cell) {
  std::optional<std::string> shared;
  for (const Node& child : cell.children) {
    if (!is_text_holder(child)) continue;
    if (!shared) shared = text_alignment(child);
    if (shared->empty() || *shared != text_alignment(child)) return {};
  }
  return shared.value_or("");
}

void set_alignment(Node& cell, std::string_view side) {
  side.empty() ? cell.attributes.erase("align") : cell.attributes.set("align", side);
}

// Gives whether anything was shown.
bool show_within(Node& block) {
  bool shown = false;
  if (!is_text_holder(block)) {
    for (Node& child : block.children) shown = show_within(child) || shown;
  }
  if (const std::string side = is_cell_element(block) ? shared_alignment(block) : ""; !side.empty()) {
    set_alignment(block, side);
    shown = true;
  }
  const std::string style = hidden_style(block);
  for (const TellingStyle& telling : kTellingStyles) {
    if (style.empty() || !value_in(style, telling.property).contains(telling.value)) continue;
    std::vector<Node*> texts;
    collect_texts(block, texts);
    for (Node* text : texts) {
      Node mark = mark_for(telling);
      mark.children = std::exchange(text->children, {});
      text->children.push_back(std::move(mark));
    }
    shown = true;
  }
  return shown;
}

// Cloud aligns a cell's paragraphs. A cell that has its own alignment, or nothing else to hold one, keeps it itself.
void hide_alignment(Node& cell, bool were_shown) {
  const std::string wanted(cell.attributes.get("align"));
  if (alignment_of(concat({kAlign, ":", wanted})) != wanted) return;
  const std::string own(alignment_of(hidden_style(cell)));
  const std::string shared = shared_alignment(cell);
  if (wanted == (shared.empty() ? own : shared) || (!were_shown && wanted == own)) return set_alignment(cell, own);
  const auto takes_alignment = [](const Node& child) {
    return is_text_holder(child) && !(is_lone_image(child) && (!child.origin || child.origin->head.empty()));
  };
  const bool on_text = !wanted.empty() && own.empty() && std::ranges::any_of(cell.children, takes_alignment);
  for (Node& child : cell.children) {
    if (!is_text_holder(child)) continue;
    const std::string side = text_alignment(child);
    if (on_text ? side != wanted : !side.empty()) set_declaration(child, kAlign, on_text ? wanted : "");
  }
  if (on_text) set_alignment(cell, "");
}

void hide_within(Node& block, bool were_shown) {
  const std::string style = hidden_style(block);
  for (auto telling = kTellingStyles.rbegin(); !style.empty() && telling != kTellingStyles.rend(); ++telling) {
    if (!value_in(style, telling->property).contains(telling->value)) continue;
    std::vector<Node*> texts;
    collect_texts(block, texts);
    const std::uint64_t mark = shallow_value_digest(mark_for(*telling));
    const auto is_marked = [&](const Node* text) {
      return text->children.size() == 1 && shallow_value_digest(text->children.front()) == mark;
    };
    if (std::ranges::all_of(texts, is_marked)) {
      for (Node* text : texts) text->children = std::exchange(text->children.front().children, {});
    } else if (were_shown) {
      set_declaration(block, telling->property, "");
    }
  }
  if (is_cell_element(block)) hide_alignment(block, were_shown);
  if (is_text_holder(block)) return;
  for (Node& child : block.children) hide_within(child, were_shown);
}

void set_styles_shown(Node& document, bool shown) {
  if (spelling_of(document) == nullptr) return;
  auto origin = std::make_shared<Origin>(*document.origin);
  shown ? origin->extra.set(kStylesShown, "true") : origin->extra.erase(kStylesShown);
  document.origin = std::move(origin);
}

}  // namespace

bool may_have_telling_style(std::string_view xml) {
  for (std::size_t at = 0; (at = xml.find("style", at)) != std::string_view::npos; ++at) {
    const std::size_t open = xml.substr(at, 12).find_first_of("\"'");
    if (open == std::string_view::npos) continue;
    const std::string_view rest = xml.substr(at + open + 1);
    const std::string style = ascii_lower(rest.substr(0, rest.find(xml[at + open])));
    const auto is_named = [&](const TellingStyle& telling) { return style.contains(telling.value); };
    if (style.contains(kAlign) || std::ranges::any_of(kTellingStyles, is_named)) return true;
  }
  return false;
}

void show_styles(Node& document) {
  if (show_within(document)) set_styles_shown(document, true);
}

void hide_styles(Node& document) {
  const bool were_shown = spelling_of(document) != nullptr && document.origin->extra.has(kStylesShown);
  hide_within(document, were_shown);
  if (were_shown) set_styles_shown(document, false);
}

bool involves_styles(const Node& document) {
  if ((document.kind == Kind::Cell || is_cell_element(document)) && document.attributes.has("align")) return true;
  if (const Origin* origin = spelling_of(document)) {
    // A folded cell keeps the start tag of its paragraph among its extras.
    const auto tells = [](const Attribute& extra) {
      return extra.name != kInner && may_have_telling_style(extra.value);
    };
    if (may_have_telling_style(origin->head) || std::ranges::any_of(origin->extra, tells)) return true;
  }
  return info(document.kind).content != Content::Inlines && std::ranges::any_of(document.children, involves_styles);
}

void drop_styling(Node& block) {
  for (const std::string_view name : {"style", "class"})
    change_attribute(block, name, [](const std::string&) { return std::string(); });
}

}  // namespace markproof::confluence
