#include "codec/confluence/model/tables.hpp"

#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/vocabulary.hpp"

namespace markproof::confluence {

namespace {

// A folded cell's origin also holds that of the paragraph that was folded into it.
constexpr std::string_view kParagraphLead = "p-lead";
constexpr std::string_view kParagraphHead = "p-head";
constexpr std::string_view kParagraphTail = "p-tail";
constexpr std::string_view kParagraphStale = "p-stale";

void fold_paragraph(Node& cell) {
  if (cell.children.empty()) return;
  Node paragraph = std::move(cell.children.front());
  cell.children = std::move(paragraph.children);
  const Origin* inner = spelling_of(paragraph);
  if (inner == nullptr) return;
  const Origin* outer = spelling_of(cell);
  auto both = std::make_shared<Origin>(outer != nullptr ? *outer : Origin{Format::Storage});
  both->extra = inner->extra;
  if (!inner->lead.empty()) both->extra.set(kParagraphLead, inner->lead);
  if (!inner->head.empty()) both->extra.set(kParagraphHead, inner->head);
  if (!inner->tail.empty()) both->extra.set(kParagraphTail, inner->tail);
  if (inner->digest != tags_digest(paragraph)) both->extra.set(kParagraphStale, "true");
  cell.origin = std::move(both);
}

void unfold_paragraph(Node& cell) {
  Node paragraph{.kind = Kind::Paragraph, .children = std::exchange(cell.children, {})};
  if (const Origin* both = spelling_of(cell); both != nullptr && both->extra.has(kInner)) {
    Origin& inner = set_spelling(paragraph, both->extra.get(kParagraphHead), both->extra.get(kParagraphTail));
    inner.lead = both->extra.get(kParagraphLead);
    if (both->extra.has(kParagraphStale)) inner.digest = 0;
    for (const std::string_view key : {kInnerKey, kInner}) inner.extra.set(key, both->extra.get(key));
    cell.origin =
        both->head.empty()
            ? nullptr
            : std::make_shared<Origin>(Origin{Format::Storage, 0, both->digest, both->lead, both->head, both->tail});
  }
  cell.children.push_back(std::move(paragraph));
}

bool holds_one_line(const Node& cell) {
  return cell.children.empty() || (cell.children.size() == 1 && cell.children.front().kind == Kind::Paragraph);
}

bool is_empty_cell(const Node& cell) {
  return holds_one_line(cell) && (cell.children.empty() || cell.children.front().children.empty());
}

// Markdown cannot leave out the header, so a header of empty cells says that there is none.
bool has_no_header(const Node& table) {
  return table.children.size() > 1 &&
         std::ranges::all_of(table.children.front().children, &std::vector<Node>::empty, &Node::children);
}

bool fits_pipe_table(const Node& table) {
  if (table.children.empty() || !table.attributes.empty()) return false;
  const std::vector<Node>& first = table.children.front().children;
  if (first.empty()) return false;
  const bool headed = is_element(first.front(), "th");
  if (headed && table.children.size() > 1 && std::ranges::all_of(first, is_empty_cell)) return false;
  return std::ranges::all_of(table.children, [&](const Node& row) {
    const std::string_view tag = headed && &row == &table.children.front() ? "th" : "td";
    return is_element(row, "tr") && row.attributes.empty() &&
           std::ranges::equal(row.children, first, [&](const Node& cell, const Node& top) {
             const bool aligned = is_one_of(cell.attributes.get("align"), {"left", "center", "right"});
             return is_element(cell, tag) && holds_one_line(cell) && cell.attributes.size() == (aligned ? 1 : 0) &&
                    cell.attributes == top.attributes;
           });
  });
}

void retype(Node& node, Kind kind, std::string_view text = {}) {
  node.kind = kind;
  node.text = text;
}

void fold_pipe_table(Node& table) {
  retype(table, Kind::Table);
  if (const std::vector<Node>& first = table.children.front().children; is_element(first.front(), "td")) {
    Node header;
    for (const Node& cell : first) header.children.push_back({Kind::Cell, "", cell.attributes});
    table.children.insert(table.children.begin(), std::move(header));
  }
  for (Node& row : table.children) {
    retype(row, Kind::Row);
    for (Node& cell : row.children) {
      retype(cell, Kind::Cell);
      if (&row != &table.children.front()) cell.attributes = {};
      fold_paragraph(cell);
    }
  }
}

void unfold_pipe_table(Node& table) {
  const bool headless = has_no_header(table);
  retype(table, Kind::Element, "table");
  for (Node& row : table.children) {
    retype(row, Kind::Element, "tr");
    const std::vector<Node>& header = table.children.front().children;
    for (std::size_t column = 0; column < row.children.size(); ++column) {
      Node& cell = row.children[column];
      retype(cell, Kind::Element, &row == &table.children.front() ? "th" : "td");
      if (column < header.size()) cell.attributes = header[column].attributes;
      unfold_paragraph(cell);
    }
  }
  if (headless) table.children.erase(table.children.begin());
}

}  // namespace

void fold_tables(Node& node) {
  if (is_element(node, "table") && fits_pipe_table(node)) return fold_pipe_table(node);
  if (is_cell_element(node) && is_empty_cell(node)) return fold_paragraph(node);
  if (info(node.kind).content == Content::Inlines) return;
  for (Node& child : node.children) fold_tables(child);
}

void unfold_tables(Node& node) {
  if (node.kind == Kind::Table) return unfold_pipe_table(node);
  if (is_cell_element(node) && node.children.empty()) return unfold_paragraph(node);
  if (info(node.kind).content == Content::Inlines) return;
  for (Node& child : node.children) unfold_tables(child);
}

}  // namespace markproof::confluence
