// The parts of the storage writer, for `lower`, which writes fragments.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codec/confluence/write/tags.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

// Blocks as preserving mode writes them, but new tasks get no ids.
std::string write_fragment(std::span<const Node> blocks);

// In the canonical spelling, with nothing hidden.
void write_inlines(std::string& out, std::span<const Node> inlines);
// One inline that is not text, with what its prior element hid.
void write_inline(std::string& out, const Node& node, Prior prior);

// The inlines, with what `source`, the text that their block had, hid: ids and the anchors of comments. With
// `exact`, each word, space and tag that is still there keeps its bytes.
std::string respell(const std::vector<Node>& inlines, std::string_view source, bool whole_line, bool exact);

}  // namespace markproof::confluence
