// The document model: one tree of values, shared by Markdown, Confluence storage and JSON.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace markproof {

// Readers refuse documents that nest deeper, so code may recurse over a tree.
inline constexpr std::size_t kMaxDepth = 400;

// An attribute that is absent has its default. `text` is Node::text.
enum class Kind : std::uint8_t {
  Document,            // blocks
  FrontMatter,         // text: the lines between the fences. format: "toml", or absent for YAML
  Paragraph,           // inlines, possibly none
  Heading,             // inlines. level: 1 to 6
  ThematicBreak,       //
  Quote,               // blocks
  List,                // items. start: the first number, present only if ordered. loose: "true"
  Item,                // blocks. checked: "true" or "false", present only on a task
  CodeBlock,           // text: the lines, without a final newline. info. blank: "true" for one empty line
  MathBlock,           // text: likewise
  HtmlBlock,           // text: likewise
  Table,               // rows, the header first; later rows may be shorter or longer than it
  Row,                 // cells
  Cell,                // inlines. align: "left", "center" or "right", on header cells only
  Definition,          // label, url, title
  FootnoteDefinition,  // blocks. label
  Container,           // blocks. `:::name {key="value"}`. text: the name. Any attributes
  Element,             // blocks. `<div>`, `<callout>`, `<table>`, `<td>`... text: the tag. Any attributes

  Text,               // text; a newline in it is a soft break. Never empty, never beside another Text
  Emphasis,           // inlines
  Strong,             // inlines
  Strikethrough,      // inlines
  Code,               // text
  Math,               // text. display: "true" for `$$`
  Break,              // a hard break
  Link,               // inlines. url, title. bare: "true" for a URL that stands in the text by itself
  Image,              // inlines: the description. url, title
  LinkReference,      // inlines. label
  ImageReference,     // inlines. label
  FootnoteReference,  // label
  Emoji,              // text: the shortcode, without colons
  Span,               // inlines. `<u>`, `<sub>`, `<sup>`, `<span>`... text: the tag. Any attributes
  Macro,              // `{{confluence:name key="value"}}`. text: "confluence:name". Any attributes
  Html,               // text: one raw tag or comment
};
inline constexpr std::size_t kKindCount = static_cast<std::size_t>(Kind::Html) + 1;

enum class Content : std::uint8_t { None, Blocks, Inlines, Items, Rows, Cells };

struct KindInfo {
  std::string_view name;      // the "type" in JSON
  Content content;            // what its children are
  std::string_view text_key;  // what JSON calls Node::text; empty if the kind has none
};
const KindInfo& info(Kind kind);
std::optional<Kind> kind_named(std::string_view name);
constexpr bool is_inline(Kind kind) { return kind >= Kind::Text; }

struct Attribute {
  std::string name;
  std::string value;
  bool operator==(const Attribute&) const = default;
};

// Named strings with distinct names. They keep their order, but compare without it.
class Attributes {
 public:
  Attributes() = default;
  Attributes(std::initializer_list<Attribute> items) : items_(items) {}

  [[nodiscard]] const std::string* find(std::string_view name) const;
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
  // The value, or "" if there is none.
  [[nodiscard]] std::string_view get(std::string_view name) const;
  void set(std::string_view name, std::string_view value);
  void erase(std::string_view name);

  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }
  bool operator==(const Attributes& other) const;

 private:
  std::vector<Attribute> items_;
};

enum class Format : std::uint8_t { Markdown, Storage };

// Preserving mode keeps the source's spelling, in origins; normalising mode writes one canonical spelling.
enum class Mode : std::uint8_t { Normalising, Preserving };

// Where a node came from and how it was spelled. It is no part of the node's value.
struct Origin {
  Format format = Format::Markdown;
  std::uint32_t line = 0;
  std::uint64_t digest = 0;  // of what the spelling stands for, so that a writer can tell whether it still holds
  std::string lead;          // the bytes between the previous sibling and this node
  std::string head;          // the bytes before the node's children, or all of a leaf
  std::string tail;          // the bytes after the node's children
  Attributes extra;          // whatever else the format knows and the node does not show, such as ids
};

struct Node {
  Kind kind = Kind::Document;
  std::string text;
  Attributes attributes;
  std::vector<Node> children;
  std::shared_ptr<const Origin> origin;

  // Compares whole trees, origins aside.
  bool operator==(const Node& other) const {
    return kind == other.kind && text == other.text && attributes == other.attributes && children == other.children;
  }
};

// Adds text to a list of inlines, keeping the rule that Text nodes are neither empty nor adjacent.
void append_text(std::vector<Node>& inlines, std::string_view text);

// A hash of the node's kind, text and attributes; and of the whole tree. Equal nodes have equal digests.
std::uint64_t shallow_digest(const Node& node);
std::uint64_t digest(const Node& node);

// Calls `visitor` on the node and on each descendant, parents first.
template <typename Tree, typename Visitor>
void for_each_node(Tree& node, const Visitor& visitor) {
  visitor(node);
  for (auto& child : node.children) for_each_node(child, visitor);
}

}  // namespace markproof
