// Merges blocks. Each side is paired with the ancestor as reattach would, which tells what it has kept, changed,
// moved, deleted and added.
#include <algorithm>
#include <span>
#include <unordered_map>

#include "codec/confluence/merge/merge.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/tables.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/reattach/pairing.hpp"

namespace markproof::confluence {

namespace {

// One edit, and the ancestor as paired with it.
struct Side {
  Outline blocks;
  Outline ancestor;

  Side(Node& edited, Node& original) : blocks(outline_of(edited)), ancestor(outline_of(original)) {
    pair_blocks(blocks, ancestor);
  }
  [[nodiscard]] std::size_t version_of(std::size_t old) const { return ancestor[old].partner; }
  [[nodiscard]] const Node& node_for(std::size_t old) const { return *blocks[version_of(old)].node; }
  [[nodiscard]] std::uint64_t digest_for(std::size_t old) const { return blocks[version_of(old)].digest; }
  [[nodiscard]] bool has_changed(std::size_t old) const { return digest_for(old) != ancestor[old].digest; }
};

// What one side has done to the children of a block. Positions count among the ancestor's children.
struct Rearrangement {
  enum class Fate : std::uint8_t { Gone, Stays, Moved };
  struct Arrival {
    std::size_t block = 0;
    std::size_t from = kUnpaired;  // the position of one that has moved
  };
  std::vector<Fate> fates;
  Indexes destinations;                        // of those that have moved or gone: where their arrivals are
  std::vector<std::vector<Arrival>> arrivals;  // before each position, and at the end

  Rearrangement(const Side& side, std::size_t parent, const Indexes& old)
      : fates(old.size()), destinations(old.size()), arrivals(old.size() + 1) {
    const Indexes now = children_of(side.blocks, side.version_of(parent));
    std::vector<std::uint64_t> partners;
    for (const std::size_t block : now) partners.push_back(side.blocks[block].partner);
    const Indexes in_order = align(std::vector<std::uint64_t>(old.begin(), old.end()), partners);
    for (const std::size_t position : in_order) {
      if (position != kUnpaired) fates[position] = Fate::Stays;
    }
    for (const Hunk& hunk : hunks_of(in_order, old.size())) {
      for (std::size_t at = hunk.before_begin; at < hunk.before_end; ++at) {
        if (fates[at] == Fate::Gone) destinations[at] = hunk.before_begin;
      }
      for (std::size_t at = hunk.after_begin; at < hunk.after_end; ++at) {
        Arrival& arrival = arrivals[hunk.before_begin].emplace_back(now[at]);
        const auto found = std::ranges::lower_bound(old, partners[at]);
        if (found == old.end() || *found != partners[at]) continue;
        arrival.from = found - old.begin();
        fates[arrival.from] = Fate::Moved;
        destinations[arrival.from] = hunk.before_begin;
      }
    }
  }

  // The first few new blocks that stand where one that is gone stood.
  [[nodiscard]] std::vector<Node> replacements(const Side& side, std::size_t position) const {
    std::vector<Node> blocks;
    constexpr std::size_t kFew = 8;
    const std::span<const Arrival> all = arrivals[destinations[position]];
    for (const Arrival& arrival : all.first(std::min(all.size(), kFew))) {
      if (arrival.from == kUnpaired) blocks.push_back(*side.blocks[arrival.block].node);
    }
    return blocks;
  }
};

// Nothing if both have changed it, and not in the same way.
template <typename T>
std::optional<T> merge_value(const T& ancestor, const T& ours, const T& theirs) {
  if (ours == ancestor) return theirs;
  return theirs == ancestor || theirs == ours ? std::optional(ours) : std::nullopt;
}

std::optional<Attributes> merge_attributes(const Attributes& ancestor, const Attributes& ours,
                                           const Attributes& theirs) {
  using Value = std::vector<std::string>;  // empty if the attribute is absent
  Attributes merged;
  for (const Attributes* side : {&ours, &theirs}) {
    for (const Attribute& attribute : *side) {
      const auto in = [&](const Attributes& all) {
        return all.has(attribute.name) ? Value{std::string(all.get(attribute.name))} : Value();
      };
      const std::optional<Value> value = merge_value(in(ancestor), in(ours), in(theirs));
      if (!value) return std::nullopt;
      if (!value->empty()) merged.set(attribute.name, value->front());
    }
  }
  return merged;
}

std::optional<std::string> merge_code(const Node& ancestor, const Node& ours, const Node& theirs) {
  const auto as_text = [](const Node& code) { return std::vector<Node>{{Kind::Text, code.text}}; };
  const auto merged = merge_inlines(as_text(ancestor), as_text(ours), as_text(theirs));
  return merged ? std::optional(plain_text(*merged)) : std::nullopt;
}

// Whether the side has added, removed or moved a cell within one of the table's rows.
bool changes_columns(const Side& side, std::size_t table) {
  return std::ranges::any_of(children_of(side.ancestor, table), [&](std::size_t row) {
    if (side.version_of(row) == kUnpaired || !is_element(*side.ancestor[row].node, "tr")) return false;
    return !std::ranges::equal(children_of(side.ancestor, row), children_of(side.blocks, side.version_of(row)), {},
                               [&](std::size_t cell) { return side.version_of(cell); });
  });
}

bool adds_rows(const Side& side, std::size_t table) {
  return std::ranges::any_of(children_of(side.blocks, side.version_of(table)),
                             [&](std::size_t row) { return side.blocks[row].partner == kUnpaired; });
}

class Merger {
 public:
  Merger(const Side& ours, const Side& theirs, std::vector<Clash>& clashes)
      : ours_(ours), theirs_(theirs), clashes_(clashes) {}

  // For a block of the ancestor that both sides still have.
  Node merge_block(std::size_t old) {
    const Node& ours = ours_.node_for(old);
    if (!theirs_.has_changed(old) || ours_.digest_for(old) == theirs_.digest_for(old)) return ours;
    if (!ours_.has_changed(old)) return theirs_.node_for(old);
    std::optional<Node> merged = merge_changed(old);
    if (!merged) clashes_.push_back({{ours}, {theirs_.node_for(old)}});
    return merged ? *std::move(merged) : ours;
  }

 private:
  using Fate = Rearrangement::Fate;

  std::optional<Node> merge_changed(std::size_t old) {
    const Node& was = *ours_.ancestor[old].node;
    const Node& ours = ours_.node_for(old);
    const Node& theirs = theirs_.node_for(old);
    const Content content = info(was.kind).content;
    const auto kind = merge_value(was.kind, ours.kind, theirs.kind);
    const auto text =
        content == Content::None ? merge_code(was, ours, theirs) : merge_value(was.text, ours.text, theirs.text);
    const auto attributes = merge_attributes(was.attributes, ours.attributes, theirs.attributes);
    // A heading that one side has made a paragraph cannot take the other's new level.
    if (!kind || !text || !attributes ||
        (ours.kind != theirs.kind && *attributes != (*kind == ours.kind ? ours : theirs).attributes))
      return std::nullopt;
    Node merged{*kind, *text, *attributes, {}, ours.origin};
    if (content == Content::Inlines) {
      auto inlines = merge_inlines(was.children, ours.children, theirs.children);
      if (!inlines) return std::nullopt;
      merged.children = *std::move(inlines);
    } else if (is_element(was, "table") && misfit_columns(old)) {
      return std::nullopt;
    } else {
      merged.children = merge_children(old);
    }
    return merged;
  }

  // A new row has no cells for the other side's new columns.
  [[nodiscard]] bool misfit_columns(std::size_t table) const {
    const bool by_us = changes_columns(ours_, table);
    const bool by_them = changes_columns(theirs_, table);
    return (by_us && (by_them || adds_rows(theirs_, table))) || (by_them && adds_rows(ours_, table));
  }

  std::vector<Node> merge_children(std::size_t parent) {
    const Indexes old = children_of(ours_.ancestor, parent);
    const Rearrangement mine(ours_, parent, old);
    const Rearrangement other(theirs_, parent, old);
    std::vector<Node> merged;
    for (std::size_t at = 0; at <= old.size(); ++at) {
      // New blocks in one place are all kept, theirs first; what both have added is added once.
      std::unordered_map<std::uint64_t, std::size_t> added;
      for (const auto& [block, from] : other.arrivals[at]) {
        if (from != kUnpaired && mine.fates[from] != Fate::Gone) merged.push_back(merge_block(old[from]));
        if (from != kUnpaired) continue;
        merged.push_back(*theirs_.blocks[block].node);
        ++added[theirs_.blocks[block].digest];
      }
      for (const auto& [block, from] : mine.arrivals[at]) {
        if (from != kUnpaired) {
          if (other.fates[from] == Fate::Stays) merged.push_back(merge_block(old[from]));
        } else if (std::size_t& twins = added[ours_.blocks[block].digest]; twins > 0) {
          --twins;
        } else {
          merged.push_back(*ours_.blocks[block].node);
        }
      }
      if (at == old.size()) break;
      if (mine.fates[at] == Fate::Stays && other.fates[at] == Fate::Stays) {
        merged.push_back(merge_block(old[at]));
      } else {
        check_fates(old[at], at, mine, other);
      }
    }
    return merged;
  }

  // For a block that one side at least has moved or deleted.
  void check_fates(std::size_t old, std::size_t at, const Rearrangement& mine, const Rearrangement& other) {
    const Fate ours = mine.fates[at];
    const Fate theirs = other.fates[at];
    const auto leaves_alone = [&](const Side& side, Fate fate) {
      return fate == Fate::Stays && !side.has_changed(old);
    };
    if (leaves_alone(ours_, ours) || leaves_alone(theirs_, theirs)) return;
    if (ours != Fate::Gone && theirs != Fate::Gone &&
        (ours != theirs || mine.destinations[at] == other.destinations[at]))
      return;
    const bool both_gone = ours == Fate::Gone && theirs == Fate::Gone;
    // Neighbours that are gone together have the same replacements, which are compared once.
    const bool as_before = both_gone && at > 0 && mine.fates[at - 1] == Fate::Gone && other.fates[at - 1] == Fate::Gone;
    const auto version = [&](const Side& side, const Rearrangement& done) {
      if (side.version_of(old) != kUnpaired) return std::vector<Node>{side.node_for(old)};
      return as_before ? std::vector<Node>() : done.replacements(side, at);
    };
    Clash clash{version(ours_, mine), version(theirs_, other)};
    if (!both_gone || clash.ours != clash.theirs) clashes_.push_back(std::move(clash));
  }

  const Side& ours_;
  const Side& theirs_;
  std::vector<Clash>& clashes_;
};

}  // namespace

Node merge_documents(Node ancestor, Node ours, Node theirs, std::vector<Clash>& clashes) {
  for (Node* document : {&ancestor, &ours, &theirs}) unfold_tables(*document);
  // The result gets the origins of their page when it is reattached. Ours hold only what was typed.
  for_each_node(theirs, [](Node& node) { node.origin = nullptr; });
  Node merged = Merger(Side(ours, ancestor), Side(theirs, ancestor), clashes).merge_block(0);
  fold_tables(merged);
  return merged;
}

}  // namespace markproof::confluence
