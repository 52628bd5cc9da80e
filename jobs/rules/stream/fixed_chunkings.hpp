// Streaming at a stated set of chunkings, where all of them are out of reach.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "jobs/rules/stream/streamer.hpp"

namespace markproof {

using ChunkingPlan = std::vector<Cuts> (*)(const Streamer& streamer, std::string_view text);

// The text in one piece.
std::vector<Cuts> one_chunk(const Streamer& streamer, std::string_view text);
// Every split into two chunks, and one character at a time: for a codec whose states cannot be merged.
std::vector<Cuts> splits_and_characters(const Streamer& streamer, std::string_view text);

// One result for each text. What each chunk shows is compared with a fresh parse of the prefix that it ends.
Result<std::vector<CaseResult>> walk_fixed(Streamer& streamer, std::span<const std::string_view> texts,
                                           ChunkingPlan plan);

}  // namespace markproof
