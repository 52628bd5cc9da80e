// The rule engine: runs a job's rules on cases of any kind, against one codec, and makes findings and counts of them.
#pragma once

#include "jobs/rules/engine/trial.hpp"

namespace markproof {

class Examiner {
 public:
  // Both must outlive it.
  Examiner(const Job& job, Codec& codec) : judge_(job, codec) {}

  [[nodiscard]] bool applies(CaseKind kind) { return !rules(kind).empty(); }
  // How many sources a trial is best given at once.
  [[nodiscard]] std::size_t batch_size(CaseKind kind) const;

  // A part may put what only it knows into the trial's shared work before `run`, and read what rules left there after.
  Trial prepare(CaseKind kind, std::span<const std::string_view> sources) {
    return {judge_, kind, rules(kind), sources};
  }
  // Runs the rules' checks, or only what it takes to tell how the cases fail the rules named, and counts the cases.
  Result<> run(Trial& trial, std::span<const std::string> only = {});

  // How the trial's cases, which are `subjects`, fail. Nothing is counted.
  Result<std::vector<Explained>> explain(Trial& trial, std::span<const Case> subjects,
                                         std::span<const std::string> only);
  // The same for cases of any kinds.
  Result<std::vector<Explained>> explain(std::span<const Case> subjects, std::span<const std::string> only);
  Result<std::vector<Explanation>> explain(const Case& subject);

  // One task of the LongWalk that checks a file. Unless the file gets every chunking, the first task is the only one.
  Result<Explored> explore(const InputFile& file, const Exploration& task);

  Tally take_tally() { return judge_.take_tally(); }

 private:
  const Rules& rules(CaseKind kind);

  Judge judge_;
  std::map<CaseKind, Rules> rules_;
};

// Holds the examiner of the codec that a workload was last given, so that what it has learnt serves the next range.
class ExaminerSlot {
 public:
  Examiner& get(const Job& job, Codec& codec);

 private:
  std::uint64_t instance_ = 0;
  std::unique_ptr<Examiner> examiner_;
};

// A space's source as a JSON string; a generated document as it is.
std::string identity_of(CaseKind kind, std::string_view source);

// Adds a finding for each failure of the case, unless it was refused. `source` is empty for a file.
void add_findings(const CaseResult& result, std::uint64_t index, std::string_view identity, std::string_view source,
                  std::vector<Finding>& findings);

}  // namespace markproof
