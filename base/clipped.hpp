// Keeping a long text short in a message.
#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace markproof {

// At most `limit` bytes of the text, cut between characters, and "..." if there was more.
inline std::string clipped(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && is_continuation(text[limit])) --limit;
  return std::string(text.substr(0, limit)) + "...";
}

}  // namespace markproof
