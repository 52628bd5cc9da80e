// Choosing the fences of code and math.
#pragma once

#include <string>
#include <string_view>

#include "codec/document/node.hpp"

namespace markproof::markdown {

// A fence that no line of the code or math block would close; empty if the block cannot be fenced.
std::string fence_for(const Node& block);

// A code span with its backticks; empty if the text cannot be one.
std::string spell_code_span(std::string_view text);

}  // namespace markproof::markdown
