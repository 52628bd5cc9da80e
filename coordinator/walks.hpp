// The long documents of a run, whose states are spread over the workers a step at a time.
#pragma once

#include <deque>
#include <set>

#include "coordinator/backlog.hpp"
#include "coordinator/ledger.hpp"
#include "coordinator/selection.hpp"

namespace markproof::coordinator {

class Walks {
 public:
  Walks(const Workload& workload, const Selection& selection, Ledger& ledger);

  // Takes up the steps that the ledger holds from before a restart.
  Result<> restore();
  // The positions that are walked rather than leased whole, in order.
  [[nodiscard]] std::vector<std::uint64_t> positions() const;

  // A step that nobody holds. A document is begun only when those before it have none to give.
  std::optional<Shard> take();
  void put_back(const Shard& shard) { returned_.push_front(shard); }
  // Whether the step is of its document's current wave, and has no result yet.
  [[nodiscard]] bool wanted(std::uint64_t position, wire::Step step) const;
  [[nodiscard]] Exploration task(const Shard& shard) const;
  // Merges the checkpoints of a wanted step. The last step of a document records the document.
  Result<> absorb(const wire::Work& work);

  // In the documents that are not recorded yet.
  [[nodiscard]] std::uint64_t checkpoints_merged() const;

 private:
  struct Walk {
    std::unique_ptr<TaskPlan> plan;
    std::uint64_t next = 0;  // the steps of this wave before it have been handed out
    std::set<std::uint64_t> absorbed;
  };
  Result<> merge_in(const wire::Work& work);

  Ledger& ledger_;
  std::map<std::uint64_t, Walk> walks_;  // by position
  std::deque<Shard> returned_;
};

}  // namespace markproof::coordinator
