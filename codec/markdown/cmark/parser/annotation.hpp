// What the dialect adds to a node of cmark-gfm, which keeps it as the node's user data.
#pragma once

#include <optional>

#include "codec/markdown/cmark/internals.hpp"
#include "codec/markdown/cmark/parser/tree.hpp"

namespace markproof::markdown {

struct Annotation {
  std::optional<Kind> kind;  // where the node's type only stands in for it
  Role role = Role::None;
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

// A link whose url is this byte, which no parsed url can hold, is a reference; its title is the label.
inline constexpr std::string_view kReferenceUrl = "\xFF";

}  // namespace markproof::markdown
