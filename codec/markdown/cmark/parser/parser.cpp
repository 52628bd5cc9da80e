#include "codec/markdown/cmark/parser/parser.hpp"

#include <algorithm>
#include <cstring>

#include "codec/markdown/cmark/parser/annotation.hpp"

namespace markproof::markdown {

namespace {

// Per thread, so that another thread's use of the plain library is not taken for ours.
thread_local CmarkParser* active_parser = nullptr;

}  // namespace

CmarkParser::CmarkParser(const KnownLabels* known, std::vector<std::string>* asked) : known_(known), asked_(asked) {
  static cmark_mem memory{
      [](std::size_t count, std::size_t size) { return arena_.allocate_zeroed(count * size); },
      [](void* old, std::size_t size) { return arena_.resize(old, size); },
      [](void*) {},
  };
  parser_ = cmark_parser_new_with_mem(0, &memory);
  blocks_end_ = arena_.mark();
  active_parser = this;
}

CmarkParser::~CmarkParser() {
  active_parser = nullptr;
  arena_.release({});
}

CmarkParser& CmarkParser::active() { return *active_parser; }
CmarkNode CmarkParser::root() const { return parser_->root; }
CmarkNode CmarkParser::innermost_open_block() const { return parser_->current; }

bool CmarkParser::is_defined(std::string_view label, LabelKind kind) {
  if (label.size() > kMaxLabelBytes || !may_find_labels()) return false;
  std::string key = label_key(label, kind);
  const bool found = defined_.contains(key) || (known_ != nullptr && known_->contains(key));
  if (asked_ != nullptr) asked_->push_back(std::move(key));
  return found;
}

void CmarkParser::keep_definition(std::string_view source) {
  std::size_t label_end = 1;
  while (source[label_end] != ']') label_end += source[label_end] == '\\' ? 2 : 1;
  const std::string_view label = source.substr(1, label_end - 1);
  defined_.insert(label_key(label, LabelKind::Link));
  const auto* newest = reinterpret_cast<const cmark_reference*>(parser_->refmap->refs);
  cmark_node* definition = cmark_node_new_with_mem(CMARK_NODE_CUSTOM_BLOCK, parser_->mem);
  annotate(definition).kind = Kind::Definition;
  append(definition->content, label);
  definition->as.link = {newest->url, newest->title};
  cmark_node* paragraph = parser_->current;
  cmark_node_insert_before(paragraph, definition);
  definition->start_line = paragraph->start_line;
  paragraph->start_line += static_cast<int>(std::ranges::count(source, '\n'));
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names.
extern "C" {

bufsize_t __real_cmark_parse_reference_inline(cmark_mem* mem, cmark_chunk* input, cmark_map* map);
cmark_map_entry* __real_cmark_map_lookup(cmark_map* map, cmark_chunk* label);
bufsize_t __real__scan_html_tag(const unsigned char* text);

bufsize_t __wrap_cmark_parse_reference_inline(cmark_mem* mem, cmark_chunk* input, cmark_map* map) {
  const bufsize_t length = __real_cmark_parse_reference_inline(mem, input, map);
  if (active_parser != nullptr && length > 0) active_parser->keep_definition(view(input->data, length));
  return length;
}

cmark_map_entry* __wrap_cmark_map_lookup(cmark_map* map, cmark_chunk* label) {
  if (active_parser == nullptr) return __real_cmark_map_lookup(map, label);
  const std::string_view text = view(*label);
  if (text.starts_with('^') && active_parser->is_defined(text.substr(1), LabelKind::Footnote)) return nullptr;
  if (!active_parser->is_defined(text, LabelKind::Link)) return nullptr;
  static cmark_reference found;
  found.url = chunk_of(kReferenceUrl);
  found.title = *label;
  return &found.entry;
}

// An unclosed `<?` or `<!` is scanned to the end of the leaf.
bufsize_t __wrap__scan_html_tag(const unsigned char* text) {
  if (active_parser == nullptr || (*text != '?' && *text != '!')) return __real__scan_html_tag(text);
  if (active_parser->overspent()) return 0;
  const bufsize_t length = __real__scan_html_tag(text);
  if (length == 0) active_parser->spend(std::strlen(reinterpret_cast<const char*>(text)));
  return length;
}
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace markproof::markdown
