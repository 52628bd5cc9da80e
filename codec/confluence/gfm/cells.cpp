#include "codec/confluence/gfm/cells.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "codec/confluence/gfm/marked_tags.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/tables.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/markdown/markdown.hpp"
#include "codec/markdown/syntax/tags.hpp"

namespace markproof::confluence {

namespace {

// The `align` of a cell that has none in a column that has one.
constexpr std::string_view kUnaligned = "none";

bool fits_a_line(const Node& block) {
  if (block.kind == Kind::Paragraph || block.kind == Kind::Heading) return true;
  return (block.kind == Kind::List || (block.kind == Kind::Item && !is_task(block))) &&
         std::ranges::all_of(block.children, fits_a_line);
}

bool fits_pipes(const Node& table) {
  const std::size_t width = table.children.empty() ? 0 : table.children.front().children.size();
  const auto is_plain = [](const Node& cell) {
    return is_cell_element(cell) && cell.attributes.size() == (cell.attributes.has("align") ? 1 : 0) &&
           std::ranges::all_of(cell.children, fits_a_line);
  };
  return width > 0 && std::ranges::all_of(table.children, [&](const Node& row) {
           return is_element(row, "tr") && row.children.size() == width && std::ranges::all_of(row.children, is_plain);
         });
}

// The text that a cell or an item starts with needs no <p>, unless another paragraph follows it.
void append_as_inlines(std::vector<Node>& blocks, std::vector<Node>& out) {
  const bool one_paragraph = std::ranges::count(blocks, Kind::Paragraph, &Node::kind) == 1;
  for (Node& block : blocks) {
    const std::string_view start = block.attributes.get("start");
    std::string tag = block.kind == Kind::Item ? "li" : start.empty() ? "ul" : "ol";
    if (block.kind == Kind::Heading) tag = concat({"h", block.attributes.get("level")});
    if (block.kind == Kind::Paragraph)
      tag = one_paragraph && &block == blocks.data() && !block.children.empty() ? "" : "p";
    const bool numbered = !start.empty() && start != "1";
    if (!tag.empty()) out.push_back({Kind::Html, markdown::open_tag(tag, numbered ? block.attributes : Attributes())});
    if (info(block.kind).content == Content::Inlines) {
      std::ranges::move(block.children, std::back_inserter(out));
    } else {
      append_as_inlines(block.children, out);
    }
    if (!tag.empty()) out.push_back({Kind::Html, markdown::close_tag(tag)});
  }
}

// That of most of its cells, counted from the bottom.
std::string alignment_of_column(const Node& table, std::size_t column) {
  std::map<std::string_view, std::size_t> counts;
  std::string_view most;
  for (auto row = table.children.rbegin(); row != table.children.rend(); ++row) {
    const std::string_view side = row->children[column].attributes.get("align");
    const std::size_t count = ++counts[side];
    if (count > counts[most]) most = side;
  }
  return std::string(most);
}

Node spell_cell(Node cell, bool needs_tag, std::string_view column_side) {
  Node spelled{Kind::Cell};
  for_each_node(cell, [](Node& node) { node.attributes.erase("loose"); });
  append_as_inlines(cell.children, spelled.children);
  Call mark{cell.text};
  if (const std::string_view side = cell.attributes.get("align"); side != column_side)
    mark.parameters.set("align", side.empty() ? kUnaligned : side);
  if (!needs_tag && mark.parameters.empty()) return spelled;
  Node tag = marked_tag(Kind::Span, cell.text == "th" ? "b" : "span", mark);
  tag.children = std::exchange(spelled.children, {});
  spelled.children.push_back(std::move(tag));
  return spelled;
}

std::optional<markdown::Tag> block_tag_in(const Node& node) {
  auto tag = node.kind == Kind::Html ? markdown::read_tag(node.text) : std::nullopt;
  if (!tag || (heading_level(tag->name) == 0 && !is_one_of(tag->name, {"p", "ul", "ol", "li"}))) return std::nullopt;
  const std::string_view start = tag->name == "ol" ? tag->attributes.get("start") : "";
  const bool numbered = !start.empty() && start.size() <= 9 && std::ranges::all_of(start, is_digit);
  return tag->attributes.size() == (numbered ? 1 : 0) ? tag : std::nullopt;
}

bool is_marked_cell(const std::vector<Node>& inlines) {
  return inlines.size() == 1 && inlines.front().kind == Kind::Span &&
         is_one_of(inlines.front().attributes.get(kTagMark), {"td", "th"});
}

// Builds blocks from a cell's inlines. As in HTML, end tags may be left out.
class CellBuilder {
 public:
  Result<std::vector<Node>> build(std::vector<Node> inlines) && {
    for (Node& node : inlines) {
      if (open_.size() > markdown::kMaxOpenTags)
        return fail("a cell nests deeper than the limit of {}", markdown::kMaxOpenTags);
      if (const auto tag = block_tag_in(node)) {
        tag->closing ? close(kind_for(tag->name)) : open(*tag);
      } else if (holds_text() || node.kind != Kind::Text || !trim(node.text).empty()) {
        if (!holds_text()) push({Kind::Paragraph});
        node.kind == Kind::Text ? append_text(open_.back().children, node.text)
                                : open_.back().children.push_back(std::move(node));
      }
    }
    while (open_.size() > 1) pop();
    return std::move(open_.front().children);
  }

 private:
  static Kind kind_for(std::string_view tag) {
    return tag == "p"               ? Kind::Paragraph
           : tag == "li"            ? Kind::Item
           : heading_level(tag) > 0 ? Kind::Heading
                                    : Kind::List;
  }
  [[nodiscard]] bool holds_text() const { return info(open_.back().kind).content == Content::Inlines; }

  void open(const markdown::Tag& tag) {
    Node block{kind_for(tag.name)};
    if (block.kind == Kind::Heading) block.attributes.set("level", tag.name.substr(1));
    if (tag.name == "ol")
      block.attributes.set(
          "start", std::to_string(tag.attributes.empty() ? 1 : std::stoul(std::string(tag.attributes.get("start")))));
    if (holds_text()) pop();
    if (block.kind == Kind::Item && open_.back().kind == Kind::Item) pop();
    push(std::move(block));
  }

  // A list holds items, and nothing else does.
  void push(Node block) {
    const bool in_list = open_.back().kind == Kind::List;
    if (in_list != (block.kind == Kind::Item)) open_.push_back({in_list ? Kind::Item : Kind::List});
    open_.push_back(std::move(block));
  }

  void pop() {
    open_[open_.size() - 2].children.push_back(std::move(open_.back()));
    open_.pop_back();
  }

  void close(Kind kind) {
    if (std::ranges::count(open_, kind, &Node::kind) == 0) return;
    while (open_.back().kind != kind) pop();
    pop();
  }

  std::vector<Node> open_{1};
};

Result<> unspell_cell(Node& cell) {
  std::vector<Node> inlines = std::move(cell.children.front().children);
  if (is_marked_cell(inlines)) {
    const Call mark = TRY(call_in_tag(inlines.front()));
    const std::string_view side = mark.parameters.get("align");
    if (!mark.parameters.empty() &&
        (mark.parameters.size() > 1 || !is_one_of(side, {"left", "center", "right", kUnaligned})))
      return fail("a cell's tag takes only data-align, which is left, center, right or {}", kUnaligned);
    cell.text = mark.name;
    if (!side.empty()) cell.attributes = side == kUnaligned ? Attributes() : mark.parameters;
    inlines = std::exchange(inlines.front().children, {});
  }
  cell.children = TRY(CellBuilder().build(std::move(inlines)));
  return {};
}

}  // namespace

void spell_as_pipe_table(Node& table) {
  if (!fits_pipes(table)) return;
  const std::vector<Node>& top = table.children.front().children;
  const std::size_t width = top.size();
  const bool headed = 2 * static_cast<std::size_t>(std::ranges::count(top, "th", &Node::text)) > width;
  // A header of empty cells would say that there is none.
  const bool blank_top = std::ranges::all_of(top, &std::vector<Node>::empty, &Node::children);
  std::vector<std::string> sides;
  sides.reserve(width);
  for (std::size_t column = 0; column < width; ++column) sides.push_back(alignment_of_column(table, column));
  Node pipes{Kind::Table};
  if (!headed) pipes.children.push_back({Kind::Row, "", {}, std::vector<Node>(width, {Kind::Cell})});
  for (Node& row : table.children) {
    const bool is_header = pipes.children.empty();
    Node& spelled = pipes.children.emplace_back(Kind::Row);
    for (std::size_t column = 0; column < width; ++column) {
      const bool needs_tag = (row.children[column].text == "th") != is_header || (is_header && blank_top);
      spelled.children.push_back(spell_cell(std::move(row.children[column]), needs_tag, sides[column]));
    }
  }
  for (std::size_t column = 0; column < width; ++column) {
    if (!sides[column].empty()) pipes.children.front().children[column].attributes.set("align", sides[column]);
  }
  table = std::move(pipes);
}

Result<> unspell_pipe_table(Node& table) {
  std::size_t width = 0;
  bool spelled = false;
  for (const Node& row : table.children) {
    width = std::max(width, row.children.size());
    for (const Node& cell : row.children)
      spelled = spelled || is_marked_cell(cell.children) ||
                std::ranges::any_of(cell.children, [](const Node& node) { return block_tag_in(node).has_value(); });
  }
  if (!spelled) return {};
  if (width * table.children.size() > markdown::kMaxTableCells)
    return fail("a table has more cells than the limit of {}", markdown::kMaxTableCells);
  for (Node& row : table.children) row.children.resize(width, {Kind::Cell});
  unfold_tables(table);
  for (Node& row : table.children) {
    for (Node& cell : row.children) TRY(unspell_cell(cell));
  }
  return {};
}

}  // namespace markproof::confluence
