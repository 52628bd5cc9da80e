// What a baseline pins of a job, so that a gate cannot be passed by making the job easier.
#pragma once

#include <map>

#include "jobs/job.hpp"

namespace markproof {

// The bounds that some part of the job reads. The others are defaults, which a release may change.
std::map<std::string, std::uint64_t> pinned_bound(const Job& job);

// All else that decides which cases there are and what counts as a failure, each as a short text. A space counts by
// what it says, not by its comments or layout. The contents of the user's own pages and files are left out.
std::map<std::string, std::string> pinned_settings(const Job& job);

}  // namespace markproof
