#include "jobs/rules/markdown/meaning_spaces.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "jobs/reference/view_builder.hpp"

namespace markproof {

namespace {

bool is_delimited_mark(const Node& node) {
  return node.kind == Kind::Emphasis || node.kind == Kind::Strong || node.kind == Kind::Strikethrough;
}

// An inline node, or one character of a text.
struct InlineUnit {
  Node node;
  bool blank = false;
  bool moved = false;
};
using InlineUnits = std::vector<InlineUnit>;

std::vector<Node> joined(std::span<InlineUnit> units) {
  std::vector<Node> nodes;
  for (InlineUnit& unit : units) {
    if (unit.node.kind == Kind::Text) {
      append_text(nodes, unit.node.text);
    } else {
      nodes.push_back(std::move(unit.node));
    }
  }
  return nodes;
}

void add_characters(InlineUnits& units, std::string_view text) {
  while (!text.empty()) {
    const std::string_view character(text.begin(), std::find_if_not(text.begin() + 1, text.end(), is_continuation));
    units.push_back({{Kind::Text, std::string(character)}, reference::starts_with_blank(character)});
    text.remove_prefix(character.size());
  }
}

// The parent's inlines, with the blanks at the ends of each mark beside it instead.
InlineUnits moved_out(const Node& parent) {
  InlineUnits units;
  for (const Node& child : parent.children) {
    if (child.kind == Kind::Text) {
      add_characters(units, child.text);
      continue;
    }
    InlineUnits inner = moved_out(child);
    auto first = inner.begin();
    auto last = inner.end();
    if (is_delimited_mark(child)) {
      while (first != last && first->blank) first++->moved = true;
      while (first != last && (last - 1)->blank) (--last)->moved = true;
    }
    units.insert(units.end(), inner.begin(), first);
    if (first != last || inner.empty()) {
      units.push_back({{child.kind, child.text, child.attributes, joined({first, last})}, child.kind == Kind::Break});
    }
    units.insert(units.end(), last, inner.end());
  }
  return units;
}

// A parser drops spaces at both ends of a line, and breaks at the end of a block.
void drop_moved_at_line_ends(InlineUnits& units) {
  const auto ends_line = [](const InlineUnit& unit) { return unit.node.kind == Kind::Break || unit.node.text == "\n"; };
  for (int side = 0; side < 2; ++side) {
    InlineUnits kept;
    for (InlineUnit& unit : units) {
      const bool at_end = kept.empty() || (ends_line(kept.back()) && !ends_line(unit));
      const bool is_dropped = unit.node.kind == Kind::Break ? side == 1 : is_space(unit.node.text[0]);
      if (!unit.moved || !at_end || !is_dropped) kept.push_back(std::move(unit));
    }
    units.assign(kept.rbegin(), kept.rend());
  }
}

Node with_spaces_moved(Node document, bool trimmed) {
  for_each_node(document, [&](Node& node) {
    if (is_inline(node.kind) || info(node.kind).content != Content::Inlines) return;
    InlineUnits units = moved_out(node);
    if (trimmed) drop_moved_at_line_ends(units);
    node.children = joined(units);
  });
  return document;
}

}  // namespace

std::vector<Node> with_spaces_outside_marks(const Node& document) {
  std::vector<Node> variants;
  for (const bool trimmed : {false, true}) {
    Node variant = with_spaces_moved(document, trimmed);
    if (variant != (variants.empty() ? document : variants.back())) variants.push_back(std::move(variant));
  }
  return variants;
}

}  // namespace markproof
