// A workload whose later cases depend on what the earlier ones showed runs in rounds. Only the coordinator learns: it
// sums up what it knows on a sheet, which goes out with each lease, so a worker may come or go at any time.
#pragma once

#include <span>
#include <string>

#include "jobs/finding.hpp"

namespace markproof {

class RoundPlan {
 public:
  virtual ~RoundPlan() = default;

  // The indexes of the open round. They are empty once the last round is closed.
  [[nodiscard]] virtual Range round() const = 0;
  // With the job, it is all that a worker needs to check the open round.
  [[nodiscard]] virtual const std::string& sheet() const = 0;
  // Takes all of the round's discoveries, in order of index, and opens the next round. What follows must not depend on
  // how the round was split into leases.
  virtual void close(std::span<const Discovery> discoveries) = 0;
};

}  // namespace markproof
