// Whether a run passes. A pass is earned: where markproof could not look, there is none.
#pragma once

#include "results/report/report.hpp"

namespace markproof {

// Fills in `passed`, the problems and the reason for having no verdict. `refusals_pinned` says whether the job's
// baseline records that the codec refuses most cases.
void judge_run(Report& report, bool refusals_pinned);

}  // namespace markproof
