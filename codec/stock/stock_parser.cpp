#include "codec/stock/stock_parser.hpp"

#include <cmark-gfm-core-extensions.h>

#include <algorithm>
#include <array>
#include <charconv>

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

}  // namespace

bool is_unsafe(std::string_view source) {
  for (auto at = source.find("[&"); at != std::string_view::npos; at = source.find("[&", at + 2)) {
    if (is_caret(source.substr(at + 2))) return true;
  }
  return false;
}

Parser new_parser() {
  static const auto extensions = [] {
    cmark_gfm_core_extensions_ensure_registered();
    return std::array{cmark_find_syntax_extension("table"), cmark_find_syntax_extension("strikethrough"),
                      cmark_find_syntax_extension("autolink"), cmark_find_syntax_extension("tasklist")};
  }();
  Parser parser(cmark_parser_new(kOptions), &cmark_parser_free);
  for (cmark_syntax_extension* extension : extensions) cmark_parser_attach_syntax_extension(parser.get(), extension);
  return parser;
}

Tree parse(std::string_view source) {
  const Parser parser = new_parser();
  cmark_parser_feed(parser.get(), source.data(), source.size());
  return {cmark_parser_finish(parser.get()), &cmark_node_free};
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
