#include "jobs/rules/storage/metrics/metrics.hpp"

#include <utf8proc.h>

#include <bit>
#include <cstdlib>
#include <memory>
#include <memory_resource>
#include <ranges>
#include <unordered_map>

#include "base/edit_distance.hpp"
#include "base/text.hpp"
#include "jobs/rules/storage/metrics/landmarks.hpp"

namespace markproof::storage {

namespace {

bool parts_words(const XmlNode& node) {
  return node.is_element() && !is_mark(node.name) && !is_any(node.name, {"a", kCommentAnchor});
}

void append_visible(const XmlNode& node, std::string& text) {
  if (is_unseen(node)) return;
  if (parts_words(node)) text += ' ';
  if (node.is_text()) node.append_text(text);
  for (const XmlNode& child : node.children()) append_visible(child, text);
  if (parts_words(node)) text += ' ';
}

// Whether the text is all from ranges that NFC leaves alone: up to U+02FF, punctuation, arrows, ideographs, Hangul
// syllables and emoji. Composing takes longer than all the rest of a measurement.
bool is_surely_composed(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto lead = static_cast<unsigned char>(text[at]);
    if (lead < 0xCC || (lead >= 0xE4 && lead <= 0xE9) || (lead >= 0xEB && lead <= 0xED)) continue;
    const std::string_view start = text.substr(at, 3);
    const auto within = [&](std::string_view low, std::string_view high) { return start >= low && start <= high; };
    if (!within("\u2010", "\u205E") && !within("\u2190", "\u21FF") && !within("\uAC00", "\uAFFF") &&
        !start.starts_with("\xF0\x9F"))
      return false;
  }
  return true;
}

std::string visible_text_of(const XmlNode& root) {
  std::string text;
  append_visible(root, text);
  std::ranges::replace_if(text, is_space, ' ');
  text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }), text.end());
  return std::string(trim(text));
}

std::string in_nfc(std::string text) {
  if (is_surely_composed(text)) return text;
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> composed(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  return composed ? reinterpret_cast<const char*>(composed.get()) : text;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_continuation);
}

Score text_score(const XmlNode& original, const XmlNode& result) {
  std::string first = visible_text_of(original);
  std::string second = visible_text_of(result);
  const bool same = first == second;
  first = in_nfc(std::move(first));
  if (!same) second = in_nfc(std::move(second));
  if (same) return {0, count_characters(first)};
  return {edit_distance(first, second), std::max(count_characters(first), count_characters(second))};
}

using Landmarks = std::vector<Landmark>;

auto blocks_of(const Landmarks& page) { return std::views::filter(page, &Landmark::is_block); }

Score structure_score(const Landmarks& original, const Landmarks& result) {
  Score score;
  std::unordered_map<std::uint64_t, std::ptrdiff_t> surplus;
  for (const Landmark& block : blocks_of(original)) ++surplus[block.type], ++score.total;
  for (const Landmark& block : blocks_of(result)) --surplus[block.type];
  for (const auto& [type, count] : surplus) score.lost += std::abs(count);
  return score;
}

// Counts up to a given number of hashes, in one table with open addressing.
class Bag {
 public:
  explicit Bag(std::size_t most) : slots_(std::bit_ceil(2 * most + 1)) {}
  explicit Bag(const Landmarks& page) : Bag(page.size()) {
    for (const Landmark& node : page) add(node.content);
  }

  // Returns how many there were.
  std::size_t add(std::uint64_t key) {
    Slot& slot = slot_of(key);
    slot.key = key;
    slot.used = true;
    return slot.count++;
  }

  bool take(std::uint64_t key) {
    Slot& slot = slot_of(key);
    if (slot.count == 0) return false;
    --slot.count;
    return true;
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t count = 0;
    bool used = false;
  };

  Slot& slot_of(std::uint64_t key) {
    for (std::uint64_t at = key;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (!slot.used || slot.key == key) return slot;
    }
  }

  std::vector<Slot> slots_;
};

// The ids of a page, each with its node. A node is known by its content and, among nodes of equal content, by its
// turn. One that the other page has no such twin for is known by its place. Without `other`, the two pages
// have the same nodes in the same order, and a node is known by its index.
std::vector<std::uint64_t> placed_ids(const Xml& page, const Landmarks& nodes, const Landmarks* other) {
  const std::vector<Id> found = ids_in(page.root());
  if (found.empty()) return {};
  Bag twins = other != nullptr ? Bag(*other) : Bag(0);
  Bag turns(other != nullptr ? nodes.size() : 0);
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<const XmlNode*, std::uint64_t> keys(found.size(), &memory);
  for (const Id& id : found) keys[id.holder] = 0;
  for (const Landmark& node : nodes) {
    std::uint64_t key = &node - nodes.data();
    if (other != nullptr) key = twins.take(node.content) ? mix(node.content, turns.add(node.content)) : node.place;
    if (const auto holder = keys.find(node.element); holder != keys.end()) holder->second = key;
  }
  std::vector<std::uint64_t> ids;
  ids.reserve(found.size());
  for (const Id& id : found) ids.push_back(hash_text(id.value, hash_text(id.name, keys[id.holder])));
  return ids;
}

Score identity_score(const std::vector<std::uint64_t>& original, const std::vector<std::uint64_t>& result) {
  if (original == result) return {0, original.size()};
  Bag kept(result.size());
  for (const std::uint64_t id : result) kept.add(id);
  Score score{0, original.size()};
  for (const std::uint64_t id : original) score.lost += kept.take(id) ? 0 : 1;
  return score;
}

// A block traces to one of its type with the same content; or else to one in the same place that nothing traces to.
Score provenance_score(const Landmarks& original, const Landmarks& result) {
  Bag before(original);
  Bag after(result);
  Bag vacant(original.size());
  for (const Landmark& block : blocks_of(original)) {
    if (!after.take(block.content)) vacant.add(block.place);
  }
  Score score;
  for (const Landmark& block : blocks_of(result))
    score += {before.take(block.content) || vacant.take(block.place) ? 0U : 1U, 1};
  return score;
}

}  // namespace

double Score::value() const {
  if (total == 0) return lost == 0 ? 1 : 0;
  return std::max(0.0, 1 - static_cast<double>(lost) / static_cast<double>(total));
}

Score& Score::operator+=(const Score& other) {
  lost += other.lost;
  total += other.total;
  return *this;
}

Metrics& Metrics::operator+=(const Metrics& other) {
  for (const auto score : {&Metrics::text, &Metrics::structure, &Metrics::identity, &Metrics::provenance})
    this->*score += other.*score;
  return *this;
}

Result<Metrics> measure(std::string_view original, std::string_view result) {
  const Xml first = TRY(Xml::parse(original));
  const Xml second = TRY(Xml::parse(result));
  const Landmarks before = landmarks_of(first.root());
  const Landmarks after = landmarks_of(second.root());
  const Score text = text_score(first.root(), second.root());
  const auto same = [](const Landmark& a, const Landmark& b) {
    return a.content == b.content && a.is_block == b.is_block;
  };
  const bool twins = std::ranges::equal(before, after, same);
  const Score identity = identity_score(placed_ids(first, before, twins ? nullptr : &after),
                                        placed_ids(second, after, twins ? nullptr : &before));
  if (!twins) return Metrics{text, structure_score(before, after), identity, provenance_score(before, after)};
  const Score all_blocks{0, static_cast<std::size_t>(std::ranges::count(before, true, &Landmark::is_block))};
  return Metrics{text, all_blocks, identity, all_blocks};
}

Result<std::string> visible_text(std::string_view storage) {
  return in_nfc(visible_text_of(TRY(Xml::parse(storage)).root()));
}

}  // namespace markproof::storage
