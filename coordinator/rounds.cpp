#include "coordinator/rounds.hpp"

#include <algorithm>

namespace markproof::coordinator {

// Discoveries are kept among the ledger's steps, as work that has no step.
Result<> Rounds::restore() {
  TRY(ledger_.for_each_step([&](const wire::Work& work) -> Result<> {
    std::ranges::copy(work.result.discoveries, std::back_inserter(waiting_));
    return {};
  }));
  close_those_done();
  return {};
}

Result<> Rounds::absorb(const wire::Work& work) {
  if (plan_ != nullptr && !work.result.discoveries.empty()) {
    TRY(ledger_.keep_step({.positions = work.positions, .result = {.discoveries = work.result.discoveries}}));
    std::ranges::copy(work.result.discoveries, std::back_inserter(waiting_));
  }
  close_those_done();
  return {};
}

void Rounds::close_those_done() {
  while (plan_ != nullptr && plan_->round().size() > 0 && ledger_.totals.done.covers(plan_->round())) {
    std::ranges::stable_sort(waiting_, {}, &Discovery::index);
    const auto later = std::ranges::lower_bound(waiting_, plan_->round().end, {}, &Discovery::index);
    plan_->close({waiting_.begin(), later});
    waiting_.erase(waiting_.begin(), later);
  }
}

}  // namespace markproof::coordinator
