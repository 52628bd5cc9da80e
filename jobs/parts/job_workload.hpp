// A job's parts, end to end in one range of indexes.
#pragma once

#include "jobs/job.hpp"
#include "jobs/workload.hpp"

namespace markproof {

// Opens no file. Refuses a bound whose size overflows.
Result<std::unique_ptr<Workload>> make_workload(const Job& job);

}  // namespace markproof
