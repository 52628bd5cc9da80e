// What a formatter or a slip of the hand leaves of our syntax reads as text or as plain HTML, and a push would then
// replace a macro by that. These checks find it.
#pragma once

#include "codec/confluence/publish/publishing.hpp"

namespace markproof::confluence {

// Takes the document as it was read from `source`. Fails with the line of the first damaged or unclosed part.
Result<> check_for_damage(const Node& document, std::string_view source);

// The line of the first marker that git has left of a conflict, or 0. Those that `shown` has as text do not count.
std::uint32_t find_conflict_marker(std::string_view source, std::string_view shown);

}  // namespace markproof::confluence
