// Edits that make the reference parsers read a source as CommonMark 0.31.2 and the GFM specification say. The source
// must end with a newline.
#pragma once

#include "jobs/dialect/dialect.hpp"
#include "jobs/reference/source/parsers.hpp"
#include "jobs/reference/source/stand_ins.hpp"

namespace markproof::reference {

// For both parsers, in whichever release: comments, declarations, and the tags that start HTML blocks.
void correct_html(StandIns& source);

// Since 0.31, symbols such as `€` count as punctuation beside `*`, `_` and `~`. Parsers in JavaScript see half of a
// character from kFirstAstral on, and take it for a letter; so does remark's school.
inline constexpr int kFirstAstral = 0x10000;
void correct_symbols(StandIns& source, School school);

// Parts each table from the paragraph above it, and gives its second row three dashes a cell. md4c 0.4 knows no other
// tables, and cmark-gfm takes the backslashes off that paragraph's pipes. On GitHub a link's definition there is text.
void set_tables_apart(StandIns& source, Dialect dialect, School school);

// Tasks, and for remark's school tildes and autolinks. Only GitHub's school uses a parser's own tasks.
void follow_school(StandIns& source, Dialect dialect, School school);

// Escaped and long entities, footnotes, and a dialect without raw HTML.
void correct_cmark(StandIns& source, Dialect dialect);

// md4c would take a footnote for a link's definition, and show nothing of it. Release 0.5 drops a blank that ends a
// line inside a code span.
void correct_md4c(StandIns& source, Dialect dialect);
// md4c 0.4 pairs tildes whatever stands beside them. This escapes those that GFM leaves as text.
void escape_idle_tildes(StandIns& source, Dialect dialect);

}  // namespace markproof::reference
