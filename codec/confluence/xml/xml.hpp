// XML fragments, parsed by pugixml, checked for the faults that it lets pass, and tied to their source bytes.
#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

// A document is a few levels deeper than its XML, where text stands outside a paragraph.
inline constexpr std::size_t kMaxXmlDepth = kMaxDepth - 10;
// Of one element, and of parameters of one macro: they are looked up one by one.
inline constexpr std::size_t kMaxAttributes = 500;

struct XmlAttribute {
  std::string_view name;
  std::string_view raw;     // between the quotes
  std::string_view source;  // with the whitespace before it

  [[nodiscard]] std::string value() const;
};

enum class XmlType : std::uint8_t { Element, Text, CData, Comment, Instruction };

struct XmlNode;
using XmlNodes = std::span<const XmlNode>;

struct XmlNode {
  XmlType type = XmlType::Element;
  std::string_view name;    // empty unless it is an element
  std::string_view source;  // all its bytes
  std::string_view inner;   // those between its tags or delimiters; at the end of `source` for `<a/>`
  std::span<const XmlAttribute> attributes;
  const XmlNode* first_child = nullptr;
  std::size_t child_count = 0;

  [[nodiscard]] XmlNodes children() const { return {first_child, child_count}; }
  [[nodiscard]] bool is_element() const { return type == XmlType::Element; }
  [[nodiscard]] bool is_text() const { return type == XmlType::Text || type == XmlType::CData; }
  [[nodiscard]] bool is_self_closed() const { return !name.empty() && inner.begin() == source.end(); }
  // Whether it is literal whitespace.
  [[nodiscard]] bool is_blank() const;
  // Whether it has a child that is not blank.
  [[nodiscard]] bool has_content() const;
  // The bytes of this node before and after the content of `slot`, which is the node itself or a descendant.
  [[nodiscard]] std::string_view before(const XmlNode& slot) const { return {source.begin(), slot.inner.begin()}; }
  [[nodiscard]] std::string_view after(const XmlNode& slot) const { return {slot.inner.end(), source.end()}; }

  [[nodiscard]] const XmlAttribute* find(std::string_view attribute) const;
  // The attribute's value, or "".
  [[nodiscard]] std::string get(std::string_view attribute) const;
  [[nodiscard]] const XmlNode* child(std::string_view element) const;
  // Whether all its children are text; and the characters of all the text within it.
  [[nodiscard]] bool holds_only_text() const;
  [[nodiscard]] std::string text() const;
  void append_text(std::string& out) const;
};

// Points into the source, which must outlive it.
class Xml {
 public:
  // Any number of elements and texts. The entities of HTML are known, and no others: a DOCTYPE is refused.
  static Result<Xml> parse(std::string_view source);

  Xml(Xml&&) = default;
  Xml& operator=(Xml&&) = default;

  // A nameless element around everything. A byte order mark and an XML declaration stand before its content.
  [[nodiscard]] const XmlNode& root() const { return *root_; }
  // The root's only child, if that is an element.
  [[nodiscard]] const XmlNode* only_element() const;

 private:
  friend class XmlBuilder;
  Xml() = default;

  std::unique_ptr<std::pmr::monotonic_buffer_resource> memory_;  // of the nodes and attributes
  const XmlNode* root_ = nullptr;
};

// The bytes from the first node to the last.
std::string_view source_of(XmlNodes nodes);

// The length of the entity or character reference that `text` starts with, whose characters are appended to `out`;
// or 0 if it starts with none that XML allows.
std::size_t decode_reference(std::string_view text, std::string& out);
// Appends character data with its references resolved and its line endings as newlines.
void append_decoded(std::string& out, std::string_view raw);
std::string with_newlines(std::string_view text);

void append_xml_text(std::string& out, std::string_view text);
std::string xml_text(std::string_view text);
// ` name="value"`
void append_xml_attribute(std::string& out, std::string_view name, std::string_view value);
// As many CDATA sections as it takes to hold the text.
std::string xml_cdata(std::string_view text);
// One spelling for the element: sorted attributes, no entities, no blank text beside elements.
std::string canonical_xml(const XmlNode& node);

// Takes the first character off a text that is not empty.
char32_t take_character(std::string_view& text);
bool is_xml_name(std::string_view name);
// The offset of the first character that XML cannot hold in any spelling, or npos.
std::size_t find_forbidden_character(std::string_view text);
// "U+0001", for the character that `text` starts with.
std::string character_name(std::string_view text);

}  // namespace markproof::confluence
