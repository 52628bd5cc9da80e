// The HTML that is part of the dialect. A tag is read as structure only if it is spelled exactly as it would be
// written, so that any other HTML stays raw and keeps its bytes.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "codec/document/node.hpp"

namespace markproof::markdown {

// A tag or directive with more attributes than this is not read as one.
inline constexpr std::size_t kMaxAttributes = 256;
// Tags nested deeper than this, or after this many unclosed ones, stay raw.
inline constexpr std::size_t kMaxOpenTags = 200;

struct Tag {
  std::string_view name;
  Attributes attributes;
  bool closing = false;
};

// The whole text as one tag.
std::optional<Tag> read_tag(std::string_view text);
// The same, if the tag makes an Element (when alone on a line), or an inline node.
std::optional<Tag> read_block_tag(std::string_view text);
std::optional<Tag> read_inline_tag(std::string_view text);

std::string open_tag(std::string_view name, const Attributes& attributes = {});
std::string close_tag(std::string_view name);

// These stand alone on lines, in HTML blocks. `callout` is not HTML: its lines work like those of a `:::` container.
bool is_block_tag(std::string_view name);
inline constexpr std::string_view kCallout = "callout";
bool is_inline_tag(std::string_view name);
std::span<const std::string_view> block_tags();
std::span<const std::string_view> inline_tags();
bool is_break_tag(std::string_view text);

// Whether the name may be an attribute's, and whether all of these may be written in a tag or directive.
bool is_attribute_name(std::string_view name);
bool are_spellable(const Attributes& attributes);

// The tag that stands for a mark or code where delimiters cannot, and the reverse.
std::string_view tag_for(Kind kind);
std::optional<Kind> kind_for_tag(std::string_view name);

// What has no other spelling is written as a span or div that holds the node's JSON in this attribute.
inline constexpr std::string_view kNodeAttribute = "data-markproof";
// An inline node's children are not in the JSON: they go between this tag and `</span>`.
std::string open_carrier(const Node& node);
std::optional<Node> carried_node(const Tag& tag);

}  // namespace markproof::markdown
