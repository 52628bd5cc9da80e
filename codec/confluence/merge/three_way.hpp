// Lines up two edits of one sequence, as diff3 does.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace markproof::confluence {

struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// A part of the ancestor, and what stands for it in each edit.
struct Stretch {
  enum class Winner : std::uint8_t { Ours, Theirs, Neither };
  Range ours;
  Range theirs;
  Winner winner = Winner::Ours;  // the side that has changed it; ours if none has, or both in the same way
};

using KeySpan = std::span<const std::uint64_t>;
std::vector<Stretch> line_up(KeySpan ancestor, KeySpan ours, KeySpan theirs);

}  // namespace markproof::confluence
