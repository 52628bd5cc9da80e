// Writes blocks in their canonical spelling.
#pragma once

#include <span>
#include <string>

#include "codec/document/node.hpp"
#include "codec/markdown/layout.hpp"
#include "codec/markdown/write_inlines.hpp"

namespace markproof::markdown {

// Consecutive top-level blocks, each line ending with LF. `position` says whether they start or end the document.
std::string write_blocks(std::span<const Node> blocks, Position position, DefinedLabels& labels);

}  // namespace markproof::markdown
