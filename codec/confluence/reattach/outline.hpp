// The blocks of a document in one array, parents first, for reattach to pair with those of another.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/align.hpp"
#include "codec/document/node.hpp"

namespace markproof::confluence {

struct Block {
  Node* node = nullptr;
  std::uint64_t digest = 0;  // of its whole value
  std::size_t depth = 0;
  std::size_t end = 0;              // the index after its last descendant
  std::size_t partner = kUnpaired;  // in the other outline
};
using Outline = std::vector<Block>;
using Indexes = std::vector<std::size_t>;

// The document's tables must be unfolded.
Outline outline_of(Node& document);
Indexes children_of(const Outline& outline, std::size_t parent);

// Equal for blocks of which one can be an edit of the other: a paragraph and a heading, two macros...
std::uint64_t role_of(const Node& block);

// Whether two blocks have enough words to tell that the one is no edit of the other.
bool are_unrelated(const Node& one, const Node& other);

// A block that could be paired, and where it stands.
struct Candidate {
  std::size_t index = 0;
  std::size_t hunk = kUnpaired;  // the same on both sides for blocks between the same unchanged neighbours
  std::size_t offset = 0;        // within that hunk
};
struct Likeness {
  std::size_t edited = 0;
  std::size_t base = 0;
  double rank = 0;
};
// The pairs that share enough words to be one block, the likest first. A block may be in several.
std::vector<Likeness> find_alike(const Outline& edited, std::span<const Candidate> fresh, const Outline& base,
                                 std::span<const Candidate> gone);

}  // namespace markproof::confluence
