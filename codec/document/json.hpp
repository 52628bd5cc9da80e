// Document JSON: {"version": 1, "type": "document", "children": [...]}. schema/document.schema.json describes it.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "codec/document/node.hpp"

namespace markproof {

inline constexpr int kDocumentVersion = 1;

// The attributes of the kinds that have a fixed set of them.
struct AttributeRule {
  Kind kind;
  std::string_view name;
  std::string_view values;  // each between spaces; empty for any text
  bool required = false;
};
std::span<const AttributeRule> attribute_rules();

// One line with no final newline. Preserving mode includes origins.
std::string write_json(const Node& node, Mode mode = Mode::Normalising);

// Errors name the path of the offending value. Empty Text nodes are dropped and adjacent ones merged.
Result<Node> read_json(std::string_view json);

// Empty if the trees are equal; otherwise the path of the first node that differs, with both nodes.
std::string first_difference(const Node& expected, const Node& actual);

}  // namespace markproof
