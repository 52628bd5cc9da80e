// Which features a text uses.
#pragma once

#include <string_view>

#include "codec/document/node.hpp"
#include "jobs/dialect/dialect.hpp"

namespace markproof {

// The built-in codec reads a few tags, such as `<br>` and `<em>`, as ordinary nodes, so its document does not show that
// they were HTML.
bool has_tag_for_a_node(std::string_view source);

Dialect features_of(const Node& document);
// `document` is the built-in codec's reading of `source`.
Dialect features_of(std::string_view source, const Node& document);

}  // namespace markproof
