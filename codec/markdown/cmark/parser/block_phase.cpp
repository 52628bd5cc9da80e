// The first phase of a parse: lines go into cmark-gfm, whose block parser gets the dialect as an extension.

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "codec/markdown/cmark/parser/annotation.hpp"
#include "codec/markdown/cmark/parser/parser.hpp"
#include "codec/markdown/syntax/atoms.hpp"
#include "codec/markdown/syntax/table_row.hpp"
#include "codec/markdown/syntax/tags.hpp"

namespace markproof::markdown {

namespace {

// Where the last line of text that ends with a newline starts.
std::size_t last_line_start(std::string_view text) {
  return text.size() < 2 ? 0 : text.rfind('\n', text.size() - 2) + 1;
}

void consume_line(cmark_parser* parser) {
  cmark_parser_advance_offset(parser, reinterpret_cast<char*>(parser->curline.ptr),
                              parser->curline.size - 1 - parser->offset, 0);
}

// cmark-gfm finalizes a leaf only to make room for a sibling.
void finalize_leaf(cmark_parser* parser) {
  cmark_node* parent = parser->current->parent;
  cmark_node_unlink(cmark_parser_add_child(parser, parser->current, CMARK_NODE_THEMATIC_BREAK, 0));
  parser->current = parent;
}

// Tables

cmark_syntax_extension table_extension{
    .last_block_matches = [](cmark_syntax_extension*, cmark_parser* parser, unsigned char* input, int length,
                             cmark_node*) -> int {
      return count_cells(view(input, length).substr(parser->first_nonspace)) > 0 ? 1 : 0;
    },
    .can_contain_func = [](cmark_syntax_extension*, cmark_node*, cmark_node_type) { return 0; },
};

void add_table_row(cmark_parser* parser, cmark_node* table, std::string_view row) {
  append(table->content, row);
  consume_line(parser);
}

void make_table(cmark_node* block, int header_line) {
  block->start_line = header_line;
  block->type = CMARK_NODE_CUSTOM_BLOCK;
  block->extension = &table_extension;
  annotate(block).kind = Kind::Table;
}

// Turns the paragraph's last line, which has the given number, into the header of a table.
void split_off_table(cmark_parser* parser, cmark_node* paragraph, int header_line) {
  const std::string_view content = view(paragraph->content);
  const std::size_t header = last_line_start(content);
  if (header > 0) {
    cmark_node* above = cmark_node_new_with_mem(CMARK_NODE_PARAGRAPH, parser->mem);
    append(above->content, content.substr(0, header));
    above->start_line = paragraph->start_line;
    cmark_node_insert_before(paragraph, above);
    cmark_strbuf_drop(&paragraph->content, static_cast<bufsize_t>(header));
  }
  make_table(paragraph, header_line);
}

std::string_view last_line(const cmark_node* leaf) {
  return view(leaf->content).substr(last_line_start(view(leaf->content)));
}

void open_table(cmark_parser* parser, cmark_node* paragraph, std::string_view delimiter_row) {
  const std::size_t columns = delimiter_row_columns(delimiter_row);
  if (columns == 0 || count_cells(last_line(paragraph)) != columns) return;
  split_off_table(parser, paragraph, parser->line_number - 1);
  add_table_row(parser, paragraph, delimiter_row);
}

// Tasks

void mark_task(cmark_parser* parser, cmark_node* item, std::string_view text) {
  if (item->type != CMARK_NODE_ITEM || item->start_line != parser->line_number) return;
  if (text.size() < 5 || text[2] != ']' || (text[3] != ' ' && text[3] != '\t')) return;
  if (text[1] != ' ' && text[1] != 'x' && text[1] != 'X') return;
  // Kept in case it turns out to be text.
  append(item->content, text.substr(0, 3 + span_of(text.substr(3), " \t").size()));
  annotate(item).role = text[1] == ' ' ? Role::OpenTask : Role::DoneTask;
  cmark_parser_advance_offset(parser, reinterpret_cast<char*>(parser->curline.ptr),
                              parser->first_nonspace + 3 - parser->offset, 0);
}

// A box counts only at the start of a paragraph, so an underline makes it a part of the heading's text.
void unmark_task(cmark_node* heading) {
  cmark_node* item = heading->parent;
  if (item->type != CMARK_NODE_ITEM || item->user_data == nullptr || heading->start_line != item->start_line) return;
  if (std::exchange(annotate(item).role, Role::None) == Role::None) return;
  append(item->content, view(heading->content));
  cmark_strbuf_swap(&item->content, &heading->content);
}

// Math: a fenced code block whose fence never matches; close_math_at_fence ends it.

cmark_node* open_math(cmark_parser* parser, cmark_node* parent) {
  if (parent->type == CMARK_NODE_PARAGRAPH) {
    const std::string_view above = view(parent->content);
    const bool closes_inline_math = above.starts_with("$$") && !above.substr(2).contains("$$");
    if (closes_inline_math) return nullptr;
  }
  cmark_node* math = cmark_parser_add_child(parser, parent, CMARK_NODE_CODE_BLOCK, 0);
  annotate(math).kind = Kind::MathBlock;
  math->as.code.fenced = 1;
  math->as.code.fence_length = 3;
  math->as.code.fence_offset = static_cast<std::uint8_t>(parser->first_nonspace - parser->offset);
  consume_line(parser);
  return math;
}

void close_math_at_fence(cmark_parser* parser, cmark_node* math) {
  const std::string_view content = view(math->content);
  const std::size_t start = last_line_start(content);
  const std::string_view line = trim(content.substr(start));
  if (!line.ends_with("$$")) return;
  const std::size_t end = line.size() == 2 ? start : content.rfind("$$");
  cmark_strbuf_truncate(&math->content, static_cast<bufsize_t>(end));
  if (line.size() > 2) append(math->content, "\n");
  finalize_leaf(parser);
}

// Containers. Their opening and closing lines are leaves, paired among siblings when the tree is read. So a closer
// inside a code fence is code, and one inside a quote cannot end a container outside it.

Role marker_role(const cmark_node* parent, std::string_view line) {
  const Annotation* open = annotation_of(parent).opener;
  const bool may_close = open != nullptr && open->text[0] == line[0];
  if (line[0] == ':') {
    if (is_container_closer(line)) return may_close ? Role::Closer : Role::None;
    return read_container_opener(line) ? Role::Opener : Role::None;
  }
  const auto tag = line.contains(kCallout) ? read_tag(line) : std::nullopt;
  if (!tag || tag->name != kCallout) return Role::None;
  if (tag->closing) return may_close ? Role::Closer : Role::None;
  return Role::Opener;
}

void make_marker(cmark_node* node, Role role, std::string_view line) {
  node->type = CMARK_NODE_THEMATIC_BREAK;
  cmark_strbuf_set(&node->content, bytes(line), length_of(line));
  const Annotation*& innermost = annotate(node->parent).opener;
  const Annotation& marker =
      annotate(node) = {.kind = Kind::Container, .role = role, .text = view(node->content), .opener = innermost};
  innermost = role == Role::Opener ? &marker : innermost->opener;
}

cmark_node* open_marker(cmark_parser* parser, cmark_node* parent, std::string_view line) {
  const cmark_node* holder = parent;
  while (!cmark_node_can_contain_type(const_cast<cmark_node*>(holder), CMARK_NODE_THEMATIC_BREAK)) {
    holder = holder->parent;
  }
  const Role role = marker_role(holder, line);
  if (role == Role::None) return nullptr;
  cmark_node* marker = cmark_parser_add_child(parser, parent, CMARK_NODE_THEMATIC_BREAK, 0);
  make_marker(marker, role, line);
  consume_line(parser);
  return marker;
}

// Called on what is left of a line when cmark-gfm itself finds no block to open.
cmark_node* open_block(cmark_syntax_extension* /*self*/, int indented, cmark_parser* parser, cmark_node* parent,
                       unsigned char* input, int length) {
  if (indented != 0 || parser->blank) return nullptr;
  const std::string_view text = view(input, length).substr(parser->first_nonspace);
  const char first = text[0];
  cmark_node* opened = nullptr;
  if (first == '[') mark_task(parser, parent, text);
  if (first == '$' && trim(text) == "$$") opened = open_math(parser, parent);
  if (first == ':' || first == '<') opened = open_marker(parser, parent, trim(text));
  if (opened != nullptr) return opened;
  if (annotation_of(parent).kind == Kind::Table) {
    add_table_row(parser, parent, text);
  } else if (parent->type == CMARK_NODE_PARAGRAPH && (first == '|' || first == ':' || first == '-')) {
    open_table(parser, parent, text);
  }
  return nullptr;
}

cmark_syntax_extension block_extension{.try_opening_block = open_block};
cmark_llist block_extensions{nullptr, &block_extension};

// Does what an extension has no hook for, and closes one-line blocks at once: cmark-gfm leaves them open for a line.
void settle_leaf(cmark_parser* parser) {
  cmark_node* leaf = parser->current;
  if (annotation_of(leaf).kind == Kind::MathBlock) return close_math_at_fence(parser, leaf);
  // A line with nothing left of it looks blank to cmark-gfm.
  const bool bare_footnote = leaf->type == CMARK_NODE_FOOTNOTE_DEFINITION && leaf->start_line == parser->line_number;
  if (annotation_of(leaf).kind == Kind::Table || bare_footnote) leaf->flags &= ~CMARK_NODE__LAST_LINE_BLANK;
  // cmark-gfm takes a lone `<callout>` for an HTML block before it asks extensions.
  if (leaf->type == CMARK_NODE_HTML_BLOCK && leaf->start_line == parser->line_number) {
    const std::string_view line = trim(view(leaf->content));
    if (const Role role = marker_role(leaf->parent, line); role != Role::None) make_marker(leaf, role, line);
  }
  if (leaf->type == CMARK_NODE_HEADING && leaf->as.heading.setext) unmark_task(leaf);
  if (leaf->type == CMARK_NODE_THEMATIC_BREAK || leaf->type == CMARK_NODE_HEADING) {
    leaf->flags &= ~CMARK_NODE__OPEN;
    parser->current = leaf->parent;
  }
}

}  // namespace

void CmarkParser::start_blocks(std::size_t first_line) {
  parser_->syntax_extensions = &block_extensions;
  // Only for definitions: with this option the inline parser reads freed memory, so finish_blocks takes it off.
  parser_->options = CMARK_OPT_FOOTNOTES;
  // One ahead, because on its first line the parser skips a byte order mark, which is text in a later segment.
  parser_->line_number = static_cast<int>(first_line);
}

bool CmarkParser::is_between_blocks() const {
  return parser_->current == parser_->root && annotation_of(parser_->root).opener == nullptr;
}

void CmarkParser::resume_table() {
  parser_->current = cmark_parser_add_child(parser_, parser_->root, CMARK_NODE_PARAGRAPH, 0);
  make_table(parser_->current, parser_->line_number);
}

Result<> CmarkParser::feed_line(std::string_view line) {
  const bool ended = line.back() == '\n' || line.back() == '\r';
  if (std::array<char, 128> whole; !ended && line.size() < whole.size()) {
    // In two parts, the line would go through the parser's buffer.
    *std::ranges::copy(line, whole.data()).out = '\n';
    cmark_parser_feed(parser_, whole.data(), line.size() + 1);
  } else {
    cmark_parser_feed(parser_, line.data(), line.size());
    if (!ended) cmark_parser_feed(parser_, "\n", 1);
  }
  settle_leaf(parser_);
  std::size_t depth = 0;
  std::size_t markers = 0;
  for (const cmark_node* block = parser_->current; block != parser_->root; block = block->parent) {
    if (++depth > kMaxDepth) return too_deep();
    const bool has_marker = block->type == CMARK_NODE_ITEM || block->type == CMARK_NODE_BLOCK_QUOTE ||
                            block->type == CMARK_NODE_FOOTNOTE_DEFINITION;
    if (has_marker && block->start_line == parser_->line_number) ++markers;
    if (block->type == CMARK_NODE_FOOTNOTE_DEFINITION && block->start_line == parser_->line_number) {
      defined_.insert(label_key(view(block->as.literal), LabelKind::Footnote));
    }
  }
  if (markers > kMaxMarkersOnLine && has_any(line, "-+*.)[")) {
    return fail("nested deeper than the limit of {} markers on one line", kMaxMarkersOnLine);
  }
  return {};
}

void CmarkParser::presume_table() {
  cmark_node* leaf = parser_->current;
  if (leaf->type != CMARK_NODE_PARAGRAPH) return;
  // Above a table, definitions would be text.
  const bool may_define = view(leaf->content).starts_with('[') && view(leaf->content).contains("]:");
  if (!may_define && last_line(leaf).starts_with('|') && count_cells(last_line(leaf)) > 0) {
    split_off_table(parser_, leaf, parser_->line_number);
  }
}

void CmarkParser::finish_blocks() {
  cmark_node* leaf = parser_->current;
  if (leaf->type == CMARK_NODE_CODE_BLOCK && leaf->as.code.fenced != 0) annotate(leaf).role = Role::UnclosedFence;
  const bool may_define = leaf->type == CMARK_NODE_PARAGRAPH && view(leaf->content).starts_with('[');
  if (may_define || leaf->type == CMARK_NODE_CODE_BLOCK || leaf->type == CMARK_NODE_HTML_BLOCK) finalize_leaf(parser_);
  parser_->options = 0;
  blocks_end_ = arena_.mark();
}

}  // namespace markproof::markdown
