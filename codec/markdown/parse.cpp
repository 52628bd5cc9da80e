#include "codec/markdown/parse.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "codec/markdown/block_phase.hpp"
#include "codec/markdown/front_matter.hpp"
#include "codec/markdown/lines.hpp"
#include "codec/markdown/read_blocks.hpp"
#include "codec/markdown/read_inlines.hpp"

namespace markproof::markdown {

namespace {

// A setext underline or a definition's end moves start_line, but opens nothing: end_line is then behind.
bool opens_on(const cmark_node* block, int line) { return block->start_line == line && block->end_line >= line; }

// Whether the line gave the block a child that is not its first.
bool adds_child(const cmark_node* block, const cmark_parser* parser) {
  if (role_of(block) == Role::Table) return parser->current == block && parser->line_number > block->start_line + 1;
  if (block->type != CMARK_NODE_LIST && block->type != CMARK_NODE_BLOCK_QUOTE) return false;
  return block->last_child != block->first_child && opens_on(block->last_child, parser->line_number);
}

// Notes the places before a line that starts a top-level block or a later child of one, and after a line that leaves no
// block open.
void note_gaps(const cmark_parser* parser, std::size_t start, const Line& line, std::vector<Gap>& gaps) {
  const cmark_node* last = parser->root->last_child;
  if (last == nullptr || !line.complete) return;
  const std::size_t number = line_number(parser->line_number);
  const auto add = [&](const Gap& gap) {
    const bool known = !gaps.empty() && gaps.back().block == gap.block && !gaps.back().inside;
    if (gap.block != nullptr && !known) gaps.push_back(gap);
  };
  if (opens_on(last, parser->line_number)) {
    add({last->prev, start, number});
  } else if (adds_child(last, parser)) {
    add({last, start, number, true});
  }
  if (parser->current == parser->root) add({last, line.next, number + 1});
}

// Takes the byte order mark and front matter, and moves `from` past them. False if more input could change them.
bool read_preamble(std::string_view source, ParseOptions& options, Parsed& parsed) {
  if (source.starts_with(kByteOrderMark)) options.from = kByteOrderMark.size();
  if (!may_have_front_matter(source.substr(options.from))) return true;
  FrontMatter front = read_front_matter(source.substr(options.from));
  if (!front.node) return front.decided;
  parsed.blocks.push_back(std::move(*front.node));
  if (options.lines) parsed.lines.push_back(1);
  options.from += front.end;
  options.first_line += front.lines;
  if (options.streaming && front.decided) parsed.cuts.push_back({options.from, options.first_line, 1});
  return front.decided;
}

bool is_ascii(std::string_view text) {
  std::uint64_t seen = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    seen |= word;
  }
  for (const char c : text) seen |= static_cast<unsigned char>(c);
  return (seen & 0x8080808080808080) == 0;
}

Result<> parse_into(Parsed& parsed, std::string_view source, const ParseOptions& given) {
  if (source.size() > kMaxSourceBytes) return fail("larger than the limit of {} MiB", kMaxSourceBytes >> 20);
  // The validator's set-up costs more than a short parse does.
  const std::string_view unread = source.substr(given.from);
  if ((unread.size() > 256 || !is_ascii(unread)) && !check_utf8(unread)) TRY(check_utf8(source));

  ParseOptions options = given;
  const bool may_cut = (options.from > 0 || read_preamble(source, options, parsed)) && options.streaming;

  Session session(options.known, options.streaming ? &parsed.asked : nullptr);
  start_blocks(session, options.first_line);
  if (options.cells_above > 0) resume_table(session);
  std::vector<Gap> gaps;
  for (std::size_t start = options.from; start < source.size();) {
    const Line line = line_at(source, start);
    if (!feed_line(session, source.substr(start, line.next - start))) {
      return fail("line {}: {}", line_number(session.parser()->line_number), too_deep().error().message);
    }
    if (may_cut) note_gaps(session.parser(), start, line, gaps);
    start = line.next;
  }
  finish_blocks(session);
  return read_blocks(session, options, gaps, parsed);
}

}  // namespace

Result<Parsed> parse(std::string_view source, const ParseOptions& options) {
  Result<Parsed> parsed;
  if (auto done = parse_into(*parsed, source, options); !done) parsed = std::unexpected(std::move(done).error());
  return parsed;
}

Result<Node> parse_leaf(const std::string& text, Kind kind, const KnownLabels* known) {
  Session session(known, nullptr);
  Node leaf{kind};
  TRY(read_inlines(session, text, leaf, 0));
  return leaf;
}

}  // namespace markproof::markdown
