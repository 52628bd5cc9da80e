// The real coordinator logic and the real worker sessions, on a simulated clock and a bad network.
#pragma once

#include <string>

#include "jobs/finding.hpp"

namespace markproof::testing {

struct Simulated {
  std::string failure;  // empty if the run gave exactly what an undisturbed one does
  Tally happened;       // the faults that were injected, and the coordinator's own events
};

// The seed alone decides all that happens.
Simulated simulate(std::uint64_t seed);

}  // namespace markproof::testing
