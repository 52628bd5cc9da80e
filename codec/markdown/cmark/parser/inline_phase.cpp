// The second phase of a parse: cmark-gfm's inline parser, extended with the dialect's syntax, on one leaf at a time.
#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "codec/markdown/cmark/parser/annotation.hpp"
#include "codec/markdown/cmark/parser/parser.hpp"
#include "codec/markdown/cmark/scanners.hpp"
#include "codec/markdown/syntax/atoms.hpp"
#include "codec/markdown/syntax/bare_links.hpp"
#include "codec/markdown/syntax/char_set.hpp"

namespace markproof::markdown {

namespace {

constexpr CharSet kDelimiters = "*_~";
constexpr std::string_view kAddedTriggers = ":$^{";
// Ordinary text spends nothing; this lets a leaf be scanned a few hundred times over.
constexpr std::size_t kFixedAllowance = 2'000'000;
constexpr std::size_t kAllowancePerByte = 200;

// Below this many bytes no walk can be long.
constexpr std::size_t kLongLeaf = 4096;

// All syntax but `www.` has one of these pairs of characters in it, in this order, or one of the singles.
// The first pair is a reference, which takes a label that may be defined.
constexpr auto kSyntaxPairs =
    std::to_array<std::string_view>({"[]", "](", "``", "**", "__", "~~", "$$", "::", ":/", "{{", "&;", "<>"});
constexpr std::string_view kSyntaxSingles = "\\@\n";
constexpr std::uint16_t kReferencePair = 1;
constexpr std::uint16_t kSingle = 1U << kSyntaxPairs.size();

// For each character, the pairs that it starts and ends, as bits.
struct PairRoles {
  std::uint16_t starts = 0;
  std::uint16_t ends = 0;
};
constexpr auto kPairRoles = [] {
  std::array<PairRoles, 256> table{};
  for (std::size_t pair = 0; pair < kSyntaxPairs.size(); ++pair) {
    table[static_cast<unsigned char>(kSyntaxPairs[pair][0])].starts |= 1U << pair;
    table[static_cast<unsigned char>(kSyntaxPairs[pair][1])].ends |= 1U << pair;
  }
  for (const char c : kSyntaxSingles) table[static_cast<unsigned char>(c)].ends = kSingle;
  return table;
}();

cmark_syntax_extension* strikethrough() {
  static cmark_syntax_extension* const found = [] {
    cmark_gfm_core_extensions_ensure_registered();
    return cmark_find_syntax_extension("strikethrough");
  }();
  return found;
}

cmark_node* take_source(cmark_node* parent, cmark_inline_parser* subject, std::string_view source, Annotation about) {
  cmark_node* node = cmark_node_new_with_mem(CMARK_NODE_CODE, cmark_node_mem(parent));
  annotate(node) = about;
  node->as.literal = chunk_of(source);
  cmark_inline_parser_set_offset(subject, cmark_inline_parser_get_offset(subject) + static_cast<int>(source.size()));
  return node;
}

cmark_node* match_bare_link(cmark_node* parent, cmark_inline_parser* subject, std::string_view text, std::size_t at) {
  if (!may_start_bare_url(text.substr(at)) || CmarkParser::active()->overspent()) return nullptr;
  if (cmark_inline_parser_in_bracket(subject, 0) != 0 || cmark_inline_parser_in_bracket(subject, 1) != 0)
    return nullptr;
  const std::string_view url = match_bare_url(text, at);
  if (url.empty()) {
    // The next try may look at the same host again.
    CmarkParser::active()->spend(span_until(text.substr(at + 3), " \t\n/").size());
    return nullptr;
  }
  cmark_node_unput(parent, static_cast<int>(text.data() + at - url.data()));
  cmark_inline_parser_set_offset(subject, static_cast<int>(url.end() - text.begin()));
  cmark_node* link = cmark_node_new_with_mem(CMARK_NODE_LINK, cmark_node_mem(parent));
  annotate(link).role = Role::BareLink;
  if (text[at] == 'w') append(link->content, "http://");
  append(link->content, url);
  link->as.link.url = chunk_of(view(link->content));
  cmark_node* shown = cmark_node_new_with_mem(CMARK_NODE_TEXT, cmark_node_mem(parent));
  shown->as.literal = chunk_of(url);
  cmark_node_append_child(link, shown);
  return link;
}

// Takes "^label" after an opening bracket. The closing bracket is left to cmark-gfm, which may yet make a link of it.
cmark_node* match_footnote_label(cmark_node* parent, cmark_inline_parser* subject, std::string_view rest) {
  const cmark_node* bracket = parent->last_child;
  if (bracket == nullptr || bracket->type != CMARK_NODE_TEXT || view(bracket->as.literal) != "[") return nullptr;
  const bool escaped = bracket->as.literal.alloc != 0 || bracket->as.literal.data + 1 == bytes(rest);
  const std::size_t end = span_until(rest.substr(0, kMaxLabelBytes + 2), "] \t\n").size();
  if (escaped || end == rest.size() || rest[end] != ']') return nullptr;
  if (!CmarkParser::active()->is_defined(rest.substr(1, end - 1), LabelKind::Footnote)) return nullptr;
  return take_source(parent, subject, rest.substr(0, end), {Kind::FootnoteReference});
}

// When a link closes, cmark-gfm looks for the first delimiter in its text, and walks the whole leaf if there is none.
// So give it one that can neither open nor close.
void shorten_link_walk(const cmark_node* parent, cmark_inline_parser* subject) {
  cmark_node* bracket = parent->last_child;
  if (bracket != nullptr && bracket->type == CMARK_NODE_TEXT && view(bracket->as.literal).ends_with('[')) {
    cmark_inline_parser_push_delimiter(subject, '[', 0, 0, bracket);
  }
}

// At the end of the text, before the library pairs its delimiters and forgets them.
void note_openers(cmark_inline_parser* subject) {
  for (delimiter* run = cmark_inline_parser_get_last_delimiter(subject); run != nullptr; run = run->previous) {
    if (run->can_open != 0) annotate(run->inl_text).may_open = true;
  }
}

cmark_node* match_inline(cmark_syntax_extension* /*self*/, cmark_parser* parser, cmark_node* parent, unsigned char c,
                         cmark_inline_parser* subject) {
  if (static_cast<std::size_t>(parent->content.size) > kLongLeaf) shorten_link_walk(parent, subject);
  if (c == '~') return strikethrough()->match_inline(strikethrough(), parser, parent, c, subject);
  if (c != 'w' && c != ':' && c != '$' && c != '^' && c != '{') return nullptr;
  const std::string_view text = view(*cmark_inline_parser_get_chunk(subject));
  const auto at = static_cast<std::size_t>(cmark_inline_parser_get_offset(subject));
  const std::string_view rest = text.substr(at);
  if (rest == "^" && CmarkParser::active()->is_unfinished()) note_openers(subject);
  if (c == '^') return match_footnote_label(parent, subject, rest);
  if (c == 'w' || rest.starts_with(":/")) return match_bare_link(parent, subject, text, at);
  const std::size_t length = atom_length(rest, at > 0 ? text[at - 1] : '\n');
  return length > 0 ? take_source(parent, subject, rest.substr(0, length), {.role = Role::Atom}) : nullptr;
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): cmark-gfm lists characters as pointers.
cmark_llist tilde{nullptr, reinterpret_cast<void*>('~')};
cmark_syntax_extension inline_extension{
    .match_inline = match_inline,
    .insert_inline_from_delim =
        [](cmark_syntax_extension*, cmark_parser* parser, cmark_inline_parser* subject, delimiter* opener,
           delimiter* closer) {
          // Runs of different lengths do not pair. gfm.13 would also forget the marks between them.
          if (opener->length != closer->length) return closer->next;
          return strikethrough()->insert_inline_from_delim(strikethrough(), parser, subject, opener, closer);
        },
    .special_inline_chars = &tilde,
};
cmark_llist inline_extensions{nullptr, &inline_extension};

// Whether a delimiter touches a symbol.
bool flanking_may_matter(std::string_view text) {
  if (is_ascii(text)) return false;
  const auto is_symbol = [](std::string_view character) {
    return (character[0] & 0x80) != 0 && is_punctuation_or_symbol(first_code_point(character)) &&
           class_of(character) == CharClass::Letter;
  };
  for (std::size_t at = 0; (at += span_until(text.substr(at), kDelimiters).size()) < text.size(); ++at) {
    if (at > 0 && is_symbol(last_character(text.substr(0, at)))) return true;
    if (at + 1 < text.size() && is_symbol(text.substr(at + 1))) return true;
  }
  return false;
}

std::ptrdiff_t count_unused_delimiters(cmark_node* leaf) {
  std::ptrdiff_t count = 0;
  cmark_iter* walk = cmark_iter_new(leaf);
  while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
    const cmark_node* node = cmark_iter_get_node(walk);
    if (node->type == CMARK_NODE_TEXT)
      count += static_cast<std::ptrdiff_t>(span_of(view(node->as.literal), kDelimiters).size());
  }
  return count;
}

// For the sake of footnotes, the library takes no `![^` for the start of an image.
void restore_images(cmark_node* leaf, std::string_view text) {
  cmark_iter* walk = cmark_iter_new(leaf);
  while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
    cmark_node* node = cmark_iter_get_node(walk);
    if (!is_bracketed_link(node) || !is_syntax(node->prev, "!", text)) continue;
    node->type = CMARK_NODE_IMAGE;
    cmark_node_unlink(node->prev);
  }
}

// Any three `w`s in a row cover one index of every three.
bool has_www(std::string_view text) {
  for (std::size_t at = 2; at + 1 < text.size(); at += 3) {
    if (text[at] == 'w' && text.substr(at - 2, 6).contains("www.")) return true;
  }
  return false;
}

// Each closed link walks over every image that is still open; and, unless shorten_link_walk saw it, every delimiter.
std::size_t link_walk_cost(std::string_view text) {
  constexpr CharSet kHandledByCmark = "\n`\\&<*_'\"-.[]!";
  std::size_t images = 0;
  std::size_t closers = 0;
  std::size_t delimiters = 0;
  std::size_t unseen = 0;
  char before = '\0';
  for (const char c : text) {
    images += c == '[' && before == '!' ? 1 : 0;
    closers += c == ']' ? 1 : 0;
    delimiters += kDelimiters.has(c) && c != before ? 1 : 0;
    unseen += before == '[' && kHandledByCmark.has(c) ? 1 : 0;
    before = c;
  }
  return (images * closers + delimiters * std::min(unseen, closers)) / 16;
}

}  // namespace

bool CmarkParser::is_plain_text(std::string_view text) const {
  const unsigned possible = may_find_labels() ? ~0U : ~unsigned{kReferencePair};
  const auto is_visible = [&](std::size_t at) {
    return at < text.size() && static_cast<unsigned char>(text[at]) > ' ';
  };
  unsigned started = kSingle;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const PairRoles roles = kPairRoles[static_cast<unsigned char>(text[at])];
    // A newline with no whitespace beside it stays as it is.
    if ((roles.ends & started) != 0 && !(text[at] == '\n' && is_visible(at - 1) && is_visible(at + 1))) return false;
    started |= roles.starts & possible;
  }
  return !has_www(text);
}

CmarkNode CmarkParser::parse_inlines(std::string_view text) {
  allowance_ = static_cast<std::int64_t>(kFixedAllowance + kAllowancePerByte * text.size());
  if (text.size() > kLongLeaf && !spend(link_walk_cost(text))) return {};
  arena_.release(blocks_end_);
  cmark_node* leaf = parse_leaf_by(Flanking::Gfm, text);
  disputed_delimiters_ = 0;
  // Whoever wrote the delimiters meant marks, so the rules that find more of them are the writer's.
  if (flanking_may_matter(text)) {
    cmark_node* other = parse_leaf_by(Flanking::CommonMark, text);
    const auto gained = count_unused_delimiters(leaf) - count_unused_delimiters(other);
    disputed_delimiters_ = static_cast<std::size_t>(std::abs(gained));
    leaf_ = leaf = gained > 0 ? other : leaf;
  }
  if (text.contains("![^")) restore_images(leaf, text);
  return overspent() ? nullptr : leaf;
}

cmark_node* CmarkParser::parse_leaf_by(Flanking flanking, std::string_view text) {
  flanking_ = flanking;
  parser_->inline_syntax_extensions = &inline_extensions;
  cmark_node* leaf = cmark_node_new_with_mem(CMARK_NODE_PARAGRAPH, parser_->mem);
  leaf_ = leaf;
  not_in_rest_.clear();
  leaf->content.ptr = chunk_of(text).data;
  leaf->content.size = static_cast<bufsize_t>(text.size());

  const auto set_triggers = [&](void (*set)(unsigned char, bool)) {
    set('~', true);
    for (const char c : kAddedTriggers) set(c, false);
  };
  set_triggers(cmark_inlines_add_special_character);
  // Stopping at every `w` is slow, so do it only where it can matter.
  if (has_www(text)) cmark_inlines_add_special_character('w', false);
  cmark_parse_inlines(parser_, leaf, parser_->refmap, parser_->options);
  cmark_inlines_remove_special_character('w', false);
  set_triggers(cmark_inlines_remove_special_character);
  flanking_ = Flanking::Gfm;
  return leaf;
}

}  // namespace markproof::markdown
