// Hands the origins of a base's blocks over to the blocks of an edited document, and gives an account of the edit.
#include <map>

#include "base/clipped.hpp"
#include "codec/confluence/model/macro.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/steps.hpp"
#include "codec/confluence/model/styles.hpp"
#include "codec/confluence/model/tables.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/reattach/hidden_parts.hpp"
#include "codec/confluence/reattach/pairing.hpp"

namespace markproof::confluence {

namespace {

std::string noun_for(const Node& node) {
  const bool is_macro =
      node.kind == Kind::Macro || is_container(node, kMacroContainer) || node.text.starts_with(kCalloutPrefix);
  if (is_macro && (node.kind == Kind::Macro || node.kind == Kind::Container)) return call_of(node).name + " macro";
  if (is_element(node, "tr")) return "row";
  if (is_cell_element(node)) return "cell";
  if (is_lone_image(node)) return "image";
  if (node.kind == Kind::CodeBlock) return "code block";
  if (node.kind == Kind::ThematicBreak) return "rule";
  if (node.kind == Kind::HtmlBlock) return "comment";
  return node.kind == Kind::Element || node.kind == Kind::Container ? node.text : std::string(info(node.kind).name);
}

std::string describe_block(const Node& block) {
  constexpr std::size_t kExcerpt = 40;
  const std::string text =
      one_line(info(block.kind).content == Content::None ? block.text : plain_text(block.children));
  return concat(
      {"the ", noun_for(block), text.empty() ? "" : " ", text.empty() ? "" : json_quote(clipped(text, kExcerpt))});
}

void add_lost_inlines(const Node& edited, const Node& base, Changes& changes) {
  std::map<std::string, int> lost;
  const auto count = [&](const Node& block, int weight) {
    for_each_node(block, [&](const Node& node) {
      if (node.kind == Kind::Macro || node.kind == Kind::Image || node.kind == Kind::Link)
        lost[noun_for(node)] += weight;
    });
  };
  count(base, 1);
  count(edited, -1);
  for (const auto& [noun, number] : lost) {
    if (number > 0)
      changes.removed.insert(changes.removed.end(), number, fmt::format("one {} from {}", noun, describe_block(base)));
  }
}

std::size_t count_moved_children(const Outline& edited, std::size_t parent, const Outline& base) {
  std::vector<std::uint64_t> partners;
  for (const std::size_t child : children_of(edited, parent)) {
    if (edited[child].partner != kUnpaired) partners.push_back(edited[child].partner);
  }
  const Indexes former = children_of(base, edited[parent].partner);
  return std::ranges::count(align(std::vector<std::uint64_t>(former.begin(), former.end()), partners), kUnpaired);
}

// A block that is added or removed counts once, with all that is within it.
Changes account_for(const Outline& edited, const Outline& base) {
  Changes changes;
  for (std::size_t at = 0; at < base.size(); at = base[at].partner == kUnpaired ? base[at].end : at + 1) {
    if (base[at].partner != kUnpaired) continue;
    const bool emptied = std::any_of(&base[at], base.data() + base[at].end,
                                     [](const Block& within) { return within.partner != kUnpaired; });
    changes.removed.push_back(describe_block(*base[at].node) + (emptied ? ", but not all that it holds" : ""));
  }
  for (std::size_t at = 0; at < edited.size(); at = edited[at].partner == kUnpaired ? edited[at].end : at + 1) {
    if (edited[at].partner == kUnpaired) {
      ++changes.added;
      continue;
    }
    const Node& block = *edited[at].node;
    const Node& was = *base[edited[at].partner].node;
    if (edited[at].digest == base[edited[at].partner].digest) continue;
    const bool holds_text = info(block.kind).content == Content::Inlines;
    if (holds_text) add_lost_inlines(block, was, changes);
    changes.changed += holds_text || shallow_value_digest(block) != shallow_value_digest(was) ? 1 : 0;
    changes.moved += count_moved_children(edited, at, base);
  }
  return changes;
}

// Text that only stands where other text stood takes its id, but not its looks. In a table, looks go with the place.
void drop_unrelated_styling(const Outline& edited, const Outline& base) {
  for (std::size_t at = 0; at < edited.size(); at = is_element(*edited[at].node, "table") ? edited[at].end : at + 1) {
    Node& block = *edited[at].node;
    if (edited[at].partner == kUnpaired || edited[at].digest == base[edited[at].partner].digest) continue;
    const Node& was = *base[edited[at].partner].node;
    const std::string_view head =
        block.origin == was.origin && block.origin ? std::string_view(block.origin->head) : std::string_view();
    const bool styled = !head.starts_with("<ac:") && (head.contains("style") || head.contains("class"));
    if (styled && block.kind != Kind::Element && block.kind != Kind::CodeBlock && are_unrelated(block, was))
      drop_styling(block);
  }
}

}  // namespace

Node reattach(Node edited, Node base, Changes* changes) {
  unfold_tables(edited);
  unfold_tables(base);
  Outline fresh = outline_of(edited);
  Outline former = outline_of(base);
  pair_blocks(fresh, former);
  for (const Block& block : fresh) {
    if (block.partner == kUnpaired || spelling_of(*former[block.partner].node) == nullptr) continue;
    const std::shared_ptr<const Origin>& origin = former[block.partner].node->origin;
    block.node->origin =
        spelling_of(*block.node) != nullptr ? with_typed_attributes(*block.node->origin, origin) : origin;
  }
  drop_unrelated_styling(fresh, former);
  for (std::size_t at = 0; at < fresh.size(); ++at) {
    if (fresh[at].partner == kUnpaired || fresh[at].digest == former[fresh[at].partner].digest) continue;
    if (is_element(*fresh[at].node, "table") && spelling_of(*fresh[at].node) != nullptr)
      move_column_widths(fresh, former, at);
    follow_splits_and_joins(fresh, former, at);
    follow_inlined_macros(fresh, former, at);
  }
  if (changes != nullptr) *changes = account_for(fresh, former);
  fold_tables(edited);
  return edited;
}

}  // namespace markproof::confluence
