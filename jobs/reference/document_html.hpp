// What one of markproof's documents means, as HTML in the form that the reference readings give. No Markdown is written
// on the way, so it can judge any serializer, the built-in one too.
#pragma once

#include <string>
#include <string_view>

#include "codec/document/node.hpp"

namespace markproof::reference {

// An element of this name stands for a node that Markdown cannot spell, such as a reference with no definition.
inline constexpr std::string_view kNoSpellingTag = "md-no-spelling";

std::string html_of_document(const Node& document);

}  // namespace markproof::reference
