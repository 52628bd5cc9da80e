// Every chunking of a text, by way of its states: each is continued to every prefix, from one chunking that reaches it.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "jobs/rules/stream/long_walk.hpp"
#include "jobs/rules/stream/streamer.hpp"

namespace markproof {

// One result for each text. Texts that share a prefix share the work on it.
Result<std::vector<CaseResult>> walk_merged(Streamer& streamer, std::span<const std::string_view> texts);

// One task of a LongWalk: continues the task's states over its prefixes, and adds what they reach to `reached`.
Result<CaseResult> walk_stretches(Streamer& streamer, std::string_view text, const Exploration& task,
                                  StateMerge& reached);

}  // namespace markproof
