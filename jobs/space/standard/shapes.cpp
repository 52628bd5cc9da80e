#include "jobs/space/standard/shapes.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace markproof {

namespace {

// What a character is to the characters beside it.
enum class CharClass : std::uint8_t {
  Nothing,
  Letter,
  Digit,
  Space,
  Newline,
  Punctuation,
  Backslash,
  OtherSpace,
  Wide
};

CharClass class_of(char32_t c) {
  if (c < 0x80) {
    const auto ascii = static_cast<char>(c);
    if (is_alpha(ascii)) return CharClass::Letter;
    if (is_digit(ascii)) return CharClass::Digit;
    if (c == '\n' || c == '\r') return CharClass::Newline;
    if (c == '\\') return CharClass::Backslash;
    return is_space(ascii) ? CharClass::Space : CharClass::Punctuation;
  }
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(c));
  if (category == UTF8PROC_CATEGORY_ZS) return CharClass::OtherSpace;
  return category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_SO ? CharClass::Punctuation
                                                                              : CharClass::Wide;
}

// A character as shapes tell it from others: ASCII's punctuation and blanks by themselves, the rest by class.
struct Symbol {
  std::uint32_t id = 0;
  CharClass group = CharClass::Nothing;
};

// Takes the first character off the text.
Symbol take_symbol(std::string_view& text) {
  if (text.empty()) return {};
  utf8proc_int32_t c = static_cast<unsigned char>(text.front());
  utf8proc_ssize_t length = 1;
  if (c >= 0x80)
    length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &c);
  text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  const CharClass group = class_of(c);
  const bool by_itself = c < 0x80 && !is_alnum(static_cast<char>(c));
  return {by_itself ? static_cast<std::uint32_t>(c) : 128 + 2 * static_cast<std::uint32_t>(group) + (c > 0xFFFF),
          group};
}

Symbol edge_symbol(std::string_view text, bool last) {
  std::size_t at = last && !text.empty() ? text.size() - 1 : 0;
  while (at > 0 && is_continuation(text[at])) --at;
  text.remove_prefix(at);
  return take_symbol(text);
}

// A node's kind, with what else decides how it is written.
std::uint32_t label_of(const Node& node) {
  std::uint32_t label = static_cast<std::uint32_t>(node.kind) + 1;
  const auto add = [&](bool fact) { label = 2 * label + (fact ? 1 : 0); };
  const Attributes& facts = node.attributes;
  add(node.children.empty() && node.text.empty());
  add(node.kind == Kind::List ? facts.has("start") : node.kind == Kind::Heading && facts.get("level") > "2");
  add(node.kind == Kind::List && facts.has("start") && facts.get("start") != "1");
  add(!facts.empty() && (facts.has("loose") || facts.has("checked") || facts.has("bare")));
  return label;
}

// One side of a node: the nodes that start or end there, and the character.
struct Edge {
  std::uint32_t inner = 0;  // the labels of the first two nodes inside it
  std::uint32_t deepest = 0;
  Symbol symbol;
};

// Paragraphs, items and rows are passed over, so that a shape reaches further.
bool is_wrapper(const Node& node) {
  return (node.kind == Kind::Item || node.kind == Kind::Row || node.kind == Kind::Paragraph) && !node.children.empty();
}

Edge edge_of(const Node& node, bool last) {
  Edge edge;
  const Node* at = &node;
  while (!at->children.empty()) {
    at = last ? &at->children.back() : &at->children.front();
    if (at->kind == Kind::Text || is_wrapper(*at)) continue;
    if (edge.inner == 0) edge.inner = label_of(*at);
    edge.deepest = label_of(*at);
  }
  if (is_inline(node.kind)) edge.symbol = edge_symbol(at->text, last);
  return edge;
}

class ShapeFinder {
 public:
  explicit ShapeFinder(std::vector<Shape>& shapes) : shapes_(shapes) {}

  // The labels of the nodes around one, the nearest first.
  struct Around {
    std::uint32_t parent = 0;
    std::uint32_t grandparent = 0;
  };

  void visit(const Node& node, Around around) {
    const std::uint32_t label = label_of(node);
    if (node.kind == Kind::Text) return visit_text(node.text, 0, around);
    visit_text(node.text, 1, {label, around.parent});
    for (const Attribute& attribute : node.attributes) {
      visit_text(attribute.value, static_cast<std::uint32_t>(hash_text(attribute.name)), {label, around.parent});
    }
    const Around inside = is_wrapper(node) || node.kind == Kind::Document ? around : Around{label, around.parent};
    const std::vector<Node>& children = node.children;
    for (std::size_t at = 0; at < children.size(); ++at) {
      const bool first = at == 0;
      const bool last = at + 1 == children.size();
      add(Sort::Chain, inside.grandparent, inside.parent, label_of(children[at]), first, last);
      if (at >= 1) visit_seam(children[at - 1], children[at], inside);
      if (at >= 2 && children[at - 2].kind == children[at].kind) {
        add(Sort::Return, label_of(children[at - 2]), label_of(children[at - 1]), label_of(children[at]));
      }
      visit(children[at], inside);
    }
  }

 private:
  enum class Sort : std::uint8_t { Chain, Return, Seam, DeepSeam, SeamCharacters, Character, Pair, Enclosed };

  void visit_seam(const Node& left, const Node& right, Around around) {
    const Edge end = edge_of(left, true);
    const Edge start = edge_of(right, false);
    const std::uint32_t pair = label_of(left) << 16 | label_of(right);
    add(Sort::Seam, around.parent, pair);
    add(Sort::DeepSeam, pair, end.inner, end.deepest, start.inner, start.deepest);
    if (!is_inline(left.kind)) return;
    add(Sort::SeamCharacters, pair, end.symbol.id, start.symbol.group);
    add(Sort::SeamCharacters, pair, end.symbol.group, start.symbol.id, 0);
  }

  void visit_text(std::string_view text, std::uint32_t field, Around around) {
    Symbol before;
    for (Symbol here = take_symbol(text); here.group != CharClass::Nothing;) {
      const Symbol after = take_symbol(text);
      if (here.group != CharClass::Letter) {
        add(Sort::Character, field, around.parent, before.group, here.id, after.group);
        add(Sort::Pair, field != 0 ? around.parent + field : 0, here.id, after.id, before.group == CharClass::Nothing);
        add(Sort::Enclosed, field, around.parent, around.grandparent, here.id);
      }
      before = std::exchange(here, after);
    }
  }

  template <typename... Parts>
  void add(Sort sort, Parts... parts) {
    auto hash = static_cast<std::uint64_t>(sort) + 1;
    ((hash = ((hash ^ hash >> 29) + static_cast<std::uint64_t>(parts)) * 0x9E3779B97F4A7C15), ...);
    shapes_.push_back(static_cast<Shape>(hash >> (64 - ShapeSet::kBits)));
  }

  std::vector<Shape>& shapes_;
};

}  // namespace

void find_shapes(const Node& document, std::uint32_t family, std::vector<Shape>& shapes) {
  shapes.clear();
  ShapeFinder(shapes).visit(document, {});
  for (Shape& shape : shapes) shape ^= family;
}

std::size_t ShapeSet::count_new(const std::vector<Shape>& shapes) const {
  return std::ranges::count_if(shapes, [&](Shape shape) { return !seen_[shape]; });
}

void ShapeSet::add(const std::vector<Shape>& shapes) {
  for (const Shape shape : shapes) seen_[shape] = true;
}

}  // namespace markproof
