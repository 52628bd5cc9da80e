#include "codec/markdown/cmark.hpp"

#include <algorithm>
#include <cstring>

namespace markproof::markdown {

namespace {

std::mutex parser_turn;
Arena parser_arena;
// Per thread, so that another thread's use of the plain library is not taken for ours.
thread_local Session* active_session = nullptr;

cmark_mem arena_memory{
    [](std::size_t count, std::size_t size) { return parser_arena.allocate_zeroed(count * size); },
    [](void* old, std::size_t size) { return parser_arena.resize(old, size); },
    [](void*) {},
};

// A new parser is the first thing in the arena, so it is the same bytes at the same address each time.
cmark_parser* new_parser() {
  static const std::vector<char> image = [] {
    const auto* start = reinterpret_cast<const char*>(cmark_parser_new_with_mem(0, &arena_memory));
    std::vector<char> bytes(start, static_cast<const char*>(parser_arena.mark().next));
    parser_arena.release({});
    return bytes;
  }();
  return static_cast<cmark_parser*>(
      std::memcpy(parser_arena.allocate_zeroed(image.size()), image.data(), image.size()));
}

}  // namespace

Session::Session(const KnownLabels* known, std::vector<std::string>* asked)
    : turn_(parser_turn), parser_(new_parser()), known_(known), asked_(asked) {
  active_session = this;
}

Session::~Session() {
  active_session = nullptr;
  parser_arena.release({});
}

Session& Session::active() { return *active_session; }

Arena& Session::arena() const { return parser_arena; }

cmark_node* Session::new_node(cmark_node_type type, Role role) const {
  cmark_node* node = cmark_node_new_with_mem(type, parser_->mem);
  set_role(node, role);
  return node;
}

bool Session::is_defined(std::string_view label, LabelKind kind) {
  if (label.size() > kMaxLabelBytes || !may_find_labels()) return false;
  std::string key = label_key(label, kind);
  const bool found = defined_.contains(key) || (known_ != nullptr && known_->contains(key));
  if (asked_ != nullptr) asked_->push_back(std::move(key));
  return found;
}

void Session::keep_definition(cmark_chunk& label, cmark_chunk& url, cmark_chunk& title) {
  cmark_node* paragraph = parser_->current;
  cmark_node* definition = new_node(CMARK_NODE_CUSTOM_BLOCK, Role::Definition);
  append(definition->content, view(label));
  definition->as.link = {cmark_clean_url(parser_->mem, &url), cmark_clean_title(parser_->mem, &title)};
  cmark_node_insert_before(paragraph, definition);
  define(label_key(view(label), LabelKind::Link));
}

bool starts_with_definition(const std::string& text) {
  if (!text.starts_with('[') || !text.contains("]:")) return false;
  const Session session(nullptr, nullptr);
  cmark_parser* parser = session.parser();
  cmark_parser_feed(parser, text.data(), text.size());
  cmark_parser_feed(parser, "\n", 1);
  return parser->root->first_child != nullptr && role_of(parser->root->first_child) == Role::Definition;
}

}  // namespace markproof::markdown

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names.
extern "C" {

using markproof::markdown::active_session;
namespace md = markproof::markdown;

bufsize_t __real_cmark_parse_reference_inline(cmark_mem* mem, cmark_chunk* input, cmark_map* map);
void __real_cmark_reference_create(cmark_map* map, cmark_chunk* label, cmark_chunk* url, cmark_chunk* title);
cmark_map_entry* __real_cmark_map_lookup(cmark_map* map, cmark_chunk* label);
bufsize_t __real__scan_html_tag(const unsigned char* text);
bufsize_t __real__scan_at(bufsize_t (*scanner)(const unsigned char*), cmark_chunk* input, bufsize_t offset);
int __real_cmark_node_append_child(cmark_node* parent, cmark_node* child);

void __wrap_cmark_reference_create(cmark_map* map, cmark_chunk* label, cmark_chunk* url, cmark_chunk* title) {
  if (active_session == nullptr) return __real_cmark_reference_create(map, label, url, title);
  active_session->keep_definition(*label, *url, *title);
}

// Gives each definition, and what is left of its paragraph, the line that it starts on.
bufsize_t __wrap_cmark_parse_reference_inline(cmark_mem* mem, cmark_chunk* input, cmark_map* map) {
  const bufsize_t length = __real_cmark_parse_reference_inline(mem, input, map);
  if (active_session != nullptr && length > 0) {
    cmark_node* paragraph = active_session->parser()->current;
    paragraph->prev->start_line = paragraph->start_line;
    paragraph->start_line += static_cast<int>(std::count(input->data, input->data + length, '\n'));
  }
  return length;
}

cmark_map_entry* __wrap_cmark_map_lookup(cmark_map* map, cmark_chunk* label) {
  if (active_session == nullptr) return __real_cmark_map_lookup(map, label);
  const std::string_view text = md::view(*label);
  if (text.starts_with('^') && active_session->is_defined(text.substr(1), md::LabelKind::Footnote)) return nullptr;
  if (!active_session->is_defined(text, md::LabelKind::Link)) return nullptr;
  static cmark_reference found;
  found.url = md::chunk_of(md::kReferenceUrl);
  found.title = *label;
  return &found.entry;
}

// An unclosed `<?` or `<!` is scanned to the end of the leaf.
bufsize_t __wrap__scan_html_tag(const unsigned char* text) {
  if (active_session == nullptr || (*text != '?' && *text != '!')) return __real__scan_html_tag(text);
  if (active_session->overspent()) return 0;
  const bufsize_t length = __real__scan_html_tag(text);
  if (length == 0) active_session->spend(std::strlen(reinterpret_cast<const char*>(text)));
  return length;
}

// The library puts a NUL after the input for each scan, and takes it away again. A line has one already.
bufsize_t __wrap__scan_at(bufsize_t (*scanner)(const unsigned char*), cmark_chunk* input, bufsize_t offset) {
  const bool ended = active_session != nullptr && offset < input->len && input->data[input->len] == '\0';
  return ended ? scanner(input->data + offset) : __real__scan_at(scanner, input, offset);
}

// A new inline always fits its paragraph, so the library's checks can be spared.
int __wrap_cmark_node_append_child(cmark_node* parent, cmark_node* child) {
  if (active_session == nullptr || parent->type != CMARK_NODE_PARAGRAPH || child->parent != nullptr) {
    return __real_cmark_node_append_child(parent, child);
  }
  child->parent = parent;
  child->prev = std::exchange(parent->last_child, child);
  (child->prev != nullptr ? child->prev->next : parent->first_child) = child;
  return 1;
}
}
// NOLINTEND(bugprone-reserved-identifier)
