#include <algorithm>

#include "base/text.hpp"
#include "codec/document/json.hpp"

namespace markproof {

namespace {

void append_member(std::string& out, std::string_view key, std::string_view value) {
  if (out.back() != '{') out += ',';
  append_json_quoted(out, key);
  out += ':';
  append_json_quoted(out, value);
}

void append_attributes(std::string& out, std::string_view key, const Attributes& attributes) {
  if (attributes.empty()) return;
  out.append(",\"").append(key).append("\":{");
  for (const auto& [name, value] : attributes) append_member(out, name, value);
  out += '}';
}

void append_origin(std::string& out, const Origin& origin) {
  out += ",\"origin\":{";
  append_member(out, "format", origin.format == Format::Markdown ? "markdown" : "storage");
  if (origin.line != 0) out.append(",\"line\":").append(std::to_string(origin.line));
  // As a string, since many JSON readers round large numbers.
  if (origin.digest != 0) append_member(out, "digest", fmt::format("{:x}", origin.digest));
  if (!origin.lead.empty()) append_member(out, "lead", origin.lead);
  if (!origin.head.empty()) append_member(out, "head", origin.head);
  if (!origin.tail.empty()) append_member(out, "tail", origin.tail);
  append_attributes(out, "extra", origin.extra);
  out += '}';
}

void append_node(std::string& out, const Node& node, Mode mode) {
  const KindInfo& about = info(node.kind);
  out += node.kind == Kind::Document ? fmt::format("{{\"version\":{},", kDocumentVersion) : "{";
  out.append("\"type\":\"").append(about.name) += '"';
  if (!about.text_key.empty()) append_member(out, about.text_key, node.text);
  append_attributes(out, "attributes", node.attributes);
  if (mode == Mode::Preserving && node.origin) append_origin(out, *node.origin);
  if (about.content != Content::None) {
    out += ",\"children\":[";
    for (const Node& child : node.children) {
      if (out.back() != '[') out += ',';
      append_node(out, child, mode);
    }
    out += ']';
  }
  out += '}';
}

std::string excerpt(const std::vector<Node>& siblings, std::vector<Node>::const_iterator node) {
  constexpr std::size_t kLongest = 300;
  if (node == siblings.end()) return "nothing";
  std::string json = write_json(*node);
  if (json.size() <= kLongest) return json;
  std::size_t end = kLongest;
  while (is_continuation(json[end])) --end;
  return json.substr(0, end) + "...";
}

bool differs_only_below(const Node& a, const Node& b) {
  return a.kind == b.kind && a.text == b.text && a.attributes == b.attributes;
}

}  // namespace

std::string write_json(const Node& node, Mode mode) {
  std::string out;
  append_node(out, node, mode);
  return out;
}

std::string first_difference(const Node& expected, const Node& actual) {
  if (expected == actual) return "";
  if (!differs_only_below(expected, actual)) return "the roots differ";
  std::string path;
  for (const Node *left = &expected, *right = &actual;;) {
    const auto [a, b] = std::ranges::mismatch(left->children, right->children);
    path += fmt::format("{}children[{}]", path.empty() ? "" : ".", a - left->children.begin());
    if (a == left->children.end() || b == right->children.end() || !differs_only_below(*a, *b)) {
      return fmt::format("{}: expected {}, got {}", path, excerpt(left->children, a), excerpt(right->children, b));
    }
    left = &*a;
    right = &*b;
  }
}

}  // namespace markproof
