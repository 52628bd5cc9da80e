#include "jobs/finding.hpp"

namespace markproof {

std::uint64_t count_in(const Tally& tally, std::string_view name) {
  const auto found = tally.find(name);
  return found == tally.end() ? 0 : found->second;
}

void add_to(Tally& total, const Tally& part) {
  for (const auto& [name, count] : part) total[name] += count;
}

}  // namespace markproof
