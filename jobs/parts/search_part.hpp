// The one part of a job that is searched: it stands in for the parts that the job lists. docs/search.md describes it.
#pragma once

#include "jobs/parts/part_kinds.hpp"
#include "jobs/search/search_plan.hpp"

namespace markproof {

// Whether the job's cases are Confluence pages and Markdown to publish. A search samples their grammars beyond the
// job's bound, and needs no rounds.
bool is_searched_by_sampling(const Job& job);

// The job must outlive it.
Result<std::unique_ptr<Workload>> make_search_part(const Job& job);
Result<std::unique_ptr<Workload>> make_sampling_part(const Job& job);

// The plan that the workload of this job follows, before its first round.
Result<std::unique_ptr<SearchPlan>> make_search_plan(const Job& job);

}  // namespace markproof
