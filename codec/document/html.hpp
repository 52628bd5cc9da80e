// What a document shows, as plain HTML.
#pragma once

#include <string>

#include "base/text.hpp"
#include "codec/document/node.hpp"

namespace markproof {

// As CommonMark and GFM render it; raw HTML is kept, so the result is no safer than the document. References take their
// targets from the document's definitions, and footnotes stay where they are. Front matter shows nothing.
// `label_key` is equal for labels that match; markdown::link_key is Markdown's own.
std::string write_html(const Node& document, std::string (*label_key)(std::string_view) = ascii_lower);

}  // namespace markproof
