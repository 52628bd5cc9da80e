// Some things that formatters rewrite matter on a page: the text of code, the first number of a list, a heading's
// wording. Where a page has such a thing, its export asks them to leave it alone, in comments that a push leaves out.
#pragma once

#include <string_view>

#include "codec/document/node.hpp"

namespace markproof::confluence {

// A paragraph of one no-break space, which would look like a blank line.
inline constexpr std::string_view kSpacer = "<p>&nbsp;</p>";

// Takes a document that has been spelled.
void add_formatter_comments(Node& document);

bool is_formatter_comment(std::string_view html);

}  // namespace markproof::confluence
