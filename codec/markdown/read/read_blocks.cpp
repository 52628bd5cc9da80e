#include "codec/markdown/read/reader.hpp"

#include <algorithm>

#include "codec/markdown/syntax/atoms.hpp"
#include "codec/markdown/syntax/char_set.hpp"
#include "codec/markdown/syntax/html_blocks.hpp"
#include "codec/markdown/syntax/layout.hpp"
#include "codec/markdown/syntax/lines.hpp"
#include "codec/markdown/syntax/table_row.hpp"
#include "codec/markdown/syntax/tags.hpp"

namespace markproof::markdown {

namespace {

// As in cmark-gfm, a blank line after a definition or a rule does not count.
bool ends_with_blank_line(CmarkNode block, bool blank = false) {
  const Kind kind = block.kind();
  if (!block.last_child() || (kind != Kind::List && kind != Kind::Item && kind != Kind::FootnoteDefinition)) {
    return kind != Kind::ThematicBreak && (blank || block.last_line_is_blank());
  }
  return ends_with_blank_line(block.last_child(), blank || block.last_line_is_blank());
}

std::size_t count_children(CmarkNode parent) {
  std::size_t count = 0;
  for (CmarkNode child = parent.first_child(); child; child = child.next()) ++count;
  return count;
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
  BlockReader(CmarkParser& cmark, const ParseOptions& options, const BatchVisitor* visitor, Parsed& parsed)
      : cmark_(cmark), options_(options), visitor_(visitor), parsed_(parsed) {}

  Result<> read_document(LineFeeder& lines) {
    Siblings siblings(parsed_.blocks, options_.lines ? &parsed_.lines : nullptr);
    do {
      TRY(lines.feed_batch());
      gaps_ = lines.gaps;
      end_ = lines.end;
      cmark_.expect_labels(!lines.is_done() && visitor_ == nullptr);
      if (parsed_.blocks.empty()) parsed_.blocks.reserve(count_children(cmark_.root()));
      const auto read = read_siblings(cmark_.root(), parsed_.blocks, siblings, 0);
      if (!read) return fail("line {}: {}", line_, read.error().message);
      if (lines.is_done()) close_containers(siblings);
      if (visitor_ != nullptr) (*visitor_)(parsed_.blocks);
    } while (!lines.is_done());
    return cmark_.early_lookups() > 0 ? reread_early_leaves(parsed_.blocks, 1) : Result<>();
  }

 private:
  // A leaf that looked for a label before all were known has kept its source as its text.
  Result<> reread_early_leaves(std::vector<Node>& blocks, std::size_t depth) {
    for (Node& block : blocks) {
      if (info(block.kind).content != Content::Inlines) {
        TRY(reread_early_leaves(block.children, depth + 1));
      } else if (!block.text.empty()) {
        block.children.clear();
        TRY(read_inlines(cmark_, std::exchange(block.text, {}), block, depth));
      }
    }
    return {};
  }

  void close_containers(Siblings& siblings) {
    while (const std::size_t line = siblings.close_container()) note(line, "this container is never closed");
  }

  // For an item, returns whether a blank line in it makes its list loose.
  Result<bool> read_children(CmarkNode parent, std::vector<Node>& blocks, std::size_t depth) {
    blocks.reserve(count_children(parent));
    Siblings siblings(blocks, nullptr);
    Result<bool> spaced = read_siblings(parent, blocks, siblings, depth);
    close_containers(siblings);
    return spaced;
  }

  Result<bool> read_siblings(CmarkNode parent, const std::vector<Node>& blocks, Siblings& siblings, std::size_t depth) {
    const bool top = depth == 0;
    bool spaced = false;
    bool after_blank = false;
    for (CmarkNode child = parent.first_child(); child; child = child.next()) {
      line_ = child.line();
      const std::size_t child_depth = depth + siblings.open_count() + 1;
      if (child_depth > kMaxDepth) return too_deep();
      if (top && options_.streaming) divisible_ = starts_segment() ? child : CmarkNode();
      if (parent == divisible_ && siblings.open_count() == 0) cut_before_child(blocks.size());
      TRY(read_sibling(child, siblings, child_depth));
      spaced = spaced || (after_blank && child.kind() != Kind::Definition);
      if (parent.kind() == Kind::Item && !siblings.in_container()) after_blank |= ends_with_blank_line(child);
      if (top) pass_gaps(child, siblings.open_count() > 0);
    }
    return spaced || (after_blank && parent.next());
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

  void pass_gaps(CmarkNode block, bool enclosed) {
    for (; !gaps_.empty() && gaps_[0].block == block; gaps_ = gaps_.subspan(1)) {
      if (!gaps_[0].inside && !enclosed) cut_at(gaps_[0], 0, 0);
    }
  }

  void note(std::size_t line, const char* message) {
    if (options_.streaming) parsed_.diagnostics.push_back({line, message});
  }

  Result<> read_sibling(CmarkNode source, Siblings& siblings, std::size_t depth) {
    if (source.role() == Role::Closer) {
      siblings.close_container();
    } else if (source.role() == Role::Opener) {
      const std::string_view line = source.text();
      siblings.open_container(
          line[0] == ':' ? *read_container_opener(line) : Node{Kind::Element, "callout", read_tag(line)->attributes},
          line_);
    } else if (source.kind() != Kind::HtmlBlock) {
      return read_block(source, siblings.add(line_), depth);
    } else if (const std::string_view html = trim_html_block(source.text()); is_tag_lines(html)) {
      for_each_line(html, [&](std::string_view line) { siblings.add_tag_line(line, line_++); });
    } else {
      siblings.add(line_) = read_html_block(html);
    }
    return {};
  }

  Result<> read_block(CmarkNode source, Node& node, std::size_t depth) {
    node.kind = source.kind();
    switch (node.kind) {
      case Kind::Heading: source.copy_attributes(node.attributes); [[fallthrough]];
      // What is left of a paragraph after its definitions may start with the indent of a lazy line.
      case Kind::Paragraph:
        return read_leaf(without_leading(source.text(), " \t"), node, depth,
                         source == end_.paragraph || line_ == end_.line);
      case Kind::CodeBlock:
      case Kind::MathBlock: read_code(source, node); break;
      case Kind::List: return read_list(source, node, depth);
      case Kind::Table: return read_table(source, node, depth);
      case Kind::Definition:
      case Kind::FootnoteDefinition:
        node.attributes.set("label", tidy_label(source.text()));
        source.copy_attributes(node.attributes);
        if (options_.streaming || visitor_ != nullptr) parsed_.defined.push_back(label_key(node));
        [[fallthrough]];
      default: TRY(read_children(source, node.children, depth));
    }
    return {};
  }

  Result<> read_leaf(std::string_view text, Node& leaf, std::size_t depth, bool open) {
    if (open) return read_unfinished_inlines(cmark_, text, leaf, depth, end_.in_word, parsed_.undecided);
    const std::size_t early = cmark_.early_lookups();
    TRY(read_inlines(cmark_, text, leaf, depth));
    if (cmark_.early_lookups() > early) leaf.text = text;
    return {};
  }

  void read_code(CmarkNode source, Node& code) {
    const std::string_view text = source.text();
    code.text = text.substr(0, text.size() - (text.empty() ? 0 : 1));
    // It may be half of the closing fence.
    const bool open_math = code.kind == Kind::MathBlock && source.role() == Role::UnclosedFence && end_.in_word;
    if (open_math && code.text.ends_with('$')) code.text.pop_back();
    source.copy_attributes(code.attributes);
    if (text == "\n" && code.kind == Kind::CodeBlock) code.attributes.set("blank", "true");
    if (source.role() == Role::UnclosedFence) note(line_, "this fence is never closed");
  }

  Result<> read_list(CmarkNode source, Node& list, std::size_t depth) {
    source.copy_attributes(list.attributes);
    list.children.reserve(count_children(source));
    bool spaced = false;
    for (CmarkNode child = source.first_child(); child; child = child.next()) {
      line_ = child.line();
      if (source == divisible_) cut_before_child(list.children.size());
      Node& item = list.children.emplace_back(Kind::Item);
      if (child.role() != Role::None) item.attributes.set("checked", child.role() == Role::DoneTask ? "true" : "false");
      if (TRY(read_children(child, item.children, depth + 1)) || (child.next() && ends_with_blank_line(child))) {
        spaced = true;
        if (source == divisible_) ++parsed_.spaced;
      }
      if (needs_task_shield(item) && item.children[0].kind == Kind::HtmlBlock)
        item.children.erase(item.children.begin());
    }
    if (is_loose(list, spaced)) list.attributes.set("loose", "true");
    return {};
  }

  Result<> read_table(CmarkNode source, Node& table, std::size_t depth) {
    cells_ = source == cmark_.root().first_child() ? options_.cells_above : 0;
    const bool resumed = cells_ > 0;
    if (resumed) line_ = options_.first_line;
    std::string_view content = source.text();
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
      const bool open = line_ == end_.line && is_blank(std::string_view(cell.end(), text.end()));
      result = read_leaf(replace_all(cell, "\\|", "|"), row.children.emplace_back(Kind::Cell), depth + 1, open);
    });
    return result;
  }

  CmarkParser& cmark_;
  const ParseOptions& options_;
  const BatchVisitor* visitor_;
  std::span<const Gap> gaps_;
  OpenEnd end_;
  Parsed& parsed_;
  CmarkNode divisible_;  // the top-level block being read, if cuts may lie in it
  std::size_t line_ = 0;
  std::size_t cells_ = 0;
};

}  // namespace

Result<> read_blocks(CmarkParser& cmark, LineFeeder& lines, const ParseOptions& options, const BatchVisitor* visitor,
                     Parsed& parsed) {
  return BlockReader(cmark, options, visitor, parsed).read_document(lines);
}

}  // namespace markproof::markdown
