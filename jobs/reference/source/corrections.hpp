// Edits that make the reference parsers read a source as CommonMark 0.31.2 and the GFM specification say. The source
// must end with a newline.
#pragma once

#include "jobs/dialect/dialect.hpp"
#include "jobs/reference/source/stand_ins.hpp"

namespace markproof::reference {

// For both parsers, in whichever release: comments, declarations, and the tags that start HTML blocks.
void correct_html(StandIns& source);

// Since 0.31, symbols such as `€` count as punctuation beside `*`, `_` and `~`. Only characters below `limit` are put
// right.
void correct_symbols(StandIns& source, char32_t limit);

// Parts each table from the paragraph above it, and gives its second row three dashes a cell. md4c 0.4 knows no other
// tables, and cmark-gfm takes the backslashes off that paragraph's pipes. On GitHub a link's definition there is text,
// and `as_on_github` keeps it so.
void set_tables_apart(StandIns& source, Dialect dialect, bool as_on_github);

// For cmark-gfm: escaped and long entities, footnotes, tasks, and a dialect without raw HTML.
void correct_cmark(StandIns& source, Dialect dialect);

// For md4c, whose own tasks are left off, and which would take a footnote for a link's definition, and show nothing of
// it.
void correct_md4c(StandIns& source, Dialect dialect);

}  // namespace markproof::reference
