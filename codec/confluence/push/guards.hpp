// Signs that Markdown is not what its author means to push onto a page.
#pragma once

#include <string_view>

#include "base/result.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

// Fails on the markers of a git conflict, unless the base shows as many or, with no base, they stand in code.
Result<> check_for_conflict_markers(std::string_view markdown, const Node* base);

// For Markdown that has no record. Fails if it shares next to nothing with the base, or if a macro's parameter differs
// from the base's just as a formatter would leave it.
Result<> check_belongs_to(const Node& document, const Node& base);

}  // namespace markproof::confluence
