// Tries sources on the codec, in batches, each only once, and within a budget.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "results/triage/family.hpp"
#include "results/triage/requests.hpp"

namespace markproof {

// Does this source fail in this way?
struct Experiment {
  const Family* family;
  CaseKind kind;
  std::string source;
};

// A rule and a signature, as a hash.
using Symptom = std::uint64_t;
Symptom symptom_of(const Finding& finding);

struct Observation {
  bool passes = false;            // with no symptoms either, the source was refused or failed in another way
  std::vector<Symptom> symptoms;  // of the family's failures
  Harm harm = Harm::Whitespace;   // the worst of theirs
  [[nodiscard]] bool fails() const { return !symptoms.empty(); }
};

class Lab {
 public:
  // A source costs one step; a long one, a crash or a hang costs more. No price depends on a clock or on the number of
  // helpers, so one run is always grouped alike. If the codec is known to hang or crash, the lab tries few sources at a
  // time, since it learns their price only afterwards.
  Lab(Helpers& helpers, std::uint64_t steps, bool wary) : helpers_(helpers), steps_left_(steps), wary_(wary) {}

  // The run's own cases need no second try: one passes unless it has a finding.
  void note_case(CaseKind kind, std::string_view source);
  void note_finding(CaseKind kind, std::string_view source, const Finding& finding);

  // Null if it has not been tried.
  [[nodiscard]] const Observation* known(const Family& family, CaseKind kind, std::string_view source) const;
  // The same, or else what the run found, which says nothing of harm.
  [[nodiscard]] const Observation* outcome(const Family& family, CaseKind kind, std::string_view source) const;
  // Tries those that are not known, in order, for as long as the budget lasts.
  Result<> run(std::span<const Experiment> experiments);
  [[nodiscard]] bool exhausted() const { return steps_left_ == 0; }

 private:
  Result<> run_batch(const std::map<Family, Request>& batch);
  void charge(std::uint64_t steps) { steps_left_ -= std::min(steps, steps_left_); }

  Helpers& helpers_;
  std::uint64_t steps_left_;
  bool wary_;
  std::unordered_set<std::uint64_t> cases_;
  std::unordered_map<std::uint64_t, Observation> findings_;  // their harm is not known
  std::unordered_map<std::uint64_t, Observation> observations_;
};

}  // namespace markproof
