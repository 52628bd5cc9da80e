// The shapes of a document: the small neighbourhoods in it that a parser or serializer has to get right.
//
// A shape is a chain of three nested nodes, the seam at which two nodes meet, a kind of node that comes back after
// another, or a character with its neighbours and the nodes around it. A case that has no new shape is unlikely to find
// a new bug.
#pragma once

#include <cstdint>
#include <vector>

#include "codec/document/node.hpp"

namespace markproof {

using Shape = std::uint32_t;

// Replaces `shapes`. They are the same on every machine, and may repeat. Two families have no shape in common.
void find_shapes(const Node& document, std::uint32_t family, std::vector<Shape>& shapes);

// How much a source with so many new shapes promises for the time that a codec spends on it. It is never 0.
constexpr std::size_t worth_of(std::string_view source, std::size_t new_shapes) {
  constexpr std::size_t kOverheadBytes = 32;  // any case costs a codec about as much as this much text
  return 1 + 1000 * (1 + new_shapes) / (source.size() + kOverheadBytes);
}

// One bit for each shape. Two shapes rarely share a bit, and then the second does not count as new.
class ShapeSet {
 public:
  static constexpr unsigned kBits = 25;

  [[nodiscard]] std::size_t count_new(const std::vector<Shape>& shapes) const;
  void add(const std::vector<Shape>& shapes);

 private:
  std::vector<bool> seen_ = std::vector<bool>(std::size_t{1} << kBits);
};

}  // namespace markproof
