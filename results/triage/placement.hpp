// Finding the cause of each finding, by experiment.
//
// The smallest findings are shrunk to examples, and an example's traits are the trigger of its fault. A finding that
// holds that trigger, and has a symptom that the fault has shown before, is tried with the trigger taken out. If it
// then passes, the fault is its cause. If it still fails, what is left takes its place, and may shrink to a new
// example.
#pragma once

#include "results/shrink/specimen.hpp"
#include "results/triage/lab.hpp"

namespace markproof {

// A case, with those of its findings that are of one family.
struct Suspect {
  const Family* family = nullptr;
  CaseKind kind = CaseKind::RoundTrip;
  std::string source;
  std::vector<Symptom> symptoms;
  bool is_file = false;
  std::vector<std::size_t> causes;  // the result: indexes of triggers; empty if it could not be placed
};

// A source that fails and cannot be made simpler.
struct Trigger {
  const Family* family = nullptr;
  shrink::Specimen specimen;
  std::size_t suspect = 0;  // the one that it was shrunk from
};

// Fills in the suspects' causes, for as long as the lab's budget lasts. The suspects must be in order of size.
Result<std::vector<Trigger>> place(std::span<Suspect> suspects, Lab& lab);

}  // namespace markproof
