// The start and end tags around a node's content, made from the node and from what its former element hid.
#pragma once

#include <string>
#include <string_view>

#include "codec/confluence/xml/xml.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

// The element that a node was before, if any.
struct Prior {
  const XmlNode* element = nullptr;
  bool exact = false;  // whether its parts keep their spelling and order, or get the canonical ones
};

// Without content, all is in the head.
struct Tags {
  std::string head;
  std::string tail;
};

// For any node but text, raw XML, tables and tasks. `filled` says that content follows the head.
Tags tags_of(const Node& node, Prior prior, bool filled);
// `new_id` is for a task that had none; it may be empty.
Tags task_tags(const Node& item, Prior prior, bool filled, std::string_view new_id);
// `fallback` is the content as an ADF extension repeats it for readers that do not know the node.
Tags extension_tags(const Node& container, Prior prior, bool filled, std::string_view fallback);

// `<tag ...`, still open. It has the `given` attributes, and those of the prior element that Markdown does not show.
std::string start_tag(std::string_view tag, const Attributes& given, Prior prior);

// Whether the content between these tags is CDATA.
bool takes_cdata(std::string_view tail);

}  // namespace markproof::confluence
