#include "coordinator/ledger.hpp"

namespace markproof::coordinator {

void count_class(CountsByClass& counts, const std::string& rule, const std::string& name, std::uint64_t findings) {
  if (const auto known = counts.find({rule, name}); known != counts.end()) {
    known->second += findings;
  } else {
    counts[{rule, counts.size() < kMaxClasses ? name : kOtherClass}] += findings;
  }
}

std::uint64_t Totals::finding_count() const {
  std::uint64_t sum = 0;
  for (const auto& [key, count] : findings) sum += count;
  return sum;
}

Result<> Ledger::record(Range positions, const RangeResult& result) {
  TRY(append(result.findings));
  totals.done.add(positions);
  add_to(totals.tally, result.tally);
  for (const Finding& finding : result.findings) count_class(totals.findings, finding.rule, finding.signature, 1);
  return {};
}

}  // namespace markproof::coordinator
