#include <simdjson.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "codec/document/json.hpp"

namespace markproof {

namespace {

using simdjson::dom::element;

constexpr auto kAttributeRules = std::to_array<AttributeRule>({
    {Kind::FrontMatter, "format", " toml "},
    {Kind::Heading, "level", " 1 2 3 4 5 6 ", true},
    {Kind::List, "start"},
    {Kind::List, "loose", " true "},
    {Kind::Item, "checked", " true false "},
    {Kind::CodeBlock, "info"},
    {Kind::CodeBlock, "blank", " true "},
    {Kind::Cell, "align", " left center right "},
    {Kind::Definition, "label", "", true},
    {Kind::Definition, "url", "", true},
    {Kind::Definition, "title"},
    {Kind::FootnoteDefinition, "label", "", true},
    {Kind::Math, "display", " true "},
    {Kind::Link, "url", "", true},
    {Kind::Link, "title"},
    {Kind::Link, "bare", " true "},
    {Kind::Image, "url", "", true},
    {Kind::Image, "title"},
    {Kind::LinkReference, "label", "", true},
    {Kind::ImageReference, "label", "", true},
    {Kind::FootnoteReference, "label", "", true},
});
constexpr std::size_t kMaxJsonAttributes = 1000;

bool is_item_number(std::string_view text) {
  return text.size() <= 9 && std::ranges::all_of(text, is_digit) && (text[0] != '0' || text.size() == 1);
}

// Also drops those that only state their default.
Result<> check_attributes(Node& node) {
  if (info(node.kind).text_key == "name" && node.kind != Kind::Emoji) return {};
  std::size_t known = 0;
  for (const AttributeRule& rule : kAttributeRules) {
    if (rule.kind != node.kind) continue;
    const std::string* value = node.attributes.find(rule.name);
    if (value == nullptr && rule.required) return fail(": the attribute \"{}\" is missing", rule.name);
    if (value == nullptr) continue;
    if ((value->empty() && !rule.required) || (rule.values == " true " && *value == "false")) {
      node.attributes.erase(rule.name);
      continue;
    }
    if (!rule.values.empty() && (value->contains(' ') || !rule.values.contains(" " + *value + " "))) {
      return fail(".attributes.{}: {} is not one of: {}", rule.name, json_quote(*value), trim(rule.values));
    }
    if (rule.name == "start" && !is_item_number(*value)) {
      return fail(".attributes.start: {} is not a number of up to nine digits", json_quote(*value));
    }
    ++known;
  }
  if (known == node.attributes.size()) return {};
  const auto unknown = std::ranges::find_if(node.attributes, [&](const Attribute& attribute) {
    return std::ranges::none_of(kAttributeRules,
                                [&](auto& rule) { return rule.kind == node.kind && rule.name == attribute.name; });
  });
  return fail(": a {} has no attribute {}", info(node.kind).name, json_quote(unknown->name));
}

bool may_contain(Content content, Kind child) {
  switch (content) {
    case Content::Inlines: return is_inline(child);
    case Content::Items: return child == Kind::Item;
    case Content::Rows: return child == Kind::Row;
    case Content::Cells: return child == Kind::Cell;
    case Content::None: return false;
    default:
      return !is_inline(child) && child != Kind::Document && child != Kind::Item && child != Kind::Row &&
             child != Kind::Cell;
  }
}

// Each error starts with the rest of its path.
Result<std::string_view> string_at(std::string_view key, element value) {
  std::string_view text;
  if (value.get(text) != simdjson::SUCCESS) return fail(".{}: expected a string", key);
  return text;
}

Result<simdjson::dom::object> object_at(std::string_view path, element value) {
  simdjson::dom::object object;
  if (value.get(object) != simdjson::SUCCESS) return fail("{}: expected an object", path);
  return object;
}

Result<Attributes> attributes_at(std::string_view path, element value) {
  const auto object = TRY(object_at(path, value));
  if (object.size() > kMaxJsonAttributes) return fail("{}: more than the limit of {}", path, kMaxJsonAttributes);
  Attributes attributes;
  for (const auto [name, member] : object) {
    if (attributes.has(name)) return fail("{}: {} appears twice", path, json_quote(name));
    if (member.is_bool() || member.is_int64()) {
      attributes.set(name, simdjson::minify(member));
    } else if (member.is_double()) {
      attributes.set(name, fmt::format("{}", member.get_double().value_unsafe()));  // 2.0 is "2"
    } else if (member.is_string()) {
      attributes.set(name, member.get_string().value_unsafe());
    } else {
      return fail("{}.{}: expected a string", path, name);
    }
  }
  return attributes;
}

Result<Origin> origin_at(element value) {
  Origin origin;
  const auto object = TRY(object_at(".origin", value));
  for (const auto [key, member] : object) {
    if (key == "extra") {
      origin.extra = TRY(attributes_at(".origin.extra", member));
    } else if (key == "line" && member.is_uint64()) {
      origin.line = static_cast<std::uint32_t>(member.get_uint64().value_unsafe());
    } else if (std::string_view text; member.get(text) != simdjson::SUCCESS) {
      return fail(".origin.{}: unexpected value", key);
    } else if (key == "format" && (text == "markdown" || text == "storage")) {
      origin.format = text == "markdown" ? Format::Markdown : Format::Storage;
    } else if (key == "lead" || key == "head" || key == "tail") {
      (key == "lead" ? origin.lead : key == "head" ? origin.head : origin.tail) = text;
    } else if (key != "digest" || std::from_chars(text.begin(), text.end(), origin.digest, 16).ptr != text.end()) {
      return fail(".origin.{}: unexpected key or value", key);
    }
  }
  return origin;
}

Result<> read_node(element value, Node& node, std::size_t depth);

Result<> read_child_nodes(element value, Node& parent, std::size_t depth) {
  simdjson::dom::array array;
  if (value.get(array) != simdjson::SUCCESS) return fail(".children: expected an array");
  parent.children.reserve(array.size());
  std::size_t index = 0;
  for (const element item : array) {
    Node child;
    if (auto read = read_node(item, child, depth + 1); !read)
      return fail(".children[{}]{}", index, read.error().message);
    if (!may_contain(info(parent.kind).content, child.kind)) {
      return fail(".children[{}]: a {} cannot hold a {}", index, info(parent.kind).name, info(child.kind).name);
    }
    const bool joins = !parent.children.empty() && parent.children.back().kind == Kind::Text;
    if (child.kind == Kind::Text && (joins || child.text.empty())) {
      append_text(parent.children, child.text);
    } else {
      parent.children.push_back(std::move(child));
    }
    ++index;
  }
  return {};
}

Result<> read_node(element value, Node& node, std::size_t depth) {
  const auto object = TRY(object_at("", value));
  element type;
  if (object["type"].get(type) != simdjson::SUCCESS) return fail(": \"type\" is missing");
  const std::string_view name = TRY(string_at("type", type));
  const auto kind = kind_named(name);
  if (!kind) return fail(".type: there is no kind of node called {}", json_quote(name));
  node.kind = *kind;
  const std::string_view text_key = info(*kind).text_key;
  unsigned seen = 0;
  for (const auto [key, member] : object) {
    const std::array<std::string_view, 6> keys{"type",
                                               "children",
                                               "attributes",
                                               "origin",
                                               text_key.empty() ? "type" : text_key,
                                               depth == 0 ? "version" : "type"};
    const auto which = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
    if (which == keys.size()) return fail(": a {} has no key {}", name, json_quote(key));
    if ((std::exchange(seen, seen | 1U << which) >> which & 1U) != 0)
      return fail(": {} appears twice", json_quote(key));
    if (key == "children") TRY(read_child_nodes(member, node, depth));
    if (key == "attributes") node.attributes = TRY(attributes_at(".attributes", member));
    if (key == "origin") node.origin = std::make_shared<Origin>(TRY(origin_at(member)));
    if (key == text_key) node.text = TRY(string_at(key, member));
  }
  return check_attributes(node);
}

// simdjson does not say where an error is, so the slower parser is asked.
std::unexpected<Error> syntax_error(std::string_view json, simdjson::error_code code) {
  if (code == simdjson::DEPTH_ERROR) return fail("nested deeper than the limit of {} levels", kMaxDepth);
  try {
    [[maybe_unused]] const auto nothing = nlohmann::json::parse(json, [](auto&&...) { return false; });
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    return fail("invalid JSON: {}", message.substr(message.find(' ') + 1, 300));
  }
  return fail("invalid JSON: {}", simdjson::error_message(code));
}

}  // namespace

std::span<const AttributeRule> attribute_rules() { return kAttributeRules; }

Result<Node> read_json(std::string_view json) {
  TRY(check_utf8(json));
  if (json.starts_with(kByteOrderMark)) json.remove_prefix(kByteOrderMark.size());
  simdjson::dom::parser parser;
  element root;
  // Each level is an object in an array; an origin adds two more.
  simdjson::error_code code = parser.allocate(json.size(), 2 * kMaxDepth + 4);
  if (code == simdjson::SUCCESS) code = parser.parse(json.data(), json.size()).get(root);
  if (code != simdjson::SUCCESS) return syntax_error(json, code);
  double version = 0;  // some programs write 1.0
  if (root["version"].get(version) != simdjson::SUCCESS)
    return fail("not a markproof document: it has no \"version\" number");
  if (version != kDocumentVersion) {
    return fail("the document has version {}, but this markproof reads version {}", version, kDocumentVersion);
  }
  Node document;
  if (auto read = read_node(root, document, 0); !read) return fail("${}", read.error().message);
  if (document.kind != Kind::Document) return fail("$.type: expected \"document\"");
  return document;
}

}  // namespace markproof
