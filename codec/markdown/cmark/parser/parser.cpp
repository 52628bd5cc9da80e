#include "codec/markdown/cmark/parser/parser.hpp"

#include <algorithm>

#include "codec/markdown/cmark/parser/annotation.hpp"

namespace markproof::markdown {

namespace {

// Per thread, so that another thread's use of the plain library is not taken for ours.
thread_local CmarkParser* active_parser = nullptr;

}  // namespace

std::unexpected<Error> too_deep() { return fail("nested deeper than the limit of {} levels", kMaxDepth); }

CmarkParser::CmarkParser(const KnownLabels* known, std::vector<std::string>* asked) : known_(known), asked_(asked) {
  forget_blocks();
  active_parser = this;
}

void CmarkParser::forget_blocks() {
  static cmark_mem memory{
      [](std::size_t count, std::size_t size) { return arena_.allocate_zeroed(count * size); },
      [](void* old, std::size_t size) { return arena_.resize(old, size); },
      [](void*) {},
  };
  if (parser_ != nullptr) arena_.release({});
  leaf_ = nullptr;
  parser_ = cmark_parser_new_with_mem(0, &memory);
  blocks_end_ = arena_.mark();
}

CmarkParser::~CmarkParser() {
  active_parser = nullptr;
  arena_.release({});
}

CmarkParser* CmarkParser::active() { return active_parser; }
CmarkNode CmarkParser::root() const { return parser_->root; }
CmarkNode CmarkParser::innermost_open_block() const { return parser_->current; }

bool CmarkParser::is_defined(std::string_view label, LabelKind kind) {
  if (label.size() > kMaxLabelBytes || !may_find_labels()) return false;
  std::string key = label_key(label, kind);
  const bool found = defined_.contains(key) || (known_ != nullptr && known_->contains(key));
  if (asked_ != nullptr) asked_->push_back(std::move(key));
  if (!found && expects_labels_) ++early_lookups_;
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

}  // namespace markproof::markdown
