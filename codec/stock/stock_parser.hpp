// cmark-gfm as it comes, with its table, strikethrough, autolink and task list extensions and footnotes.
#pragma once

#include <cmark-gfm.h>

#include <memory>
#include <string_view>

namespace markproof::stock {

inline constexpr int kOptions = CMARK_OPT_FOOTNOTES | CMARK_OPT_UNSAFE;

// Whether the source has `[` and then `^` spelled as an entity, on which cmark-gfm reads freed memory.
bool is_unsafe(std::string_view source);

using Tree = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;
using Parser = std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)>;

Parser new_parser();

// The source must not be unsafe.
Tree parse(std::string_view source);

// A node's type. cmark-gfm's own function has no name for footnotes.
std::string_view type_name(cmark_node* node);

// How many levels the tree has below its root.
std::size_t depth_of(cmark_node* root);

}  // namespace markproof::stock
