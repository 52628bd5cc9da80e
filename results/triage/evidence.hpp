// All that the codec was asked after a run's last case. The run store keeps it, so that reports need no codec.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "codec/coverage.hpp"
#include "jobs/workload.hpp"

namespace markproof {

// A failing source that could not be made simpler, and how it fails.
struct Example {
  std::string trigger;      // the source itself
  Case subject;             // the same; or the case that it came from, if no command could check the trigger alone
  Explanation explanation;  // under the rule that shows it best, with the worst harm of all
  std::vector<std::string> rules;  // all that it fails in this way
  std::string found_in;            // the identity of the run's case that it was shrunk from
  bool is_case = false;            // it is one of the run's own cases, with that identity
  std::vector<CodePlace> places;   // where in the codec to look, likeliest first
};

// A case's index and a rule.
using FindingKey = std::pair<std::uint64_t, std::string>;
inline FindingKey key_of(const Finding& finding) { return {finding.index, finding.rule}; }

struct Evidence {
  std::vector<Example> examples;
  // The examples whose faults a finding has. Only a file may have several.
  std::map<FindingKey, std::vector<std::size_t>> causes;
  // For a finding in a file, how many bytes differ. It does not depend on shrinking, and baselines compare it.
  std::map<FindingKey, std::uint64_t> losses;
  std::map<FindingKey, Explanation> details;  // for --case
  std::set<std::string> refused;              // in a rerun, the identities of the cases that the codec now refuses
  std::vector<Call> calls;                    // those that the codec has
  std::vector<std::string> notes;             // sentences on whatever kept grouping from finishing

  // Takes in that of another shard of the same run.
  void add(const Evidence& shard);
};

std::string encode_evidence(const Evidence& evidence);
Result<Evidence> decode_evidence(std::string_view encoded);

}  // namespace markproof
