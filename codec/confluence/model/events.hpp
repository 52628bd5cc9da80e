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
  // Publishing: what became of a link, an image or an emoji.
  Unresolved,
  Attachment,
  LinkBroken,
  Emoji,
};

constexpr bool is_fallback(EventKind kind) { return kind <= EventKind::RawInline; }

// Whether the page shows all that the Markdown does, so that nobody need look at each such event.
constexpr bool is_harmless(EventKind kind) {
  return is_fallback(kind) || kind == EventKind::Definition || kind == EventKind::Footnote || kind == EventKind::Math ||
         kind == EventKind::Html || kind == EventKind::Emoji;
}

// "raw-block", "front-matter", "comment-removed"...
std::string_view name_of(EventKind kind);

struct Event {
  EventKind kind = EventKind::RawBlock;
  std::uint32_t line = 0;  // in the text that was being read, or 0 if it is not known
  std::string message;     // one clause, without the line
};
using Events = std::vector<Event>;

// What a push does to the blocks of its base.
struct Changes {
  std::size_t changed = 0;
  std::size_t added = 0;
  std::size_t moved = 0;
  std::vector<std::string> removed;  // blocks, and macros, images and links within text: 'the paragraph "Never open"'
};

// Two edits of one block that cannot both be made. Each version is Markdown, and empty if the block was deleted.
struct Conflict {
  std::string ours;
  std::string theirs;
};

}  // namespace markproof::confluence
