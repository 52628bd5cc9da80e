// What a pass does not prove, in words.
#pragma once

#include <string>
#include <vector>

#include "jobs/finding.hpp"

namespace markproof {

struct NoteContext {
  bool has_findings = false;
  bool has_lead_in = false;
};

// One sentence for each count of a run's tally that weakens its verdict, for the summary.
std::vector<std::string> run_notes(const Tally& tally, NoteContext context = {});

}  // namespace markproof
