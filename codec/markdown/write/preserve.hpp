// Preserving mode. Each top-level block keeps its source text, which is used while the block is unchanged. In a changed
// block the change is merged into that text. What is written is parsed again, and wherever it would not give the
// document, the canonical spelling takes over.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "codec/document/node.hpp"

namespace markproof::markdown {

// `lines` holds the line that each top-level block starts on.
void attach_origins(Node& document, std::string_view source, std::span<const std::size_t> lines);

std::string write_preserving(const Node& document);

// `base` and `spelled` are two spellings of one thing, and `edited` is `base` with changes. Returns `spelled` with
// those changes; where both differ from `base` in the same place, `edited` wins.
std::string merge_text(std::string_view base, std::string_view spelled, std::string_view edited);

}  // namespace markproof::markdown
