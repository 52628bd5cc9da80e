// Most styles stay in origins, unseen. Those that change what a page says are shown in the document: text that is
// struck through or hidden, and the alignment of a cell's paragraphs.
#pragma once

#include <string_view>

#include "codec/document/node.hpp"

namespace markproof::confluence {

// False if the XML surely has no such style.
bool may_have_telling_style(std::string_view xml);

// These two are each other's inverse, and take a document with unfolded tables. Showing puts a mark around the text
// of a block that has such a style, and gives a cell the `align` of its paragraphs. Hiding takes those off again, and
// changes the origins where an edit has changed what was shown.
void show_styles(Node& document);
void hide_styles(Node& document);
// False if neither would change anything.
bool involves_styles(const Node& document);

// Takes the style and the class out of the block's origin.
void drop_styling(Node& block);

}  // namespace markproof::confluence
