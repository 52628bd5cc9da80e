#include "results/shrink/tree_edits.hpp"

#include <algorithm>
#include <set>

#include <bit>

#include "base/text.hpp"

namespace markproof::shrink {

namespace {

using Nodes = std::vector<Node>;

// A longer text is halved before its characters are tried one by one.
constexpr std::size_t kFewCharacters = 16;

Node paragraph_of(Nodes inlines) { return {.kind = Kind::Paragraph, .children = std::move(inlines)}; }

// The plainest node that can stand where one of this kind does.
Node plain_node(Kind kind) {
  Node text{Kind::Text, "a"};
  if (is_inline(kind)) return text;
  if (kind == Kind::Cell) return {.kind = kind, .children = {text}};
  if (kind == Kind::Row) return {.kind = kind, .children = {plain_node(Kind::Cell)}};
  if (kind == Kind::Item) return {.kind = kind, .children = {paragraph_of({text})}};
  return paragraph_of({text});
}

// What the node holds, as nodes that can stand in its place.
Nodes unwrapped(const Node& node) {
  const Content content = info(node.kind).content;
  if (content == Content::None) return {plain_node(node.kind)};
  if (is_inline(node.kind) || content == Content::Blocks) return node.children;
  if (content == Content::Inlines) return node.children.empty() ? Nodes() : Nodes{paragraph_of(node.children)};
  Nodes blocks;
  for (const Node& child : node.children) std::ranges::move(unwrapped(child), std::back_inserter(blocks));
  return blocks;
}

bool stands_among_blocks(Kind kind) {
  return !is_inline(kind) && kind != Kind::Item && kind != Kind::Row && kind != Kind::Cell;
}

// Keeps the rule that Text nodes are neither empty nor adjacent.
void add_node(Nodes& nodes, Node node) {
  if (node.kind == Kind::Text) return append_text(nodes, node.text);
  nodes.push_back(std::move(node));
}

Node with_child_replaced(const Node& parent, std::size_t index, const Nodes& replacement) {
  Node edited{parent.kind, parent.text, parent.attributes, {}, parent.origin};
  for (std::size_t at = 0; at < parent.children.size(); ++at) {
    for (const Node& node : at == index ? std::span(replacement) : std::span(&parent.children[at], 1)) {
      add_node(edited.children, node);
    }
  }
  return edited;
}

void drop_option(Node& node, std::string_view name) {
  if (name == "number" || name == "level") return node.attributes.set(name == "level" ? name : "start", "1");
  node.attributes.erase(name);
}

// What stands for the node once it no longer has the trait.
Nodes without_own(Node node, const Trait& trait, bool first) {
  if (trait.type == Trait::Type::Construct) return unwrapped(node);
  if (trait.type == Trait::Type::Sibling && !first) return {};
  if (trait.type == Trait::Type::Option) drop_option(node, trait.name);
  if (trait.type != Trait::Type::Empty) return {node};
  if (!trait.name.empty()) {
    node.attributes.set(trait.name, "b");
  } else if (const Content content = info(node.kind).content; content == Content::None) {
    node.text = "a";
  } else {
    node.children = {plain_node(content == Content::Inlines ? Kind::Text : Kind::Paragraph)};
  }
  return {node};
}

void add_simpler_fields(Nodes& simpler, const Node& node) {
  for (std::string& text : simpler_texts(node.text)) simpler.emplace_back(node).text = std::move(text);
  for (const auto& [name, value] : node.attributes) {
    if (!slot_of(name)) continue;
    for (const std::string& text : simpler_texts(value)) simpler.emplace_back(node).attributes.set(name, text);
  }
  for (const Trait& trait : own_traits(node, true)) {
    if (trait.type == Trait::Type::Option || trait.type == Trait::Type::Empty)
      simpler.push_back(without_own(node, trait, true).front());
  }
}

// A column goes from every row at once.
void add_narrower_tables(Nodes& simpler, const Node& table) {
  const std::size_t columns = table.children.empty() ? 0 : table.children.front().children.size();
  for (std::size_t column = 0; columns > 1 && column < columns; ++column) {
    for (Node& row : simpler.emplace_back(table).children) row = with_child_replaced(row, column, {});
  }
}

Nodes simpler_nodes(const Node& node) {
  Nodes simpler;
  if (node.kind != Kind::Document) add_simpler_fields(simpler, node);
  if (node.kind == Kind::Table) add_narrower_tables(simpler, node);
  for (std::size_t at = 0; at < node.children.size(); ++at) {
    const Node& child = node.children[at];
    const auto replace_by = [&](const Nodes& nodes) { simpler.push_back(with_child_replaced(node, at, nodes)); };
    if (node.children.size() > 1) replace_by({});
    replace_by({plain_node(child.kind)});
    if (is_inline(child.kind) || stands_among_blocks(child.kind)) replace_by(unwrapped(child));
    for (Node& inner : simpler_nodes(child)) replace_by({std::move(inner)});
  }
  return simpler;
}

// A label is spelled in a reference and in its definition, which must change together.
void add_simpler_labels(Nodes& simpler, const Node& document) {
  std::set<std::string> labels;
  for_each_node(document, [&](const Node& node) { labels.emplace(node.attributes.get("label")); });
  for (const std::string& label : labels) {
    for (const std::string& text : simpler_texts(label)) {
      for_each_node(simpler.emplace_back(document), [&](Node& node) {
        if (node.attributes.get("label") == label) node.attributes.set("label", text);
      });
    }
  }
}

void make_character_plain(Node& node, const Trait& trait) {
  if (slot_of(node.kind) == trait.slot) node.text = with_plain_character(node.text, trait.name);
  for (const auto& [name, value] : Attributes(node.attributes)) {
    if (slot_of(name) == trait.slot) node.attributes.set(name, with_plain_character(value, trait.name));
  }
}

}  // namespace

std::size_t weight_of(std::string_view text) {
  std::size_t weight = 0;
  for (const char c : text) weight += c == 'a' ? 2 : is_alpha(c) ? 3 : 6;
  return weight;
}

std::size_t weight_of(const Node& node) {
  std::size_t weight = weight_of(node.text) + (node.kind == Kind::Text ? 0 : 4);
  for (const Trait& trait : own_traits(node, true)) weight += trait.type == Trait::Type::Construct ? 8 : 12;
  for (const auto& [name, value] : node.attributes) {
    // `[a](b)` reads better than `[a](a)`.
    if (slot_of(name)) weight += value == "b" && name != "label" ? 1 : weight_of(value);
  }
  for (const Node& child : node.children) weight += weight_of(child);
  return weight;
}

std::vector<std::string> simpler_texts(std::string_view text) {
  if (text.empty()) return {};
  const auto characters = characters_of(text);
  std::set<std::string> simpler{"a", "b"};
  const auto replace = [&](std::size_t first, std::size_t count, std::string_view by) {
    const std::string_view last = characters[std::min(first + count, characters.size()) - 1];
    simpler.insert(concat({{text.begin(), characters[first].begin()}, by, {last.end(), text.end()}}));
  };
  const std::size_t finest = characters.size() / kFewCharacters + 1;
  for (std::size_t run = std::bit_floor(characters.size()); run >= finest; run /= 2) {
    for (std::size_t first = 0; first < characters.size(); first += run) replace(first, run, "");
  }
  for (std::size_t at = 0; finest == 1 && at < characters.size(); ++at) {
    replace(at, 1, "a");
    // Marks come in pairs, and may go only in pairs.
    if (!is_alpha(characters[at][0])) simpler.insert(replace_all(text, characters[at], ""));
  }
  std::erase_if(simpler, [&](const std::string& one) { return one.empty() || one == text; });
  return {simpler.begin(), simpler.end()};
}

Nodes simpler_documents(const Node& document) {
  Nodes all = simpler_nodes(document);
  add_simpler_labels(all, document);
  for_each_node(document, [&](const Node& node) {
    if (node.kind == Kind::Document || !(is_inline(node.kind) || stands_among_blocks(node.kind))) return;
    all.push_back({.children = {is_inline(node.kind) ? paragraph_of({node}) : node}});
  });
  std::vector<std::pair<std::size_t, std::size_t>> order;
  order.reserve(all.size());
  for (std::size_t at = 0; at < all.size(); ++at) order.emplace_back(weight_of(all[at]), at);
  std::ranges::sort(order);
  Nodes lighter;
  for (const std::size_t limit = weight_of(document); const auto& [weight, at] : order) {
    if (weight < limit && (lighter.empty() || lighter.back() != all[at])) lighter.push_back(std::move(all[at]));
  }
  return lighter;
}

std::string with_plain_character(std::string_view text, std::string_view character) {
  if (character != "1") return replace_all(text, character, "a");
  std::string plain(text);
  std::ranges::replace_if(plain, is_digit, 'a');
  return plain;
}

void take_out(Node& document, const Trait& trait) {
  if (trait.type == Trait::Type::Character) make_character_plain(document, trait);
  const bool alone = document.children.size() == 1;
  Nodes kept;
  for (Node& child : document.children) {
    take_out(child, trait);
    const bool has_it = child.kind == trait.kind && std::ranges::count(own_traits(child, alone), trait) > 0;
    if (!has_it) {
      add_node(kept, std::move(child));
      continue;
    }
    // A paragraph among other blocks goes even if it is the first.
    const bool first =
        kept.empty() && (child.kind != Kind::Paragraph || std::ranges::all_of(document.children, [](const Node& one) {
                           return one.kind == Kind::Paragraph;
                         }));
    for (Node& node : without_own(std::move(child), trait, first)) add_node(kept, std::move(node));
  }
  document.children = std::move(kept);
}

}  // namespace markproof::shrink
