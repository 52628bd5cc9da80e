// Comparing the findings of two runs.
#pragma once

#include "results/report/conclude.hpp"

namespace markproof {

// Prints a JSON summary line, then each finding that is new in `after`, fixed in it or changed, on standard output;
// and the classes that are, with a closing sentence, on standard error. Yields whether the runs have the same findings.
Result<bool> print_diff(const ExaminedRun& before, const ExaminedRun& after);

}  // namespace markproof
