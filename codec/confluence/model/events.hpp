// What a conversion has to tell its user besides the result.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace markproof::confluence {

enum class EventKind : std::uint8_t {
  // Fallbacks: content that is kept, but as raw XML.
  RawBlock,
  RawInline,
  // Lowerings: Markdown that storage cannot hold as it stands.
  FrontMatter,
  Definition,
  Footnote,
  Math,
  Html,
  Rewritten,
  // What an edit did to an inline comment.
  CommentRemoved,
  CommentMoved,
};

constexpr bool is_fallback(EventKind kind) { return kind <= EventKind::RawInline; }

// "raw-block", "front-matter", "comment-removed"...
std::string_view name_of(EventKind kind);

struct Event {
  EventKind kind = EventKind::RawBlock;
  std::uint32_t line = 0;  // in the text that was being read, or 0 if it is not known
  std::string message;     // one clause, without the line
};
using Events = std::vector<Event>;

}  // namespace markproof::confluence
