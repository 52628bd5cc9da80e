// Making a document simpler, by its nodes.
#pragma once

#include <vector>

#include "results/shrink/traits.hpp"

namespace markproof::shrink {

// Less for a document that is easier to read. Plain letters weigh least.
std::size_t weight_of(const Node& node);
std::size_t weight_of(std::string_view text);

// The text with a part cut out or made plain, in each way that is worth a try.
std::vector<std::string> simpler_texts(std::string_view text);

// Each document that one deletion, unwrapping or simpler text makes of this one, lightest first.
std::vector<Node> simpler_documents(const Node& document);

// Takes the trait out wherever it is, and keeps as much else as it can.
void take_out(Node& document, const Trait& trait);
std::string with_plain_character(std::string_view text, std::string_view character);

}  // namespace markproof::shrink
