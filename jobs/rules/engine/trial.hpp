// A batch of cases of one kind, on its way through the rules. It is all that a rule's check is given.
#pragma once

#include "jobs/rules/engine/judge.hpp"

namespace markproof {

class Trial {
 public:
  // All that it is given must outlive it.
  Trial(Judge& given_judge, CaseKind given_kind, const Rules& given_rules, std::span<const std::string_view> texts)
      : judge(given_judge), kind(given_kind), rules(given_rules), sources(texts), results(texts.size()) {}

  [[nodiscard]] bool runs(const Rule& rule) const { return std::ranges::count(rules, &rule) > 0; }

  // A step that several rules share, such as parsing every source. `Step::make(Trial&)` runs the first time only.
  template <typename Step>
  Result<Step*> step() {
    return steps_.get<Step>(*this);
  }
  // Frees what the steps so far hold, which for a file is several copies of its document. The rules that stream do so:
  // they come after all that use those steps.
  void forget_steps() { steps_ = {}; }

  // Records the failure of the case at that position, if its rule runs.
  void report(std::size_t at, Failure failure) {
    if (runs(*failure.rule)) results[at].add(std::move(failure));
  }

  // Takes the outcome of a call that was given the source itself, and says whether there is a value to judge. A refusal
  // is no failure: it makes the source no case or, if another call has accepted it, counts under "refused_by.CALL".
  template <typename T>
  bool admit(std::size_t at, std::string_view call, const Outcome<T>& outcome) {
    CaseResult& result = results[at];
    if (result.refused) return false;
    if (!outcome && is_refusal(outcome.error())) {
      result.refused = !result.accepted;
      if (result.accepted) judge.count(std::string("refused_by.").append(call));
      return false;
    }
    result.accepted = true;
    if (!outcome) report(at, faulted(kMarkdownThrows, call, outcome.error()));
    return outcome.has_value();
  }

  Judge& judge;
  const CaseKind kind;
  const Rules& rules;  // those that the job and the codec let run on this kind
  const std::span<const std::string_view> sources;
  std::vector<CaseResult> results;  // one for each source
  SharedWork shared;                // between the rules and the part that prepared the trial

 private:
  SharedWork steps_;
};

}  // namespace markproof
