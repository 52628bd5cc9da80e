// Runs a rule again on single cases, for a page that shows each failure in full.
#pragma once

#include "jobs/job.hpp"
#include "results/triage/forked_helpers.hpp"

namespace markproof {

class Explainer {
 public:
  // It answers for at most so many cases.
  Explainer(Workload& workload, CodecSpec codec, std::uint64_t most)
      : helper_(workload, std::move(codec), 1), left_(most) {}

  // How the subject fails the rule. Nothing if it passes, or cannot be checked.
  std::optional<Explanation> explain(const Case& subject, std::string_view rule);

 private:
  ForkedHelpers helper_;
  std::uint64_t left_;
};

}  // namespace markproof
