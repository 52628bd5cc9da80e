// Where in the codec's source a fault is likeliest to be.
#pragma once

#include "jobs/job.hpp"
#include "results/triage/evidence.hpp"

namespace markproof {

// Fills in the examples' places, if the codec can tell which of its code runs. It opens the codec anew, in a child.
void find_places(Evidence& evidence, const Job& job, Workload& workload);

}  // namespace markproof
