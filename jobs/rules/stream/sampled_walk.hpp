// Streaming a long file at a sample of its chunkings, whose cost grows no faster than the file.
#pragma once

#include "jobs/rules/stream/streamer.hpp"

namespace markproof {

// What each chunk shows is compared with a fresh parse of the prefix that it ends. It takes one step at a time, so that
// only a few documents are held at once.
Result<CaseResult> walk_sampled(Streamer& streamer, std::string_view text);

}  // namespace markproof
