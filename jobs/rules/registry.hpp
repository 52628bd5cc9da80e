// Every rule, and which of them a job and a codec let run.
#pragma once

#include "jobs/job.hpp"
#include "jobs/rules/engine/rule.hpp"

namespace markproof {

// In the order in which they run.
const Rules& all_rules();
// Null if there is none, as for a stored finding of a later markproof.
const Rule* rule_named(std::string_view name);

// Whether the job's --part leaves this kind of case in.
bool is_selected(CaseKind kind, const Job& job);

Rules rules_for(CaseKind kind, const Job& job, const Capabilities& codec);
// The same by name, with a reason for each of the kind's other rules.
RulePlan plan_for(CaseKind kind, const Job& job, const Capabilities& codec);
// A rule that runs in either plan counts as run.
void add_to_plan(RulePlan& plan, const RulePlan& more);

inline constexpr std::string_view kSwitchedOff = "it is off in this job";

}  // namespace markproof
