#include "codec/markdown/read_blocks.hpp"

#include <algorithm>

#include "codec/markdown/atoms.hpp"
#include "codec/markdown/block_phase.hpp"
#include "codec/markdown/char_set.hpp"
#include "codec/markdown/html_blocks.hpp"
#include "codec/markdown/layout.hpp"
#include "codec/markdown/lines.hpp"
#include "codec/markdown/read_inlines.hpp"
#include "codec/markdown/table_row.hpp"
#include "codec/markdown/tags.hpp"

namespace markproof::markdown {

namespace {

// As in cmark-gfm, a blank line after a definition or a rule does not count.
bool ends_with_blank_line(const cmark_node* block) {
  const auto descends = [&] {
    return block->last_child != nullptr && (block->type == CMARK_NODE_LIST || block->type == CMARK_NODE_ITEM ||
                                            block->type == CMARK_NODE_FOOTNOTE_DEFINITION);
  };
  bool blank = (block->flags & CMARK_NODE__LAST_LINE_BLANK) != 0;
  while (descends()) blank |= ((block = block->last_child)->flags & CMARK_NODE__LAST_LINE_BLANK) != 0;
  return blank && (block->type != CMARK_NODE_THEMATIC_BREAK || role_of(block) != Role::None);
}

std::size_t count_children(const cmark_node* parent) {
  std::size_t count = 0;
  for (const cmark_node* child = parent->first_child; child != nullptr; child = child->next) ++count;
  return count;
}

void read_code(const cmark_node* source, Node& node) {
  node.kind = role_of(source) == Role::MathBlock ? Kind::MathBlock : Kind::CodeBlock;
  const std::string_view text = view(source->as.code.literal);
  node.text = text.substr(0, text.size() - (text.empty() ? 0 : 1));
  if (source->as.code.info.len > 0) node.attributes.set("info", view(source->as.code.info));
  if (text == "\n" && node.kind == Kind::CodeBlock) node.attributes.set("blank", "true");
}

void read_definition(const cmark_node* source, Node& node) {
  node.kind = Kind::Definition;
  node.attributes = {{"label", tidy_label(view(source->content))}, {"url", std::string(view(source->as.link.url))}};
  if (source->as.link.title.len > 0) node.attributes.set("title", view(source->as.link.title));
}

void set_alignments(std::string_view delimiter_row, Node& header) {
  auto cell = header.children.begin();
  for_each_cell(delimiter_row, [&](std::string_view dashes) {
    dashes = trim(dashes);
    if (dashes.ends_with(':')) {
      cell->attributes.set("align", dashes.starts_with(':') ? "center" : "right");
    } else if (dashes.starts_with(':')) {
      cell->attributes.set("align", "left");
    }
    ++cell;
  });
}

// The blocks of one parent so far, with the containers and elements that are open among them.
class Siblings {
 public:
  Siblings(std::vector<Node>& blocks, std::vector<std::size_t>* lines) : blocks_(blocks), lines_(lines) {}

  [[nodiscard]] std::size_t open_count() const { return open_.size(); }

  [[nodiscard]] bool in_container() const { return std::ranges::any_of(open_, &Open::container); }

  Node& add(std::size_t line) {
    if (lines_ != nullptr) lines_->push_back(line);
    return blocks_.emplace_back();
  }

  void open_container(Node container, std::size_t line) {
    open_.push_back({std::move(container), blocks_.size(), line, true});
    add(line);
  }

  // Elements that are open inside it stay raw. Returns the line of its opener, or 0 if no container is open.
  std::size_t close_container() {
    while (!open_.empty() && !open_.back().container) open_.pop_back();
    if (open_.empty()) return 0;
    const std::size_t line = open_.back().line;
    close();
    return line;
  }

  void add_tag_line(std::string_view text, std::size_t line) {
    Tag tag = *read_block_tag(text);
    if (tag.closing && !open_.empty() && !open_.back().container && open_.back().node.text == tag.name) return close();
    if (!tag.closing && open_.size() < kMaxOpenTags) {
      open_.push_back({{Kind::Element, std::string(tag.name), std::move(tag.attributes)}, blocks_.size(), line, false});
    }
    add(line) = {Kind::HtmlBlock, std::string(text)};
  }

 private:
  struct Open {
    Node node;
    std::size_t index;  // of the block that holds its place
    std::size_t line;
    bool container;
  };

  void close() {
    Open& open = open_.back();
    open.node.children = take_from(blocks_, open.index + 1);
    blocks_.back() = std::move(open.node);
    if (lines_ != nullptr) lines_->resize(blocks_.size());
    open_.pop_back();
  }

  std::vector<Node>& blocks_;
  std::vector<std::size_t>* lines_;
  std::vector<Open> open_;
};

class BlockReader {
 public:
  BlockReader(Session& session, const ParseOptions& options, std::span<const Gap> gaps, Parsed& parsed)
      : session_(session), options_(options), gaps_(gaps), parsed_(parsed) {}

  Result<> read_document() {
    const auto read = read_children(session_.parser()->root, parsed_.blocks, 0);
    if (!read) return fail("line {}: {}", line_, read.error().message);
    return {};
  }

 private:
  // For an item, returns whether a blank line in it makes its list loose.
  Result<bool> read_children(const cmark_node* parent, std::vector<Node>& blocks, std::size_t depth) {
    const bool top = depth == 0;
    blocks.reserve(blocks.size() + count_children(parent));
    Siblings siblings(blocks, top && options_.lines ? &parsed_.lines : nullptr);
    bool spaced = false;
    bool after_blank = false;
    for (const cmark_node* child = parent->first_child; child != nullptr; child = child->next) {
      line_ = line_number(child->start_line);
      const std::size_t child_depth = depth + siblings.open_count() + 1;
      if (child_depth > kMaxDepth) return too_deep();
      if (top && options_.streaming) divisible_ = starts_segment() ? child : nullptr;
      if (parent == divisible_ && siblings.open_count() == 0) cut_before_child(blocks.size());
      TRY(read_sibling(child, siblings, child_depth));
      spaced = spaced || (after_blank && role_of(child) != Role::Definition);
      if (parent->type == CMARK_NODE_ITEM && !siblings.in_container()) after_blank |= ends_with_blank_line(child);
      if (top) pass_gaps(child, siblings.open_count() > 0);
    }
    while (const std::size_t line = siblings.close_container()) note(line, "this container is never closed");
    return spaced || (after_blank && parent->next != nullptr);
  }

  // Whether the next top-level block is the first since the last cut.
  [[nodiscard]] bool starts_segment() const {
    if (parsed_.cuts.empty()) return parsed_.blocks.empty();
    return !parsed_.cuts.back().in_block() && parsed_.cuts.back().blocks == parsed_.blocks.size();
  }

  void cut_at(const Gap& gap, std::size_t children, std::size_t cells) {
    parsed_.cuts.push_back({gap.offset, gap.line, parsed_.blocks.size() - (gap.inside ? 1 : 0), parsed_.defined.size(),
                            parsed_.asked.size(), parsed_.diagnostics.size(), parsed_.spaced, children, cells});
  }

  // The child of `divisible_` that starts on `line_` is about to be read, and `children` have been.
  void cut_before_child(std::size_t children, std::size_t cells = 0) {
    for (; !gaps_.empty() && gaps_[0].inside && gaps_[0].line <= line_; gaps_ = gaps_.subspan(1)) {
      if (gaps_[0].line == line_ && children > 0) cut_at(gaps_[0], children, cells);
    }
  }

  void pass_gaps(const cmark_node* block, bool enclosed) {
    for (; !gaps_.empty() && gaps_[0].block == block; gaps_ = gaps_.subspan(1)) {
      if (!gaps_[0].inside && !enclosed) cut_at(gaps_[0], 0, 0);
    }
  }

  void note(std::size_t line, const char* message) {
    if (options_.streaming) parsed_.diagnostics.push_back({line, message});
  }

  Result<> read_sibling(const cmark_node* source, Siblings& siblings, std::size_t depth) {
    if (role_of(source) == Role::Closer) {
      siblings.close_container();
    } else if (role_of(source) == Role::Opener) {
      const std::string_view line = view(source->content);
      siblings.open_container(
          line[0] == ':' ? *read_container_opener(line) : Node{Kind::Element, "callout", read_tag(line)->attributes},
          line_);
    } else if (source->type != CMARK_NODE_HTML_BLOCK) {
      return read_block(source, siblings.add(line_), depth);
    } else if (const std::string_view html = trim_html_block(view(source->as.literal)); is_tag_lines(html)) {
      for_each_line(html, [&](std::string_view line) { siblings.add_tag_line(line, line_++); });
    } else {
      siblings.add(line_) = read_html_block(html);
    }
    return {};
  }

  Result<> read_block(const cmark_node* source, Node& node, std::size_t depth) {
    switch (source->type) {
      case CMARK_NODE_PARAGRAPH:
        node.kind = Kind::Paragraph;
        return read_inlines(session_, leaf_text(source), node, depth);
      case CMARK_NODE_HEADING:
        node.kind = Kind::Heading;
        node.attributes.set("level", std::to_string(source->as.heading.level));
        return read_inlines(session_, leaf_text(source), node, depth);
      case CMARK_NODE_THEMATIC_BREAK: node.kind = Kind::ThematicBreak; return {};
      case CMARK_NODE_CODE_BLOCK:
        read_code(source, node);
        if (ran_to_the_end(source)) note(line_, "this fence is never closed");
        return {};
      case CMARK_NODE_LIST: return read_list(source, node, depth);
      case CMARK_NODE_BLOCK_QUOTE: node.kind = Kind::Quote; break;
      case CMARK_NODE_FOOTNOTE_DEFINITION:
        node.kind = Kind::FootnoteDefinition;
        node.attributes.set("label", view(source->as.literal));
        break;
      default:
        if (role_of(source) == Role::Table) return read_table(source, node, depth);
        read_definition(source, node);
    }
    if (options_.streaming && node.kind != Kind::Quote) parsed_.defined.push_back(label_key(node));
    TRY(read_children(source, node.children, depth));
    return {};
  }

  // What is left of a paragraph after its definitions may start with the indent of a lazy line.
  static std::string_view leaf_text(const cmark_node* leaf) { return without_leading(view(leaf->content), " \t"); }

  Result<> read_list(const cmark_node* source, Node& list, std::size_t depth) {
    list.kind = Kind::List;
    if (source->as.list.list_type == CMARK_ORDERED_LIST)
      list.attributes.set("start", std::to_string(source->as.list.start));
    list.children.reserve(count_children(source));
    bool spaced = false;
    for (const cmark_node* child = source->first_child; child != nullptr; child = child->next) {
      line_ = line_number(child->start_line);
      if (source == divisible_) cut_before_child(list.children.size());
      Node& item = list.children.emplace_back(Kind::Item);
      if (role_of(child) != Role::None)
        item.attributes.set("checked", role_of(child) == Role::DoneTask ? "true" : "false");
      if (TRY(read_children(child, item.children, depth + 1)) ||
          (child->next != nullptr && ends_with_blank_line(child))) {
        spaced = true;
        if (source == divisible_) ++parsed_.spaced;
      }
    }
    if (is_loose(list, spaced)) list.attributes.set("loose", "true");
    return {};
  }

  Result<> read_table(const cmark_node* source, Node& table, std::size_t depth) {
    table.kind = Kind::Table;
    cells_ = source == session_.parser()->root->first_child ? options_.cells_above : 0;
    const bool resumed = cells_ > 0;
    if (resumed) line_ = options_.first_line;
    std::string_view content = view(source->content);
    table.children.reserve(static_cast<std::size_t>(std::ranges::count(content, '\n')));
    for (std::size_t index = resumed ? 2 : 0; !content.empty(); ++index, ++line_) {
      const std::string_view row = content.substr(0, content.find('\n'));
      content.remove_prefix(row.size() + 1);
      if (index == 1) {
        set_alignments(row, table.children[0]);
      } else {
        if (source == divisible_) cut_before_child(table.children.size(), cells_);
        TRY(read_row(row, table.children.emplace_back(Kind::Row), depth + 1));
      }
    }
    return {};
  }

  Result<> read_row(std::string_view text, Node& row, std::size_t depth) {
    const std::size_t cells = count_cells(text);
    cells_ += cells;
    if (cells_ > kMaxTableCells) return fail("a table has more cells than the limit of {}", kMaxTableCells);
    row.children.reserve(cells);
    Result<> result;
    for_each_cell(text, [&](std::string_view cell) {
      if (!result) return;
      result = read_inlines(session_, replace_all(cell, "\\|", "|"), row.children.emplace_back(Kind::Cell), depth + 1);
    });
    return result;
  }

  Session& session_;
  const ParseOptions& options_;
  std::span<const Gap> gaps_;
  Parsed& parsed_;
  const cmark_node* divisible_ = nullptr;  // the top-level block being read, if cuts may lie in it
  std::size_t line_ = 0;
  std::size_t cells_ = 0;
};

}  // namespace

Result<> read_blocks(Session& session, const ParseOptions& options, std::span<const Gap> gaps, Parsed& parsed) {
  return BlockReader(session, options, gaps, parsed).read_document();
}

}  // namespace markproof::markdown
