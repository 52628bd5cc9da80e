// The part whose cases the criteria of the standard space derive from a grammar.
#pragma once

#include "jobs/parts/part_kinds.hpp"
#include "jobs/space/standard/standard.hpp"

namespace markproof {

// The cases of a part whose files are standard spaces. A process, and those forked from it, choose them only once.
Result<std::shared_ptr<const StandardCases>> standard_cases_of(const Part& part, const Job& job);

Result<std::unique_ptr<Workload>> make_standard_part(const Settings& settings, const Part& part, const Job& job);

}  // namespace markproof
