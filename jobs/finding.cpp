#include "jobs/finding.hpp"

namespace markproof {

void add_to(Tally& total, const Tally& part) {
  for (const auto& [name, count] : part) total[name] += count;
}

}  // namespace markproof
