#include "codec/confluence/model/events.hpp"

#include <array>

namespace markproof::confluence {

std::string_view name_of(EventKind kind) {
  constexpr std::array<std::string_view, 14> kNames{
      "raw-block", "raw-inline",      "front-matter",  "definition", "footnote",   "math",        "html",
      "rewritten", "comment-removed", "comment-moved", "unresolved", "attachment", "link-broken", "emoji"};
  return kNames.at(static_cast<std::size_t>(kind));
}

}  // namespace markproof::confluence
