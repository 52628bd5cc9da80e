#include "codec/markdown/stream/abridgement.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "codec/markdown/read/unfinished.hpp"
#include "codec/markdown/syntax/front_matter.hpp"
#include "codec/markdown/syntax/lines.hpp"
#include "codec/markdown/syntax/table_row.hpp"
#include "codec/markdown/syntax/tags.hpp"

namespace markproof::markdown {

namespace {

// How much the text grows between elisions. Each costs a parse, and so does each chunk.
constexpr std::size_t kStep = 96;
// Below this, a tail is quicker to parse than to abridge.
constexpr std::size_t kLongTail = 384;

struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;
  bool whole_lines = false;  // both ends start the text of lines with like markers
};

bool is_wide(char c) { return (c & 0x80) != 0; }

// Whether a placeholder can stand before the character: it starts a word, or follows another of a script without
// spaces.
bool is_word_start(std::string_view text, std::size_t at) {
  if (at == 0 || at >= text.size() || is_continuation(text[at])) return false;
  if (text[at - 1] == ' ' || text[at - 1] == '\n') return is_alpha(text[at]) || is_wide(text[at]);
  return is_wide(text[at]) && is_wide(text[at - 1]);
}

std::size_t count_lines(std::string_view text) {
  std::size_t lines = 0;
  for (std::size_t at = 0; at < text.size(); at = line_at(text, at).next)
    lines += find_line_ending(text, at) < text.size() ? 1 : 0;
  return lines;
}

// From an earlier line that starts as the last one does, to the last one.
Range like_lines(std::string_view text, std::size_t choice) {
  struct Start {
    std::size_t at;
    std::string markers;
  };
  std::vector<Start> starts;
  bool after_blank = false;
  for (std::size_t at = 0; at < text.size(); at = line_at(text, at).next) {
    const std::string_view line = line_at(text, at).text;
    std::string markers(span_of(line, " \t>-+*.)0123456789"));
    std::ranges::replace_if(markers, is_digit, '1');
    if (const std::size_t word = at + markers.size(); is_word_start(text, word))
      starts.push_back({word, markers + (after_blank ? "\n" : "")});
    after_blank = without_leading(line, " \t>").empty();
  }
  if (starts.empty()) return {};
  const Start last = starts.back();
  starts.pop_back();
  std::erase_if(starts, [&](const Start& start) { return start.markers != last.markers; });
  return starts.empty() ? Range() : Range{starts[choice % 2 == 0 ? 0 : choice / 2 % starts.size()].at, last.at, true};
}

// No one choice suits every tail, so tries take turns: from a like line, from a placeholder, and from a new place.
Range choose_range(std::string_view text, std::size_t turn) {
  if (turn % 3 == 0) {
    if (const Range lines = like_lines(text, turn / 3); lines.end > 0) return lines;
  }
  std::vector<std::size_t> placeholders;
  for (std::size_t at = 0; (at = text.find(kPlaceholder, at)) != std::string_view::npos; ++at)
    placeholders.push_back(at);
  const std::size_t kept_from = placeholders.empty() ? 0 : placeholders.back() + kPlaceholder.size();
  // The last dollar may yet open math, so it has to stay.
  const std::size_t dollar = turn % 2 == 0 ? text.rfind('$') : std::string_view::npos;
  Range range{0, dollar != std::string_view::npos && dollar > kept_from + kStep / 2 ? dollar : text.size()};
  while (range.end > kept_from && !is_word_start(text, range.end)) --range.end;
  if (!placeholders.empty() && (turn % 3 != 2 || text.size() - kept_from < 2 * kStep)) {
    range.begin = placeholders[turn / 3 % placeholders.size()];
  } else {
    range.begin = kept_from + ((text.size() - kept_from) >> (turn / 3 % 2 == 0 ? 4 : 1));
    while (range.begin < range.end && !is_word_start(text, range.begin)) ++range.begin;
  }
  return range.end > kept_from ? range : Range();
}

// Whether the line after one with left-out inlines could make a table's header of it. That takes counting its cells.
bool may_head_table(std::string_view text, std::span<const Elision> elisions) {
  std::size_t at = 0;
  return std::ranges::any_of(elisions, [&](const Elision& elision) {
    at = std::min(text.find(kPlaceholder, at), text.size() - 1) + 1;
    const std::string_view next = line_at(text, line_at(text, at).next).text;
    return elision.stretch == Stretch::Inlines && delimiter_row_columns(without_leading(next, " \t>")) > 0;
  });
}

// Whether nodes that follow could change these, or be changed by them: by closing a tag, or through a list's spacing.
bool reaches_out(const std::vector<Node>& nodes) {
  return std::ranges::any_of(nodes, [](const Node& node) {
    const bool raw = node.kind == Kind::Html || node.kind == Kind::HtmlBlock;
    return (raw && (read_inline_tag(node.text) || read_block_tag(node.text))) || node.kind == Kind::ThematicBreak ||
           reaches_out(node.children);
  });
}

}  // namespace

// It starts with the byte before the tail, if there is one: only the start of a source may hold front matter.
std::string Abridgement::text_of(std::string_view source, std::size_t from) const {
  std::string text;
  from -= from > 0 ? 1 : 0;
  for (const Elision& elision : elisions_) {
    text.append(source.substr(from, elision.begin - from)).append(kPlaceholder);
    from = elision.end;
  }
  return std::move(text.append(source.substr(from)));
}

std::optional<Parsed> Abridgement::parse(std::string_view source, const ParseOptions& options,
                                         std::size_t& parsed_bytes) const {
  if (elisions_.empty() || elisions_.back().end >= source.size() || source.size() > kMaxSourceBytes)
    return std::nullopt;
  const std::string text = text_of(source, options.from);
  if (may_head_table(text, elisions_)) return std::nullopt;
  ParseOptions abridged = options;
  abridged.from = std::min<std::size_t>(options.from, 1);
  parsed_bytes += text.size() - abridged.from;
  Result<Parsed> parsed = markdown::parse(text, abridged);
  if (!parsed || !parsed->cuts.empty() || !placeholders_fit(parsed->blocks, elisions_)) return std::nullopt;
  for (Diagnostic& diagnostic : parsed->diagnostics) {
    std::size_t at = 0;
    const std::size_t line = diagnostic.line;
    for (const Elision& elision : elisions_) {
      at = text.find(kPlaceholder, at) + 1;
      if (options.first_line + count_lines(std::string_view(text).substr(abridged.from, at)) < line)
        diagnostic.line += elision.lines;
    }
  }
  return *std::move(parsed);
}

void Abridgement::shorten(std::string_view source, const ParseOptions& options, Parsed& parsed,
                          std::size_t& parsed_bytes) {
  std::size_t size = source.size() - options.from;
  for (const Elision& elision : elisions_) size -= elision.end - elision.begin - kPlaceholder.size();
  if (size < (elisions_.empty() ? kLongTail : shortest_ + kStep)) return;
  // Text in an open bracket may become a label.
  if (parsed.undecided.contains('[')) return;
  const std::string text = text_of(source, options.from);
  if (options.from == 0 && may_have_front_matter(std::string_view(text).substr(
                               text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0)))
    return;
  const Range range = choose_range(text, tries_++);
  if (range.end < range.begin + kStep / 2 || range.end >= without_undecided_line(text).size()) return;

  // The range in the source, and the elisions that lie in it. It must hold the last of them.
  Elision wider{range.begin + options.from - std::min<std::size_t>(options.from, 1),
                source.size() - (text.size() - range.end)};
  auto inner = elisions_.begin();
  for (; inner != elisions_.end() && inner->begin < wider.begin; ++inner)
    wider.begin += inner->end - inner->begin - kPlaceholder.size();
  if (text.find(kPlaceholder, range.end) != std::string::npos) return;
  const std::string_view dropped = std::string_view(text).substr(range.begin, range.end - range.begin);

  // What the range stands for is known only once the text is parsed without it.
  ParseOptions abridged = options;
  abridged.from = std::min<std::size_t>(options.from, 1);
  const std::string shorter_text =
      concat({std::string_view(text).substr(0, range.begin), kPlaceholder, std::string_view(text).substr(range.end)});
  parsed_bytes += shorter_text.size() - abridged.from;
  Result<Parsed> shorter = markdown::parse(shorter_text, abridged);
  if (!shorter || !shorter->cuts.empty() || shorter->undecided != parsed.undecided ||
      shorter->defined != parsed.defined || shorter->spaced != parsed.spaced ||
      shorter->diagnostics.size() != parsed.diagnostics.size()) {
    return;
  }
  auto stretch = left_out(parsed.blocks, shorter->blocks);
  if (!stretch || reaches_out(stretch->nodes) || (stretch->stretch >= Stretch::Blocks && !range.whole_lines)) return;
  // A paragraph that starts like a definition may still become one.
  if (stretch->stretch == Stretch::Inlines && text.contains("]:")) return;

  wider.stretch = stretch->stretch;
  wider.lines = count_lines(dropped);
  std::span<const Elision> absorbed(inner, elisions_.end());
  const bool same_start = !absorbed.empty() && absorbed[0].begin == wider.begin;
  if (same_start && absorbed[0].stretch > wider.stretch) return;
  for (const Elision& elision : absorbed) wider.lines += elision.lines;
  std::vector<Elision> elisions(elisions_.begin(), inner);
  elisions.push_back(wider);
  if (may_head_table(shorter_text, elisions) || !placeholders_fit(shorter->blocks, elisions)) return;
  // An elision that only grows keeps its runs, so that nothing is copied twice.
  if (same_start && absorbed[0].stretch == wider.stretch) {
    elisions.back().runs = absorbed[0].runs;
    drop_first_placeholder(stretch->nodes[0]);
    absorbed = absorbed.subspan(1);
  }
  restore(stretch->nodes, absorbed);
  elisions.back().runs.set(wider.end, std::make_shared<std::vector<Node>>(std::move(stretch->nodes)));
  elisions_ = std::move(elisions);
  shortest_ = shorter_text.size();
  parsed.blocks = std::move(shorter->blocks);
}

bool Abridgement::extend_code(std::string_view source, const ParseOptions& options, Node& block) {
  const std::string_view fence = source.substr(options.from, 3);
  if ((fence != "```" && fence != "~~~") || source.size() > kMaxSourceBytes) return false;
  Elision& last = elisions_.back();
  if (last.end >= source.size()) return false;
  std::string_view rest = source.substr(last.end);
  // The parser rewrites CR and NUL.
  const bool verbatim = std::ranges::none_of(rest, [](char c) { return c == '\r' || c == '\0'; });
  if (!verbatim || rest.contains(fence) || rest.contains(kPlaceholder.substr(0, 3))) return false;
  if (std::ranges::any_of(rest, is_wide) && !check_utf8(rest)) return false;
  if (rest.contains('\n')) rest = without_undecided_line(rest);
  if (rest.ends_with('\n')) rest.remove_suffix(1);

  // Any letter that is shown will do as the new end: its line can be no fence.
  std::size_t grown = rest.size() > kStep ? rest.size() - 1 : 0;
  while (grown > 0 && !is_alpha(rest[grown]) && !is_word_start(rest, grown)) --grown;
  if (grown > 0) {
    last.end += grown;
    last.lines += std::ranges::count(rest.substr(0, grown), '\n');
    last.runs.set(last.end,
                  std::make_shared<std::vector<Node>>(1, Node{Kind::Text, std::string(rest.substr(0, grown))}));
  }
  block.text.resize(block.text.rfind(kPlaceholder) + kPlaceholder.size());
  block.text += rest.substr(grown);
  return true;
}

}  // namespace markproof::markdown
