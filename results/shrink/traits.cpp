#include "results/shrink/traits.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace markproof::shrink {

namespace {

bool is_scaffolding(Kind kind) {
  return kind == Kind::Paragraph || kind == Kind::Item || kind == Kind::Row || kind == Kind::Cell;
}

bool is_empty(const Node& node) {
  const KindInfo& about = info(node.kind);
  return about.content == Content::None ? !about.text_key.empty() && node.text.empty() : node.children.empty();
}

void add_children(Traits& traits, const Node& parent) {
  for (const Node& node : parent.children) {
    for (Trait& trait : own_traits(node, parent.children.size() == 1)) ++traits[std::move(trait)];
    add_characters(traits, node.text, slot_of(node.kind));
    for (const auto& [name, value] : node.attributes) {
      if (const auto slot = slot_of(name)) add_characters(traits, value, *slot);
    }
    add_children(traits, node);
  }
}

}  // namespace

std::vector<Trait> own_traits(const Node& node, bool alone) {
  using enum Trait::Type;
  std::vector<Trait> traits;
  if (node.kind == Kind::Text) return traits;
  if (!is_scaffolding(node.kind)) {
    traits.push_back({Construct, node.kind});
  } else if (!alone) {
    traits.push_back({Sibling, node.kind});
  }
  if (is_empty(node)) traits.push_back({Empty, node.kind});
  for (const auto& [name, value] : node.attributes) {
    const bool required = name == "url" || name == "label";
    if (required ? value.empty() : name != "level" || value != "1") {
      traits.push_back({required ? Empty : Option, node.kind, {}, name});
    }
    if (name == "start" && value != "1") traits.push_back({Option, node.kind, {}, "number"});
  }
  return traits;
}

Slot slot_of(Kind kind) {
  if (kind == Kind::Text) return Slot::Text;
  return kind == Kind::Html || kind == Kind::HtmlBlock ? Slot::Html : Slot::Code;
}

std::optional<Slot> slot_of(std::string_view attribute) {
  if (attribute == "url") return Slot::Url;
  if (attribute == "title") return Slot::Title;
  if (attribute == "label") return Slot::Label;
  return attribute == "info" ? std::optional(Slot::Info) : std::nullopt;
}

std::vector<std::string_view> characters_of(std::string_view text) {
  std::vector<std::string_view> characters;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    for (end = at + 1; end < text.size() && is_continuation(text[end]);) ++end;
    characters.push_back(text.substr(at, end - at));
  }
  return characters;
}

void add_characters(Traits& traits, std::string_view text, Slot slot) {
  if (std::ranges::all_of(text, is_alpha)) return;
  for (const std::string_view character : characters_of(text)) {
    if (is_alpha(character[0])) continue;
    traits[{
        .type = Trait::Type::Character, .slot = slot, .name = std::string(is_digit(character[0]) ? "1" : character)}] =
        1;
  }
}

Traits traits_of(const Node& document) {
  Traits traits;
  add_children(traits, document);
  return traits;
}

bool holds_all(const Traits& whole, const Traits& part) {
  return part.size() <= whole.size() && std::ranges::all_of(part, [&](const auto& wanted) {
           const auto found = whole.find(wanted.first);
           return found != whole.end() && found->second >= wanted.second;
         });
}

}  // namespace markproof::shrink
