// The first phase of a parse: lines go into cmark-gfm, whose block parser is extended with tables, tasks, math blocks
// and the lines that open and close containers.
#pragma once

#include <string_view>

#include "codec/markdown/cmark.hpp"

namespace markproof::markdown {

void start_blocks(Session& session, std::size_t first_line);
// Opens a table whose header is above the text, so that the first line is a row of its body.
void resume_table(Session& session);

// The source line that one of the parser's line numbers stands for. The parser counts one ahead, because on its first
// line it skips a byte order mark, which is text at the start of a later segment.
inline std::size_t line_number(int counted) { return static_cast<std::size_t>(counted) - 1; }

// Takes one line, with its ending if it has one. Returns false if blocks now nest deeper than kMaxDepth.
bool feed_line(Session& session, std::string_view line);

// Closes the last leaf. Afterwards the tree is whole, but its inlines are still text.
void finish_blocks(Session& session);

// Whether a code or math block's fence was still open when the text ended.
inline bool ran_to_the_end(const cmark_node* code) { return code->as.code.fenced != 0 && code->user_data != nullptr; }

}  // namespace markproof::markdown
