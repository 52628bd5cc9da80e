// Comparing the findings of two runs.
#pragma once

#include "base/result.hpp"
#include "results/run/finished_run.hpp"

namespace markproof {

// Prints a JSON summary line, then each finding that is new in `after`, fixed in it or changed, on standard output,
// and a closing sentence on standard error. Yields whether the two runs have the same findings.
Result<bool> print_diff(const FinishedRun& before, const FinishedRun& after);

}  // namespace markproof
