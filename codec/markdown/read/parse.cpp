#include "codec/markdown/read/parse.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "codec/markdown/cmark/parser/parser.hpp"
#include "codec/markdown/read/reader.hpp"
#include "codec/markdown/read/unfinished.hpp"
#include "codec/markdown/syntax/front_matter.hpp"
#include "codec/markdown/syntax/lines.hpp"

namespace markproof::markdown {

namespace {

// Whether the line gave the block a child that is not its first.
bool adds_child(const CmarkParser& cmark, CmarkNode block, std::size_t line) {
  if (block.kind() == Kind::Table) return cmark.innermost_open_block() == block && line > block.line() + 1;
  if (block.kind() != Kind::List && block.kind() != Kind::Quote) return false;
  return block.last_child() != block.first_child() && block.last_child().opens_on(line);
}

// Notes the places before a line that starts a top-level block or a later child of one, and after a line that leaves no
// block open.
void note_gaps(const CmarkParser& cmark, std::size_t start, std::size_t end, std::size_t line, std::vector<Gap>& gaps) {
  const CmarkNode last = cmark.root().last_child();
  if (!last) return;
  const auto add = [&](const Gap& gap) {
    const bool known = !gaps.empty() && gaps.back().block == gap.block && !gaps.back().inside;
    if (gap.block && !known) gaps.push_back(gap);
  };
  if (last.opens_on(line)) {
    add({last.previous(), start, line});
  } else if (adds_child(cmark, last, line)) {
    add({last, start, line, true});
  }
  if (cmark.innermost_open_block() == cmark.root()) add({last, end, line + 1});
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

}  // namespace

LineFeeder::LineFeeder(CmarkParser& cmark, std::string_view source, const ParseOptions& options, bool may_cut)
    : cmark_(cmark),
      source_(source),
      options_(options),
      may_cut_(may_cut),
      start_(options.from),
      line_(options.first_line) {}

Result<> LineFeeder::feed_batch() {
  constexpr std::size_t kBatchBytes = 8 << 10;
  const std::size_t enough = options_.streaming ? source_.size() : start_ + kBatchBytes;
  if (start_ > options_.from) cmark_.forget_blocks();
  cmark_.start_blocks(line_);
  if (options_.cells_above > 0 && start_ == options_.from) cmark_.resume_table();
  for (; !is_done() && (start_ < enough || !cmark_.is_between_blocks()); ++line_) {
    const Line line = line_at(source_, start_);
    if (const auto fed = cmark_.feed_line(source_.substr(start_, line.next - start_)); !fed) {
      return fail("line {}: {}", line_, fed.error().message);
    }
    if (may_cut_ && line.complete) note_gaps(cmark_, start_, line.next, line_, gaps);
    start_ = line.next;
  }
  if (options_.preview && is_done() && !source_.empty()) {
    cmark_.presume_table();
    end = {cmark_.innermost_open_block(), CharSet("\n\r").has(source_.back()) ? 0 : line_ - 1,
           !kTrimmed.has(source_.back())};
  }
  cmark_.finish_blocks();
  return {};
}

Result<Parsed> parse(std::string_view source, const ParseOptions& options) {
  Result<Parsed> parsed;
  if (auto done = parse_into(*parsed, source, options); !done) parsed = std::unexpected(std::move(done).error());
  return parsed;
}

Result<> parse_into(Parsed& parsed, std::string_view source, const ParseOptions& given, const BatchVisitor* visitor) {
  if (source.size() > kMaxSourceBytes) return fail("larger than the limit of {} MiB", kMaxSourceBytes >> 20);
  // The validator's set-up costs more than a short parse does.
  const std::string_view unread = source.substr(given.from);
  if ((unread.size() > 256 || !is_ascii(unread)) && !check_utf8(unread)) TRY(check_utf8(source));

  ParseOptions options = given;
  const bool may_cut = (options.from > 0 || read_preamble(source, options, parsed)) && options.streaming;

  if (options.preview) {
    const std::string_view rest = source.substr(options.from);
    const bool hidden = !may_cut && parsed.blocks.empty() && is_unfinished_front_matter(rest);
    source = source.substr(0, options.from + (hidden ? 0 : without_undecided_line(rest).size()));
  }

  CmarkParser cmark(options.known, options.streaming ? &parsed.asked : nullptr);
  LineFeeder lines(cmark, source, options, may_cut);
  return read_blocks(cmark, lines, options, visitor, parsed);
}

Result<Node> parse_leaf(const std::string& text, Kind kind, const KnownLabels* known) {
  CmarkParser cmark(known, nullptr);
  Node leaf{kind};
  TRY(read_inlines(cmark, text, leaf, 0));
  return leaf;
}

bool starts_with_definition(const std::string& text) {
  if (!text.starts_with('[') || !text.contains("]:")) return false;
  CmarkParser cmark(nullptr, nullptr);
  if (!cmark.feed_line(text)) return false;
  cmark.finish_blocks();
  return cmark.root().first_child().kind() == Kind::Definition;
}

}  // namespace markproof::markdown
