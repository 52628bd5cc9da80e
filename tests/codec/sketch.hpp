#pragma once

#include <string>

#include "base/text.hpp"
#include "codec/document/node.hpp"

namespace markproof {

// The tree in brief, as in `paragraph("a" emphasis("b"))`.
inline std::string sketch(const Node& node) {
  if (node.kind == Kind::Text) return json_quote(node.text);
  std::string out(node.kind == Kind::Document ? "" : info(node.kind).name);
  if (!node.text.empty()) out += ":" + json_quote(node.text);
  for (const auto& [name, value] : node.attributes) out += fmt::format("[{}={}]", name, value);
  std::string children;
  for (const Node& child : node.children) children += (children.empty() ? "" : " ") + sketch(child);
  if (node.kind == Kind::Document) return children;
  return children.empty() ? out : out + "(" + children + ")";
}

struct Example {
  const char* source;
  const char* expected;
};

inline std::string repeated(std::string_view text, int times) {
  std::string out;
  while (times-- > 0) out += text;
  return out;
}

}  // namespace markproof
