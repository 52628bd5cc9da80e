// The rounds of a search. No position of a round is handed out before the round before it is done.
#pragma once

#include "coordinator/ledger.hpp"
#include "jobs/rounds.hpp"

namespace markproof::coordinator {

class Rounds {
 public:
  // With no plan there is one round. With one, the run selects every index in order, so positions are indexes.
  Rounds(RoundPlan* plan, Ledger& ledger) : plan_(plan), ledger_(ledger) {}

  // Brings the plan up to what the ledger holds.
  Result<> restore();
  // Call it once the work has been recorded.
  Result<> absorb(const wire::Work& work);

  // The first position that may not be handed out yet.
  [[nodiscard]] std::uint64_t limit() const { return plan_ != nullptr ? plan_->round().end : UINT64_MAX; }
  [[nodiscard]] std::string sheet() const { return plan_ != nullptr ? plan_->sheet() : ""; }

 private:
  void close_those_done();

  RoundPlan* plan_;
  Ledger& ledger_;
  std::vector<Discovery> waiting_;  // of rounds that are not closed
};

}  // namespace markproof::coordinator
