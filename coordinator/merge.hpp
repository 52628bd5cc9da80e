// Putting the shards of a run together.
#pragma once

#include "coordinator/run_store.hpp"

namespace markproof::coordinator {

// Makes one complete run in `out`. Refuses unfinished runs, mixed jobs or builds, gaps and overlaps.
Result<std::unique_ptr<RunStore>> merge_runs(const std::vector<std::filesystem::path>& folders,
                                             const std::filesystem::path& out);

}  // namespace markproof::coordinator
