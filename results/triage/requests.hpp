// What grouping asks of helpers.
#pragma once

#include "results/triage/helpers.hpp"

namespace markproof {

struct Request {
  std::vector<Case> cases;
  std::vector<std::string> rules;  // others may be left out
  bool in_full = false;            // otherwise a failure has only its rule, signature, fault and harm
};

struct Answer {
  bool checked = false;  // false if the helper died on the case, or the rules could not be applied
  bool refused = false;
  std::vector<Explanation> failures;
  std::vector<std::uint64_t> losses;  // for each failure, if asked in full: how many bytes differ
};

struct Answers {
  std::vector<Answer> cases;  // of all the requests, end to end
  std::vector<Call> calls;    // that the codec has
};

// Cuts the requests into shares for the helpers. A case that a helper dies on costs no other case its answer.
Result<Answers> ask_helpers(Helpers& helpers, std::span<const Request> requests);

}  // namespace markproof
