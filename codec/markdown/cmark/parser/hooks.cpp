// The five calls inside cmark-gfm that the linker sends here. tests/codec/cmark_test.cpp fails if one is not reached.
//
// - cmark_parse_reference_inline, since the library drops link definitions.
// - cmark_map_lookup, since it hides which links were references, and knows no labels from outside the text.
// - cmark_utf8proc_is_punctuation, since it has the rule from before CommonMark 0.31.
// - houdini_unescape_html_f, since in targets and info strings it reads an entity even after a backslash.
// - _scan_at, which runs each of its scanners. Those that differ between its versions, or from other parsers, are
//   replaced.
#include <algorithm>
#include <optional>

#include "codec/markdown/cmark/parser/annotation.hpp"
#include "codec/markdown/cmark/parser/parser.hpp"
#include "codec/markdown/cmark/scanners.hpp"

#define MARKPROOF_GFM_13 ((CMARK_GFM_VERSION & 0xFF) >= 13)

namespace markproof::markdown {

namespace {

using Scanner = bufsize_t (*)(const unsigned char*);

// A scanner starts `skipped` characters after the `<` of a comment or the like, and leaves `uncounted` of its
// characters out of its answer.
bufsize_t scan_markup(CmarkParser& parser, std::string_view text, std::size_t at, int skipped, int uncounted) {
  const std::size_t length = parser.markup_length(text.substr(at - skipped));
  return length > 0 ? static_cast<bufsize_t>(length) - uncounted : 0;
}

// Each line meets several scanners, and nearly all of these calls are none of our business.
bool may_replace(Scanner scanner, const cmark_chunk& input, bufsize_t at) {
  if (at > input.len || scanner == _scan_atx_heading_start || scanner == _scan_open_code_fence) return false;
  if (scanner == _scan_html_block_start) return input.data[at] == '<';
  if (scanner == _scan_footnote_definition) return input.data[at] == '[';
  return scanner != _scan_html_block_start_7 && scanner != _scan_setext_heading_line;
}

[[gnu::noinline]] std::optional<bufsize_t> scan_instead(CmarkParser& parser, Scanner scanner, std::string_view text,
                                                        std::size_t at) {
  if (scanner == _scan_html_block_start) return interrupting_html_kind(text.substr(at));
  if (scanner == _scan_html_block_end_1) return ends_html_block(1, text.substr(at)) ? 1 : 0;
  if (scanner == _scan_footnote_definition) return footnote_opener_length(text.substr(at));
  if (scanner == _scan_html_tag && at < text.size() && (text[at] == '!' || text[at] == '?')) {
    return scan_markup(parser, text, at, 1, 1);
  }
#if MARKPROOF_GFM_13
  if (scanner == _scan_html_comment) return scan_markup(parser, text, at, 2, 2);
  if (scanner == _scan_html_declaration) return scan_markup(parser, text, at, 2, 3);
  if (scanner == _scan_html_cdata) return scan_markup(parser, text, at, 3, 6);
  // This one may be empty, and fails by running past the end.
  if (scanner == _scan_html_pi)
    return parser.markup_length(text.substr(at - 2)) > 0 ? scan_markup(parser, text, at, 2, 4) : length_of(text);
  // The first step in reading `](url)`, which a negative answer stops.
  if (scanner == _scan_spacechars && text.substr(0, at).ends_with("](") && parser.would_nest_links()) return -1;
#endif
  return std::nullopt;
}

bool holds_bracketed_link(CmarkParser& parser, const cmark_node* node, std::size_t depth = 0) {
  if (is_bracketed_link(node)) return true;
  for (const cmark_node* child = node->first_child; child != nullptr; child = child->next) {
    if (!parser.spend(1) || (depth < kMaxDepth && holds_bracketed_link(parser, child, depth + 1))) return true;
  }
  return false;
}

}  // namespace

std::size_t CmarkParser::markup_length(std::string_view rest) {
  const std::string_view terminator = markup_terminator(rest);
  if (terminator.empty() || std::ranges::count(not_in_rest_, terminator) > 0) return 0;
  const std::size_t end = rest.find(terminator, 2);
  if (end != std::string_view::npos) return end + terminator.size();
  not_in_rest_.push_back(terminator);
  return 0;
}

// gfm.6 refuses such a link itself. gfm.13 forgets the inner link at the next `[`.
bool CmarkParser::would_nest_links() {
  if (!MARKPROOF_GFM_13 || leaf_ == nullptr) return false;
  const std::string_view source = view(leaf_->content);
  bool holds_link = false;
  std::size_t closed = 0;
  for (const cmark_node* node = leaf_->last_child; node != nullptr && spend(1); node = node->prev) {
    holds_link = holds_link || holds_bracketed_link(*this, node);
    if (is_syntax(node, "]", source)) ++closed;
    const bool opens_link = is_syntax(node, "[", source);
    if ((opens_link || is_syntax(node, "![", source)) && closed-- == 0) return opens_link && holds_link;
  }
  return false;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names.
extern "C" {

bufsize_t __real_cmark_parse_reference_inline(cmark_mem* mem, cmark_chunk* input, cmark_map* map);
cmark_map_entry* __real_cmark_map_lookup(cmark_map* map, cmark_chunk* label);
int __real_cmark_utf8proc_is_punctuation(std::int32_t code_point);
void __real_houdini_unescape_html_f(cmark_strbuf* out, const std::uint8_t* text, bufsize_t size);
bufsize_t __real__scan_at(Scanner scanner, cmark_chunk* input, bufsize_t offset);

bufsize_t __wrap_cmark_parse_reference_inline(cmark_mem* mem, cmark_chunk* input, cmark_map* map) {
  const bufsize_t length = __real_cmark_parse_reference_inline(mem, input, map);
  if (CmarkParser::active() != nullptr && length > 0) CmarkParser::active()->keep_definition(view(input->data, length));
  return length;
}

cmark_map_entry* __wrap_cmark_map_lookup(cmark_map* map, cmark_chunk* label) {
  CmarkParser* parser = CmarkParser::active();
  if (parser == nullptr) return __real_cmark_map_lookup(map, label);
  const std::string_view text = view(*label);
  if (text.starts_with('^') && parser->is_defined(text.substr(1), LabelKind::Footnote)) return nullptr;
  if (!parser->is_defined(text, LabelKind::Link) || parser->would_nest_links()) return nullptr;
  static cmark_reference found;
  found.url = chunk_of(kReferenceUrl);
  found.title = *label;
  return &found.entry;
}

int __wrap_cmark_utf8proc_is_punctuation(std::int32_t code_point) {
  if (code_point < 0x80 || CmarkParser::active() == nullptr || CmarkParser::active()->flanking() == Flanking::Gfm) {
    return __real_cmark_utf8proc_is_punctuation(code_point);
  }
  return is_punctuation_or_symbol(static_cast<char32_t>(code_point)) ? 1 : 0;
}

// Decodes the text in parts that end after each escaped ampersand. The caller then takes the backslashes off.
void __wrap_houdini_unescape_html_f(cmark_strbuf* out, const std::uint8_t* text, bufsize_t size) {
  const std::string_view whole = CmarkParser::active() != nullptr ? view(text, size) : "";
  bufsize_t done = 0;
  for (std::size_t at = 0; (at = whole.find('\\', at)) != std::string_view::npos; at += 2) {
    if (!whole.substr(at).starts_with("\\&")) continue;
    __real_houdini_unescape_html_f(out, text + done, static_cast<bufsize_t>(at) + 2 - done);
    done = static_cast<bufsize_t>(at) + 2;
  }
  __real_houdini_unescape_html_f(out, text + done, size - done);
}

bufsize_t __wrap__scan_at(Scanner scanner, cmark_chunk* input, bufsize_t offset) {
  if (may_replace(scanner, *input, offset) && CmarkParser::active() != nullptr) {
    if (const auto length = scan_instead(*CmarkParser::active(), scanner, view(*input), offset)) return *length;
  }
  return __real__scan_at(scanner, input, offset);
}
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace markproof::markdown
