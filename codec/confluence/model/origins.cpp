#include "codec/confluence/model/origins.hpp"

#include <array>
#include <charconv>

#include "base/text.hpp"
#include "codec/confluence/model/vocabulary.hpp"

namespace markproof::confluence {

namespace {

// Version 1 of document JSON stores a table's gaps under this key, as "ROWS_BEFORE:LENGTH:BYTES" repeated.
constexpr std::string_view kGaps = "gaps";

std::uint64_t attributes_digest(const Node& node) {
  auto sum = static_cast<std::uint64_t>(node.kind);
  if (node.attributes.empty()) return sum;
  const std::string_view settled = node.kind == Kind::List ? "loose" : node.kind == Kind::Link ? "bare" : "";
  for (const auto& [name, value] : node.attributes) {
    if (name != settled) sum += hash_text(value, hash_text(name));
  }
  return sum;
}

bool take_number(std::string_view& text, std::size_t& number) {
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || stop == text.end()) return false;
  text = {stop + 1, text.end()};
  return true;
}

}  // namespace

std::uint64_t shallow_value_digest(const Node& node) {
  return mix(attributes_digest(node), node.text.empty() ? 0 : hash_text(node.text));
}

std::uint64_t tags_digest(const Node& node) {
  if (node.kind == Kind::CodeBlock || node.kind == Kind::HtmlBlock) return attributes_digest(node);
  // Tasks and nested ADF nodes have other tags around them than other children have.
  return shallow_value_digest(node) + (holds_adf_nodes(node) || is_task_list(node) ? 1 : 0);
}

std::uint64_t value_digest(const Node& node) {
  const std::uint64_t own = shallow_value_digest(node);
  return node.children.empty() ? own : mix(own, value_digest(node.children));
}

std::uint64_t value_digest(const std::vector<Node>& nodes) {
  std::uint64_t hash = 0;
  for (const Node& node : nodes) hash = mix(hash, value_digest(node));
  return hash;
}

std::string content_key(const Node& node) {
  const bool leaf = info(node.kind).content == Content::None;
  const std::uint64_t hash = leaf ? hash_text(node.text) : value_digest(node.children);
  // Fifteen characters fit in a string without an allocation.
  std::array<char, 16> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), hash >> 4U, 16).ptr};
}

Origin& set_spelling(Node& block, std::string_view head, std::string_view tail) {
  auto origin = std::make_shared<Origin>();
  origin->format = Format::Storage;
  origin->digest = tags_digest(block);
  origin->head = head;
  origin->tail = tail;
  Origin& kept = *origin;
  block.origin = std::move(origin);
  return kept;
}

void set_inner(Origin& origin, const Node& block, std::string_view inner) {
  origin.extra = {{std::string(kInnerKey), content_key(block)}, {std::string(kInner), ""}};
  origin.extra.set(kInner, inner);
}

TableGaps gaps_of(const Origin& table) {
  TableGaps gaps;
  std::string_view rest = table.extra.get(kGaps);
  for (std::size_t rows = 0, length = 0; take_number(rest, rows) && take_number(rest, length);) {
    gaps.push_back({rows, std::string(rest.substr(0, length))});
    rest.remove_prefix(gaps.back().bytes.size());
  }
  return gaps;
}

void set_gaps(Origin& table, const TableGaps& gaps) {
  std::string stored;
  for (const TableGap& gap : gaps) stored += fmt::format("{}:{}:{}", gap.rows_before, gap.bytes.size(), gap.bytes);
  if (!gaps.empty()) table.extra.set(kGaps, stored);
}

std::string own_xml(const Origin& origin) {
  std::string gaps;
  for (const TableGap& gap : gaps_of(origin)) gaps += gap.bytes;
  return concat({origin.head, gaps, origin.extra.get(kInner), origin.tail});
}

}  // namespace markproof::confluence
