// What a text means, according to cmark-gfm: the judge of markdown-meaning.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace markproof::reference {

// HTML in a normal form, which two spellings of one document share:
// - whitespace outside code is collapsed and trimmed as a browser does it, and carries no marks;
// - marks are a count on each character, so their order and their seams do not matter;
// - <em>, <strong>, <del>, <code>, <i>, <b>, <s> and <br> are the same as their Markdown spellings;
// - an image's description is plain text.
// Nothing, if cmark-gfm cannot safely read the text or it nests too deep.
std::optional<std::string> render_meaning(std::string_view source);

// Whether renderings use this tag for something that Markdown spells. Other tags are the user's own text.
bool is_rendered_tag(std::string_view name);

}  // namespace markproof::reference
