// What the origin of a block that was read from storage holds. Inlines have no origins: their block keeps its text.
//
//   lead, head, tail   the bytes before the block, before its content and after it. A paragraph without tags, as in
//                      `<li>text</li>`, is "bare": it has no head. `<p/>` has a head and no tail.
//   digest             tags_digest of the block: head and tail are right for as long as that stays the same
//   extra              the keys below
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "codec/document/node.hpp"

namespace markproof::confluence {

// The source of a block's inlines, code or raw XML; and the content_key that it stands for.
inline constexpr std::string_view kInner = "inner";
inline constexpr std::string_view kInnerKey = "inner-key";
// On a list that followed its parent item's end tag, as nested task lists do.
inline constexpr std::string_view kOutside = "outside";
// On a figure: the bytes of the image that followed its caption.
inline constexpr std::string_view kAfterCaption = "after-caption";

// The node's origin, if it came from storage.
inline const Origin* spelling_of(const Node& node) {
  return node.origin && node.origin->format == Format::Storage ? node.origin.get() : nullptr;
}

// A hash of all that decides a block's head and tail.
std::uint64_t tags_digest(const Node& node);
// As digest, but blind to `loose` and `bare`, which storage does not hold.
std::uint64_t value_digest(const Node& node);
std::uint64_t value_digest(const std::vector<Node>& nodes);
std::uint64_t shallow_value_digest(const Node& node);
// Adds a hash to a running one, by the finaliser of SplitMix64.
constexpr std::uint64_t mix(std::uint64_t seed, std::uint64_t part) {
  std::uint64_t hash = (seed + 1) * 0x9E3779B97F4A7C15 + part;
  hash = (hash ^ (hash >> 30U)) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ (hash >> 27U)) * 0x94D049BB133111EB;
  return hash ^ (hash >> 31U);
}
// A hash of the block's children or code.
std::string content_key(const Node& node);

// Gives the finished block an origin.
Origin& set_spelling(Node& block, std::string_view head, std::string_view tail);
void set_inner(Origin& origin, const Node& block, std::string_view inner);

// The tags between a table's rows, such as `</thead><tbody>`. They stay in their place when rows move.
struct TableGap {
  std::size_t rows_before = 0;
  std::string bytes;

  [[nodiscard]] bool opens_footer() const { return bytes.contains("<tfoot"); }
};
using TableGaps = std::vector<TableGap>;
TableGaps gaps_of(const Origin& table);
void set_gaps(Origin& table, const TableGaps& gaps);

// The block's own XML: its tags and its text, without the blocks within it.
std::string own_xml(const Origin& origin);

}  // namespace markproof::confluence
