#pragma once

#include <string_view>

#include "codec/document/node.hpp"

namespace markproof::markdown {

// Whether read(source) gives the document. It compares a batch of blocks at a time, and so builds no second tree.
bool reads_as(std::string_view source, const Node& document);

}  // namespace markproof::markdown
