// What the dialect adds to a node of cmark-gfm, which keeps it as the node's user data.
#pragma once

#include <functional>
#include <optional>

#include "codec/markdown/cmark/internals.hpp"
#include "codec/markdown/cmark/parser/tree.hpp"

namespace markproof::markdown {

struct Annotation {
  std::optional<Kind> kind;  // where the node's type only stands in for it
  Role role = Role::None;
  bool may_open = false;  // a run of delimiters in unfinished text
  std::string_view text;
  // For a block, the innermost opener among its children that is still open. For an opener, the one around it.
  const Annotation* opener = nullptr;
};

inline Annotation& annotate(cmark_node* node) {
  if (node->user_data == nullptr)
    node->user_data = new (cmark_node_mem(node)->calloc(1, sizeof(Annotation))) Annotation;
  return *static_cast<Annotation*>(node->user_data);
}

inline const Annotation& annotation_of(const cmark_node* node) {
  static constexpr Annotation kNone;
  return node->user_data != nullptr ? *static_cast<const Annotation*>(node->user_data) : kNone;
}

// The library spells a bracket or `!` that may be syntax with a constant, and any other with a copy or a part of the
// source.
inline bool is_syntax(const cmark_node* node, std::string_view syntax, std::string_view source) {
  const std::string_view text = node != nullptr && node->type == CMARK_NODE_TEXT ? view(node->as.literal) : "";
  if (text != syntax || node->as.literal.alloc != 0) return false;
  return std::less()(text.data(), source.data()) || !std::less()(text.data(), source.data() + source.size());
}

// Likewise, only an autolink has a constant for its title.
inline bool is_bracketed_link(const cmark_node* node) {
  if (node->type != CMARK_NODE_LINK || annotation_of(node).role == Role::BareLink) return false;
  return node->as.link.title.data == nullptr || node->as.link.title.alloc != 0;
}

// A link whose url is this byte, which no parsed url can hold, is a reference; its title is the label.
inline constexpr std::string_view kReferenceUrl = "\xFF";

}  // namespace markproof::markdown
