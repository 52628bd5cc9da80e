#include "codec/stock/stock_parser.hpp"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm/node.h>
#include <cmark-gfm/parser.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.hpp"

namespace markproof::stock {

namespace {

// `entity` is what follows an ampersand.
bool is_caret(std::string_view entity) {
  if (entity.starts_with("Hat;")) return true;
  if (!entity.starts_with('#')) return false;
  const bool hex = entity.starts_with("#x") || entity.starts_with("#X");
  entity.remove_prefix(hex ? 2 : 1);
  unsigned code = 0;
  std::from_chars(entity.data(), entity.data() + entity.size(), code, hex ? 16 : 10);
  return code == '^';
}

struct Extension {
  cmark_syntax_extension* syntax;
  std::string_view triggers;  // it does nothing to a source with none of these
};

const std::array<Extension, 4>& stock_extensions() {
  static const auto found = [] {
    cmark_gfm_core_extensions_ensure_registered();
    return std::array{Extension{cmark_find_syntax_extension("table"), "-"},
                      Extension{cmark_find_syntax_extension("strikethrough"), "~"},
                      Extension{cmark_find_syntax_extension("autolink"), ":w@&"},
                      Extension{cmark_find_syntax_extension("tasklist"), "["}};
  }();
  return found;
}

bool has_any(std::string_view source, std::string_view characters) {
  return std::ranges::any_of(characters, [&](char c) { return source.contains(c); });
}

// A table that splits its header off a paragraph also takes the backslashes off that paragraph's pipes, as if it were a
// cell. The table still holds the lines as they were. Such a paragraph is the only one with no position.
void restore_text_above_tables(cmark_node* root) {
  cmark_iter* walk = cmark_iter_new(root);
  while (cmark_iter_next(walk) != CMARK_EVENT_DONE) {
    cmark_node* above = cmark_iter_get_node(walk);
    if (above->type != CMARK_NODE_PARAGRAPH || above->start_line != 0 || above->next == nullptr) continue;
    const std::string_view lines = trim(cmark_node_get_string_content(above->next));
    cmark_node_set_string_content(above, std::string(lines.substr(0, lines.rfind('\n'))).c_str());
  }
  cmark_iter_free(walk);
}

}  // namespace

bool is_unsafe(std::string_view source) {
  for (auto at = source.find("[&"); at != std::string_view::npos; at = source.find("[&", at + 2)) {
    if (is_caret(source.substr(at + 2))) return true;
  }
  return false;
}

cmark_node* parse(std::string_view source, cmark_mem* memory, Passes passes) {
  const bool all = passes == Passes::All;
  cmark_parser* parser = cmark_parser_new_with_mem(all || source.contains('[') ? kOptions : CMARK_OPT_DEFAULT, memory);
  for (const auto& [syntax, triggers] : stock_extensions()) {
    if (all || has_any(source, triggers)) cmark_parser_attach_syntax_extension(parser, syntax);
  }
  cmark_parser_feed(parser, source.data(), source.size());
  if (passes == Passes::Corrected && source.contains("\\|")) {
    if (!source.ends_with('\n')) cmark_parser_feed(parser, "\n", 1);
    restore_text_above_tables(parser->root);
  }
  cmark_node* root = cmark_parser_finish(parser);
  cmark_parser_free(parser);
  return root;
}

std::string_view type_name(cmark_node* node) {
  switch (cmark_node_get_type(node)) {
    case CMARK_NODE_FOOTNOTE_DEFINITION: return "footnote_definition";
    case CMARK_NODE_FOOTNOTE_REFERENCE: return "footnote_reference";
    default: return cmark_node_get_type_string(node);
  }
}

std::size_t depth_of(cmark_node* root) {
  std::size_t deepest = 0;
  std::size_t depth = 0;
  for (cmark_node* node = root;;) {
    if (cmark_node* child = cmark_node_first_child(node)) {
      deepest = std::max(deepest, ++depth);
      node = child;
      continue;
    }
    for (; node != root && cmark_node_next(node) == nullptr; --depth) node = cmark_node_parent(node);
    if (node == root) return deepest;
    node = cmark_node_next(node);
  }
}

}  // namespace markproof::stock
