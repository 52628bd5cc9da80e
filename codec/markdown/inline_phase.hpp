// The second phase of a parse: cmark-gfm's inline parser, extended with the dialect's syntax, on one leaf at a time.
#pragma once

#include <string_view>

#include "codec/markdown/cmark.hpp"

namespace markproof::markdown {

// Whether the text lacks the characters that any inline syntax needs, so that it need not be parsed.
bool is_plain_text(const Session& session, std::string_view text);

// A paragraph whose children are the text's inlines, or null if the text is too tangled (Session::spend).
// The text must be followed in memory by whitespace or NUL, and later by NUL: cmark-gfm's scanners look past its end.
cmark_node* parse_inlines(Session& session, std::string_view text);

}  // namespace markproof::markdown
