// `check --estimate`: how large a job is and how long it would take.
#pragma once

#include "jobs/job.hpp"

namespace markproof::cli {

// Times a sample of each section. Prints one JSON line on standard output and a sentence on standard error.
Result<> print_estimate(const Job& job, const Workload& workload, std::size_t jobs);

}  // namespace markproof::cli
