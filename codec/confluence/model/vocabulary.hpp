// The names of storage format: which elements are blocks, and which attributes Markdown shows. The reader and the
// writer share these tables, so that each can tell what the other will do.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "codec/confluence/xml/xml.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

// Names of containers.
inline constexpr std::string_view kCalloutPrefix = "callout-";
inline constexpr std::string_view kMacroContainer = "confluence-macro";
inline constexpr std::string_view kAdfExtension = "confluence-adf";
inline constexpr std::string_view kAdfNode = "confluence-adf-node";
inline constexpr std::string_view kFigure = "figure";
// The info of a code block that holds raw storage.
inline constexpr std::string_view kRawInfo = "confluence-xml";
// How older exports of mdd mark raw storage: as the info of a code block, or right after a code span.
inline constexpr std::string_view kOldRawMark = "{=confluence}";
// Names of inline macros. The last four stand for other things than a macro of that name.
inline constexpr std::string_view kMacroPrefix = "confluence:";
inline constexpr std::string_view kNamedMacro = "confluence:macro";
inline constexpr std::string_view kRawMacro = "confluence:xml";
inline constexpr std::string_view kEmoticon = "confluence:emoticon";
inline constexpr std::string_view kPlaceholder = "confluence:placeholder";

// The attribute by which an HTML tag in Markdown says what it stands for.
inline constexpr std::string_view kTagMark = "data-confluence";

inline constexpr std::string_view kCommentMarker = "ac:inline-comment-marker";
// The name that Confluence gives each emoji that is not one of its classic emoticons.
inline constexpr std::string_view kAnyEmoji = "blue-star";

inline bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

inline bool is_element(const Node& node, std::string_view tag) {
  return node.kind == Kind::Element && node.text == tag;
}
inline bool is_container(const Node& node, std::string_view name) {
  return node.kind == Kind::Container && node.text == name;
}
inline bool is_cell_element(const Node& node) { return is_element(node, "td") || is_element(node, "th"); }
inline bool is_raw_block(const Node& node) {
  return node.kind == Kind::CodeBlock && node.attributes.get("info") == kRawInfo;
}
inline bool is_task(const Node& node) { return node.kind == Kind::Item && node.attributes.has("checked"); }
inline bool is_task_list(const Node& node) {
  return node.kind == Kind::List && !node.children.empty() && is_task(node.children.front());
}
inline bool is_lone_image(const Node& node) {
  return node.kind == Kind::Paragraph && node.children.size() == 1 && node.children.front().kind == Kind::Image;
}
inline bool holds_adf_nodes(const Node& node) {
  return node.kind == Kind::Container && node.text.starts_with(kAdfExtension) && !node.children.empty() &&
         std::ranges::all_of(node.children, [](const Node& child) { return is_container(child, kAdfNode); });
}
inline bool is_old_raw_inline(const Node& code, const Node& next) {
  return code.kind == Kind::Code && code.text.starts_with("<ac:") && next.kind == Kind::Text &&
         next.text.starts_with(kOldRawMark);
}
inline bool is_emphasis(Kind kind) {
  return kind == Kind::Emphasis || kind == Kind::Strong || kind == Kind::Strikethrough;
}

bool is_macro_tag(std::string_view tag);
bool is_layout_name(std::string_view name);
bool is_callout_name(std::string_view macro);
// Macros that belong in a line of text even when they stand alone.
bool is_inline_macro_name(std::string_view macro);
// 1 to 6, or 0 if the tag is no heading.
int heading_level(std::string_view tag);
// Emphasis, Strong, Strikethrough, Code or Span for a tag that marks up text; otherwise Text.
Kind mark_kind(std::string_view tag);
// Block tags that are carried as an Element.
bool is_element_tag(std::string_view tag);

// Whitespace, a comment or an ADF mark: what may stand among the parts of a macro, link or image, unseen.
bool is_decoration(const XmlNode& node);

// How a node behaves among blocks: as whitespace (Blank), as text (Firm), as a block (Solid), or as either of those
// two, like an image (Floating). A stretch of siblings with no Solid one is a single paragraph if one of them is Firm;
// otherwise each Floating one is a block of its own.
enum class Flow : std::uint8_t { Blank, Firm, Floating, Solid };
Flow flow_of(const XmlNode& node);
// The same for a lowered block that is written with its tags.
Flow flow_of_block(const Node& block);
// Whether a <p> holds blocks, and so is an Element and no Paragraph.
bool holds_blocks(XmlNodes children);

bool is_id_attribute(std::string_view name);
bool is_id_element(const XmlNode& node);
// Whether Markdown shows this attribute of a plain element. Those that it does not show stay with the origin.
bool shows_attribute(std::string_view tag, std::string_view name);
// "left", "center" or "right" if the style says that and no more; otherwise "".
std::string_view alignment_of(std::string_view style);
// Whether the text can be the name of a container or an inline macro; and whether of one of their attributes.
bool is_plain_name(std::string_view name);
bool is_plain_key(std::string_view key);

}  // namespace markproof::confluence
