// Marks that have opened in a preview's text, and not yet closed.
#include "codec/markdown/cmark/parser/annotation.hpp"
#include "codec/markdown/cmark/parser/parser.hpp"
#include "codec/markdown/syntax/char_set.hpp"

namespace markproof::markdown {

namespace {

// Moves all that follows the node into a new mark, and returns that.
cmark_node* mark_rest(cmark_node* node, Kind kind) {
  cmark_node* mark = cmark_node_new_with_mem(CMARK_NODE_EMPH, cmark_node_mem(node));
  annotate(mark).kind = kind;
  while (node->next != nullptr) cmark_node_append_child(mark, node->next);
  cmark_node_insert_after(node, mark);
  return mark;
}

// A single tilde is seldom a strikethrough, and hardly ever in `~5` or `~/`.
bool is_plainly_text(const cmark_node* opener) {
  const cmark_node* next = opener->next;
  return next != nullptr && next->type == CMARK_NODE_TEXT && !span_of(view(next->as.literal), "0123456789/").empty();
}

}  // namespace

CmarkNode CmarkParser::parse_unfinished_inlines(std::string_view text, std::string& undecided) {
  constexpr std::size_t kMostOpenMarks = 8;
  unfinished_ = true;
  const CmarkNode parsed = parse_inlines(text);
  unfinished_ = false;
  if (!parsed) return parsed;
  undecided.append(disputed_delimiters_, '*');
  for (std::size_t left = kUnfinishedEnd.size(); left > 0 && leaf_->last_child != nullptr; --left) {
    cmark_node_unlink(leaf_->last_child);
  }
  std::size_t open = 0;
  for (cmark_node *node = leaf_->first_child, *next = nullptr; node != nullptr; node = next) {
    next = node->next;
    if (node->type != CMARK_NODE_TEXT || !annotation_of(node).may_open) continue;
    const std::string_view run = view(node->as.literal);
    if (run != "~") open += (run.size() + 1) / 2;
    if (run == "~" || open > kMostOpenMarks) {
      undecided += run[0];
      if (run == "~" && !is_plainly_text(node)) node->as.literal.len = 0;
      continue;
    }
    // As in `***a***`, the strong marks are the inner ones.
    for (std::size_t pairs = run.size() / 2; pairs > 0; --pairs)
      mark_rest(node, run[0] == '~' ? Kind::Strikethrough : Kind::Strong);
    if (run.size() % 2 == 1) mark_rest(node, Kind::Emphasis);
    node->as.literal.len = 0;
  }
  return parsed;
}

}  // namespace markproof::markdown
