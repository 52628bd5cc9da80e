#include "codec/confluence/reattach/hidden_parts.hpp"

#include "base/text.hpp"
#include "codec/confluence/model/macro.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/write/fragments.hpp"

namespace markproof::confluence {

namespace {

// How many neighbours on each side a paragraph is taken to be split into, or joined with.
constexpr std::size_t kMaxPieces = 8;

bool is_text_block(const Node& block) { return info(block.kind).content == Content::Inlines; }

bool hides_something(const Node& block) {
  return spelling_of(block) != nullptr && block.origin->extra.get(kInner).contains("<ac:");
}

// The run of siblings around `middle` that are unpaired and whose text is part of `whole`.
std::span<const std::size_t> pieces_of(const Node& whole, const Outline& outline, const Indexes& siblings,
                                       std::size_t middle) {
  std::optional<std::string> text;
  const auto is_piece = [&](std::size_t at) {
    const Block& block = outline[siblings[at]];
    if (block.partner != kUnpaired || !is_text_block(*block.node) || block.node->children.empty()) return false;
    if (!text) text = plain_text(whole.children);
    const std::string piece = plain_text(block.node->children);
    return !std::ranges::search(*text, piece).empty();
  };
  std::size_t begin = middle;
  std::size_t end = middle + 1;
  while (begin > 0 && middle - begin < kMaxPieces && is_piece(begin - 1)) --begin;
  while (end < siblings.size() && end - middle <= kMaxPieces && is_piece(end)) ++end;
  return std::span(siblings).subspan(begin, end - begin);
}

// The writer will spell the block's text over this source.
void set_source(Node& block, std::string_view source) {
  const Origin* former = spelling_of(block);
  auto origin = std::make_shared<Origin>(
      former != nullptr ? *former : Origin{.format = Format::Storage, .head = "<p>", .tail = "</p>"});
  origin->extra.erase(kInnerKey);
  origin->extra.set(kInner, source);
  block.origin = std::move(origin);
}

// The pieces are spelled as one text with a mark between them, which is then cut at the marks.
void share_source(const std::string& source, const Outline& edited, std::span<const std::size_t> pieces) {
  const Node mark{Kind::Html, fmt::format("<!--{:x}-->", hash_text(source))};
  std::vector<Node> whole;
  for (const std::size_t piece : pieces) {
    std::ranges::copy(edited[piece].node->children, std::back_inserter(whole));
    whole.push_back(mark);
  }
  const std::string spelled = respell(whole, source, true, true);
  std::vector<std::string_view> sources;
  for (std::size_t begin = 0, end = 0; (end = spelled.find(mark.text, begin)) != std::string::npos;
       begin = end + mark.text.size()) {
    sources.push_back(std::string_view(spelled).substr(begin, end - begin));
    if (!Xml::parse(sources.back())) return;
  }
  for (std::size_t at = 0; at < pieces.size() && sources.size() == pieces.size(); ++at)
    set_source(*edited[pieces[at]].node, sources[at]);
}

}  // namespace

std::shared_ptr<const Origin> with_typed_attributes(const Origin& typed, const std::shared_ptr<const Origin>& base) {
  const std::string typed_source = own_xml(typed);
  const std::string base_source = own_xml(*base);
  const auto typed_xml = Xml::parse(typed_source);
  const auto base_xml = Xml::parse(base_source);
  const XmlNode* element = typed_xml && !typed.head.empty() ? typed_xml->only_element() : nullptr;
  const XmlNode* former = base_xml && !base->head.empty() ? base_xml->only_element() : nullptr;
  if (element == nullptr || element->name.starts_with("ac:")) return base;
  std::string added;
  auto merged = std::make_shared<Origin>(*base);
  for (auto attribute = element->attributes.rbegin(); attribute != element->attributes.rend(); ++attribute) {
    const XmlAttribute* old = former != nullptr ? former->find(attribute->name) : nullptr;
    const bool shown = shows_attribute(element->name, attribute->name) || is_id_attribute(attribute->name);
    if (shown || (old != nullptr && old->value() == attribute->value())) continue;
    if (old != nullptr) merged->head.erase(merged->head.find(old->source), old->source.size());
    added.insert(0, attribute->source);
  }
  if (added.empty()) return base;
  if (former != nullptr) {
    merged->head.insert(1 + former->name.size(), added);
  } else {
    merged->head = typed.head;
    merged->tail = typed.tail;
    merged->digest = typed.digest;
  }
  return merged;
}

void move_column_widths(const Outline& edited, const Outline& base, std::size_t table) {
  Node& node = *edited[table].node;
  const Indexes rows = children_of(edited, table);
  TableGaps gaps = gaps_of(*node.origin);
  if (gaps.empty() || rows.empty() || edited[rows.front()].partner == kUnpaired) return;
  const Indexes cells = children_of(edited, rows.front());
  const Indexes former = children_of(base, edited[rows.front()].partner);
  const auto as_wide = [&](const Node& row) { return row.children.size() == cells.size(); };
  const std::string_view gap = gaps.front().bytes;
  const std::size_t begin = gap.find("<colgroup");
  const std::size_t end = gap.find("</colgroup>");
  // Two cells that have changed places in the first row alone have left their columns behind.
  const auto is_reordered = [&](std::size_t row) {
    return !std::ranges::is_sorted(children_of(edited, row), {},
                                   [&](std::size_t cell) { return edited[cell].partner; });
  };
  const auto is_paired = [&](std::size_t cell) { return edited[cell].partner != kUnpaired; };
  const bool moved = std::ranges::all_of(cells, is_paired) && is_reordered(rows.front()) && is_reordered(rows.back());
  if ((cells.size() == former.size() && !moved) || begin >= end || end == std::string_view::npos ||
      !std::ranges::all_of(node.children, as_wide))
    return;
  const std::size_t inner = gap.find('>', begin) + 1;
  const auto group = Xml::parse(gap.substr(inner, end - inner));
  std::vector<std::string_view> columns;
  for (const XmlNode& column : group ? group->root().children() : XmlNodes()) {
    if (column.is_element()) columns.push_back(column.source);
  }
  if (columns.size() != former.size()) return;
  std::string renewed(gap.substr(0, inner));
  for (const std::size_t cell : cells) {
    const auto found = std::ranges::lower_bound(former, edited[cell].partner);
    renewed += found != former.end() && *found == edited[cell].partner ? columns[found - former.begin()] : "<col />";
  }
  gaps.front().bytes = renewed.append(gap.substr(end));
  auto origin = std::make_shared<Origin>(*node.origin);
  set_gaps(*origin, gaps);
  node.origin = std::move(origin);
}

void follow_splits_and_joins(const Outline& edited, const Outline& base, std::size_t parent) {
  const Indexes fresh = children_of(edited, parent);
  const Indexes former = children_of(base, edited[parent].partner);
  std::size_t joined_up_to = 0;
  for (std::size_t at = 0; at < fresh.size(); ++at) {
    const Block& block = edited[fresh[at]];
    const auto partner = std::ranges::lower_bound(former, block.partner);
    if (partner == former.end() || *partner != block.partner || !is_text_block(*block.node) ||
        block.digest == base[*partner].digest)
      continue;
    const Node& was = *base[*partner].node;
    const auto joined = pieces_of(*block.node, base, former, partner - former.begin());
    if (joined.size() > 1 && joined.front() >= joined_up_to &&
        std::ranges::any_of(joined, [&](std::size_t piece) { return hides_something(*base[piece].node); })) {
      std::string source;
      for (const std::size_t piece : joined) {
        if (const Origin* origin = spelling_of(*base[piece].node))
          source.append(source.empty() ? "" : " ").append(origin->extra.get(kInner));
      }
      set_source(*block.node, source);
      joined_up_to = joined.back() + 1;
    } else if (const auto split = pieces_of(was, edited, fresh, at); split.size() > 1 && hides_something(was)) {
      share_source(std::string(was.origin->extra.get(kInner)), edited, split);
    }
  }
}

void follow_inlined_macros(const Outline& edited, const Outline& base, std::size_t parent) {
  const Indexes former = children_of(base, edited[parent].partner);
  for (std::size_t at = 0; at < former.size(); ++at) {
    const Node& gone = *base[former[at]].node;
    const bool is_macro =
        gone.kind == Kind::Container && (gone.text == kMacroContainer || gone.text.starts_with(kCalloutPrefix));
    if (base[former[at]].partner != kUnpaired || !is_macro || spelling_of(gone) == nullptr) continue;
    const Node macro = as_inline_macro(call_of(gone));
    for (const std::size_t beside : {at - 1, at + 1}) {
      if (beside >= former.size() || base[former[beside]].partner == kUnpaired) continue;
      const Node& was = *base[former[beside]].node;
      Node& text = *edited[base[former[beside]].partner].node;
      if (!is_text_block(text) || spelling_of(text) == nullptr ||
          std::ranges::count(text.children, macro) <= std::ranges::count(was.children, macro))
        continue;
      const std::string_view source = text.origin->extra.get(kInner);
      set_source(text, beside < at ? concat({source, own_xml(*gone.origin)}) : concat({own_xml(*gone.origin), source}));
      break;
    }
  }
}

}  // namespace markproof::confluence
