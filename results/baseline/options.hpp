// The baseline flags.
#pragma once

#include <optional>
#include <string>

#include "base/result.hpp"

namespace markproof {

struct BaselineOptions {
  std::optional<std::string> file;        // --baseline, or else the job's own
  bool init = false;                      // --init
  bool lower = false;                     // --lower
  bool accept_changed = false;            // --accept-changed
  std::optional<std::string> repin;       // --repin=REASON
  std::optional<std::string> accept_new;  // --accept-new=REASON
  std::optional<std::string> base;        // --base=GIT_REF
  // What makes this run skip the baseline, such as "--part" or "--inline changes the job's bound"; empty if nothing.
  std::string skipped_by;
};

// Finds contradictory flags and an unreadable baseline or ref. Call it before a run, so that they cost no time.
Result<> check_baseline_options(const BaselineOptions& options);

}  // namespace markproof
