#pragma once

#include <cmark-gfm.h>

namespace markproof::markdown {

// The blocks that a parser has read so far, before cmark_parser_finish parses their inlines.
cmark_node* unfinished_tree(cmark_parser* parser);

}  // namespace markproof::markdown
