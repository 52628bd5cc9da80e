// How a page is spelled in GitHub Flavored Markdown. Formatters leave HTML tags alone and renderers do not show them,
// so what Markdown lacks is a tag that says what it stands for: `<span data-confluence="status">OK</span>`.
#pragma once

#include "codec/confluence/publish/publishing.hpp"

namespace markproof::confluence {

// Turns a page that was read into a settled document of plain GFM and HTML.
Node spell(Node page, const Site& site);

// The reverse, for a document that was read from Markdown; what is not in that spelling is left for `lower`. It also
// publishes emoji and the languages of code. Anything that looks like our syntax but is damaged is an error.
Result<> unspell(Node& document, Publishing& publishing);

}  // namespace markproof::confluence
