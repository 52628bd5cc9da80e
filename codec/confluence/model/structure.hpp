// Whether an element has the children that its kind of node needs. One that has not is kept in a plainer form.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "codec/confluence/xml/xml.hpp"

namespace markproof::confluence {

inline constexpr std::string_view kLanguageClass = "language-";

// A `ul`, `ol` or `ac:task-list` that holds items, each of which may be followed by nested lists.
bool is_regular_list(const XmlNode& list);

// The caption and the rows of a table, through its sections; nothing if it holds anything else but column widths.
std::optional<std::vector<const XmlNode*>> table_parts(const XmlNode& table);

// The `code` that fills a `pre`, or else the `pre`.
const XmlNode& code_body_of(const XmlNode& pre);
// Whether the macro's body is always plain text.
bool takes_plain_text(std::string_view macro);

// The one node of an `ac:adf-extension`.
const XmlNode* adf_node_of(const XmlNode& extension);
// The stretch of an ADF node's children from the first nested node to the last; nothing if other things are in it.
std::optional<XmlNodes> nested_adf_nodes(const XmlNode& node);

}  // namespace markproof::confluence
