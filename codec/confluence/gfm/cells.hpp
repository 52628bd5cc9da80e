// Pipe tables for more than one line of text in each cell. Paragraphs, headings and lists in a cell are inline HTML,
// and a cell that differs from its row or column, such as a row's header, stands in a marked tag.
#pragma once

#include "base/result.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

// Makes a `table` Element whose cells have been spelled a pipe table, unless it has a caption, merged cells or code.
void spell_as_pipe_table(Node& table);

// Makes a pipe table Elements again, if one of its cells is in that spelling.
Result<> unspell_pipe_table(Node& table);

}  // namespace markproof::confluence
