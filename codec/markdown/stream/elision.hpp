// Text that is left out of a stream's open tail, and what it stands for.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "codec/document/node.hpp"
#include "codec/markdown/stream/shared_map.hpp"

namespace markproof::markdown {

// Takes the place of the text. It is a word to the parser: a noncharacter, and a space.
inline constexpr std::string_view kPlaceholder = "\uFDD0 ";

// What a placeholder stands for, by where it lands in the tree; from the smallest to the largest.
enum class Stretch : std::uint8_t {
  Code,     // text of its code or math block
  Inlines,  // inlines of its paragraph or heading
  Blocks,   // the siblings before the paragraph that it starts
  Items,    // the siblings before the item that it starts
};

struct Elision {
  std::size_t begin = 0;  // in the source
  std::size_t end = 0;
  std::size_t lines = 0;  // how many line endings lie between
  Stretch stretch = Stretch::Code;
  // The nodes, in runs that results share; each run is keyed by where its text ends. Code is held as Text.
  SharedMap<std::size_t, std::shared_ptr<const std::vector<Node>>> runs;
};

// Whether the blocks hold one placeholder for each elision, each where its stretch can go.
bool placeholders_fit(const std::vector<Node>& blocks, std::span<const Elision> elisions);

// Replaces the placeholders, in order, by what the elisions stand for.
void restore(std::vector<Node>& nodes, std::span<const Elision> elisions);

// The node's first text must start with one.
void drop_first_placeholder(Node& node);

struct LeftOut {
  Stretch stretch;
  std::vector<Node> nodes;
};

// What `shorter` lacks of `whole`, if all of it belongs at the last placeholder of `shorter`.
std::optional<LeftOut> left_out(const std::vector<Node>& whole, const std::vector<Node>& shorter);

}  // namespace markproof::markdown
