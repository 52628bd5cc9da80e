// Front matter: YAML between `---` lines, or TOML between `+++` lines, at the very start of a document.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "codec/document/node.hpp"

namespace markproof::markdown {

struct FrontMatter {
  std::optional<Node> node;
  std::size_t end = 0;    // where the rest of the document starts
  std::size_t lines = 0;  // with the fences
  bool decided = true;    // false if more input could change the answer
};

inline bool may_have_front_matter(std::string_view source) {
  return source.starts_with("---") || source.starts_with("+++");
}

// YAML must be empty or start with a key, comments aside; so a document may open with a rule and a heading.
FrontMatter read_front_matter(std::string_view source);

// With its fences and no final newline, if it would read back.
std::optional<std::string> spell_front_matter(const Node& node);

}  // namespace markproof::markdown
