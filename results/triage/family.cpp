#include "results/triage/family.hpp"

#include <algorithm>

#include "jobs/rules/registry.hpp"

namespace markproof {

Area area_of(std::string_view rule) {
  const Rule* known = rule_named(rule);
  if (known == nullptr) return Area::Other;
  if (known->cases.has_any({CaseKind::Page, CaseKind::PageMarkdown})) return Area::Storage;
  const auto saves = [](Calls calls) { return calls.has_any({Call::Serialize, Call::Format}); };
  if (std::ranges::any_of(known->needs, saves)) return Area::Saving;
  return known->cases.has(CaseKind::Stream) ? Area::Streaming : Area::Other;
}

Family::Family(const Finding& finding)
    : rule(!finding.fault && area_of(finding.rule) == Area::Saving ? "" : finding.rule),
      signature(finding.fault ? finding.signature : "") {}

std::vector<std::string> Family::rules() const {
  if (!rule.empty()) return {rule};
  std::vector<std::string> names;
  for (const Rule* known : all_rules()) {
    if (area_of(known->name) == Area::Saving) names.emplace_back(known->name);
  }
  return names;
}

}  // namespace markproof
