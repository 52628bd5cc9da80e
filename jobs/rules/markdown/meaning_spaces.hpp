// Markdown cannot spell `**a **`. The accepted way to save such a mark is to move the space out of it.
#pragma once

#include <vector>

#include "codec/document/node.hpp"

namespace markproof {

// The document with whitespace and breaks moved out of the ends of its emphasis, strong and struck text; then, if some
// of that came to the start or end of a line, the same without it. Empty if no mark has such an end.
std::vector<Node> with_spaces_outside_marks(const Node& document);

}  // namespace markproof
