// Streaming the cases of a trial at their chunkings. The stream rules share this one walk, and each judges its steps.
#pragma once

#include "jobs/rules/stream/streamer.hpp"

namespace markproof {

// The check of every rule that has StreamChecks. Only its first call in a trial walks.
Result<> walk_streams(Trial& trial);

// In a trial's shared work, this offers to spread the chunkings of its one file over tasks.
struct LongFile {
  bool left_to_tasks = false;  // set if the walk took the offer
};

// One of those tasks. It gives the earliest checkpoint of each state that it reached.
Result<std::vector<Checkpoint>> walk_task(Trial& trial, const Exploration& task);

}  // namespace markproof
