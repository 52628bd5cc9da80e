// What the rules know of the elements of storage format. The codec has a vocabulary of its own, and this is kept
// apart from it on purpose: a mistake that both made would cancel out. They share the XML parser and nothing else.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "codec/confluence/xml/xml.hpp"

namespace markproof::storage {

using confluence::Xml, confluence::XmlAttribute, confluence::XmlNode, confluence::XmlNodes, confluence::XmlType;

inline constexpr std::string_view kCommentAnchor = "ac:inline-comment-marker";

inline bool is_any(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}
inline bool is_macro(std::string_view tag) { return is_any(tag, {"ac:structured-macro", "ac:macro"}); }
inline bool is_heading(std::string_view tag) { return is_any(tag, {"h1", "h2", "h3", "h4", "h5", "h6"}); }
inline bool is_table_section(std::string_view tag) { return is_any(tag, {"thead", "tbody", "tfoot"}); }
// The part of one of Confluence's own elements that holds its blocks.
inline bool is_body(std::string_view tag) {
  return is_any(tag, {"ac:rich-text-body", "ac:task-body", "ac:adf-content", "ac:caption"});
}
// Whether the tag marks up text without parting words, as <em> and <span> do.
bool is_mark(std::string_view tag);
// Whether blocks and bare text may stand side by side in the element.
bool takes_blocks(const XmlNode& element);
// Whether a reader of the page does not see the text within the node.
bool is_unseen(const XmlNode& node);

// How a node stands among blocks. Siblings with no Block between them are one paragraph if any of them is Inline.
// Otherwise each that is Either, such as an image, is a block of its own.
enum class Display : std::uint8_t { Blank, Inline, Either, Block };
Display display_of(const XmlNode& node);
// The first of the siblings if it is a Block, and otherwise all of them up to the next Block.
XmlNodes first_stretch(XmlNodes siblings);

bool is_id(const XmlAttribute& attribute);
bool is_id(const XmlNode& element);
struct Id {
  std::string_view name;
  std::string value;
  const XmlNode* holder = nullptr;
};
// The ids, comment refs, task ids and schema versions within the node, in order. An ADF fallback is only a rendered
// copy of its node, and is left out.
std::vector<Id> ids_in(const XmlNode& node);

}  // namespace markproof::storage
