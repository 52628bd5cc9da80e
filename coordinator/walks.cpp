#include "coordinator/walks.hpp"

#include "base/wording.hpp"

namespace markproof::coordinator {

Walks::Walks(const Workload& workload, const Selection& selection, Ledger& ledger) : ledger_(ledger) {
  const std::vector<std::uint64_t> cases = workload.long_cases();
  std::uint64_t start = 0;
  selection.for_each({0, cases.empty() ? 0 : selection.size()}, [&](Range indexes) {
    for (auto it = std::ranges::lower_bound(cases, indexes.begin); it != cases.end() && *it < indexes.end; ++it) {
      const std::uint64_t position = start + (*it - indexes.begin);
      if (!ledger.totals.done.covers({position, position + 1}))
        walks_.emplace(position, Walk{workload.plan_tasks(*it)});
    }
    start += indexes.size();
  });
}

Result<> Walks::restore() {
  return ledger_.for_each_step([&](const wire::Work& work) -> Result<> {
    if (!work.result.discoveries.empty()) return {};
    if (!work.step || !wanted(work.positions.begin, *work.step)) return fail("the run store's steps are damaged");
    return merge_in(work);
  });
}

std::vector<std::uint64_t> Walks::positions() const {
  std::vector<std::uint64_t> all;
  all.reserve(walks_.size());
  for (const auto& [position, walk] : walks_) all.push_back(position);
  return all;
}

std::optional<Shard> Walks::take() {
  while (!returned_.empty()) {
    const Shard shard = returned_.front();
    returned_.pop_front();
    if (wanted(shard.positions.begin, *shard.step)) return shard;
  }
  for (auto& [position, walk] : walks_) {
    while (walk.next < walk.plan->tasks()) {
      const wire::Step step{walk.plan->wave(), walk.next++};
      if (wanted(position, step)) return Shard{.positions = {position, position + 1}, .step = step};
    }
  }
  return std::nullopt;
}

bool Walks::wanted(std::uint64_t position, wire::Step step) const {
  const auto found = walks_.find(position);
  if (found == walks_.end()) return false;
  const Walk& walk = found->second;
  return step.wave == walk.plan->wave() && step.number < walk.plan->tasks() && !walk.absorbed.contains(step.number);
}

Exploration Walks::task(const Shard& shard) const {
  return walks_.at(shard.positions.begin).plan->task(shard.step->number);
}

Result<> Walks::absorb(const wire::Work& work) {
  TRY(merge_in(work));
  const std::uint64_t position = work.positions.begin;
  if (!walks_.at(position).plan->done()) return ledger_.keep_step(work);
  TRY(ledger_.drop_steps(position));
  return ledger_.record({position, position + 1}, walks_.extract(position).mapped().plan->result());
}

Result<> Walks::merge_in(const wire::Work& work) {
  Walk& walk = walks_.at(work.positions.begin);
  TRY(walk.plan->absorb(work.step->wave, work.step->number, work.explored));
  walk.absorbed.insert(work.step->number);
  if (walk.plan->wave() != work.step->wave) {
    walk.next = 0;
    walk.absorbed.clear();
  }
  return {};
}

std::uint64_t Walks::checkpoints_merged() const {
  std::uint64_t merged = 0;
  for (const auto& [position, walk] : walks_) merged += count_in(walk.plan->result().tally, "states_merged");
  return merged;
}

}  // namespace markproof::coordinator
