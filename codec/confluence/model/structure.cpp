#include "codec/confluence/model/structure.hpp"

#include "base/text.hpp"
#include "codec/confluence/model/macro.hpp"
#include "codec/confluence/model/vocabulary.hpp"

namespace markproof::confluence {

namespace {

bool is_filler(const XmlNode& node) { return node.is_blank() || node.type == XmlType::Comment; }

bool holds_only(const XmlNode& element, std::initializer_list<std::string_view> tags) {
  return std::ranges::all_of(element.children(),
                             [&](const XmlNode& child) { return is_filler(child) || is_one_of(child.name, tags); });
}

std::ptrdiff_t count_of(const XmlNode& element, std::string_view tag) {
  return std::ranges::count(element.children(), tag, &XmlNode::name);
}

bool is_regular_task(const XmlNode& task) {
  return holds_only(task, {"ac:task-id", "ac:task-uuid", "ac:task-status", "ac:task-body"}) &&
         count_of(task, "ac:task-status") == 1 && count_of(task, "ac:task-body") <= 1 &&
         is_one_of(trim(task.child("ac:task-status")->text()), {"complete", "incomplete"});
}

bool collect_parts(const XmlNode& parent, std::vector<const XmlNode*>& parts) {
  const bool in_table = parent.name == "table";
  return std::ranges::all_of(parent.children(), [&](const XmlNode& child) {
    if (child.name == "tr" || (child.name == "caption" && in_table && parts.empty())) {
      parts.push_back(&child);
      return child.name == "caption" || holds_only(child, {"td", "th"});
    }
    if (in_table && is_one_of(child.name, {"thead", "tbody", "tfoot"})) return collect_parts(child, parts);
    return is_decoration(child) || (is_one_of(child.name, {"colgroup", "col"}) && trim(child.text()).empty());
  });
}

}  // namespace

bool is_regular_list(const XmlNode& list) {
  const bool of_tasks = list.name == "ac:task-list";
  bool has_item = false;
  bool after_item = false;
  for (const XmlNode& child : list.children()) {
    if (of_tasks ? child.name == "ac:task" && is_regular_task(child) : child.name == "li") {
      has_item = after_item = true;
    } else if (child.type == XmlType::Comment) {
      after_item = false;
    } else if (!child.is_blank() &&
               !(after_item && is_one_of(child.name, {"ul", "ol", "ac:task-list"}) && is_regular_list(child))) {
      return false;
    }
  }
  return has_item;
}

std::optional<std::vector<const XmlNode*>> table_parts(const XmlNode& table) {
  std::vector<const XmlNode*> parts;
  if (!collect_parts(table, parts)) return std::nullopt;
  return parts;
}

const XmlNode& code_body_of(const XmlNode& pre) {
  return pre.child_count == 1 && pre.first_child->name == "code" ? *pre.first_child : pre;
}

bool takes_plain_text(std::string_view macro) { return macro == "code" || macro == "noformat"; }

const XmlNode* adf_node_of(const XmlNode& extension) {
  const bool regular = extension.name == "ac:adf-extension" && count_of(extension, "ac:adf-node") == 1 &&
                       holds_only(extension, {"ac:adf-node", "ac:adf-fallback"});
  return regular ? extension.child("ac:adf-node") : nullptr;
}

std::optional<XmlNodes> nested_adf_nodes(const XmlNode& node) {
  XmlNodes nested = node.children();
  while (!nested.empty() && nested.front().name != "ac:adf-node") nested = nested.subspan(1);
  while (!nested.empty() && nested.back().name != "ac:adf-node") nested = nested.first(nested.size() - 1);
  // Each must be readable itself: raw XML in its place would be taken for content.
  const bool regular = std::ranges::all_of(nested, [](const XmlNode& child) {
    return child.is_blank() || (child.name == "ac:adf-node" && read_call(child, kAdfSyntax) && nested_adf_nodes(child));
  });
  return regular ? std::optional(nested) : std::nullopt;
}

}  // namespace markproof::confluence
