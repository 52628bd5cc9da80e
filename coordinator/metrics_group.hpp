// Which runs stand for the same check. In a Pushgateway each group holds its last run, and no other replaces it.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/run_store.hpp"
#include "jobs/job.hpp"

namespace markproof::coordinator {

enum class RunKind : std::uint8_t { Full, Narrowed, Rerun, Shard, Search, Unfinished };

// A run that is going on has the kind that it will have if it finishes.
RunKind kind_of(const RunStore& store, const Job& job, bool running = false);

inline bool is_complete_pass(const RunStore& store, const Job& job) {
  return kind_of(store, job) == RunKind::Full && store.facts().complete;
}

// The labels release (if MARKPROOF_RELEASE is set), suite, codec, bound and kind. No value is empty, holds a command
// or text from a user's file, or needs quoting in a URL.
std::vector<std::pair<std::string, std::string>> group_labels(const RunStore& store, const Job& job, bool running);

// Six hex digits that stand for a text which no label may hold.
std::string label_digest(std::string_view text);

}  // namespace markproof::coordinator
