#include "jobs/corpus/gates.hpp"

#include <algorithm>

namespace markproof::corpus {

namespace {

bool is_among(Gate gate, std::initializer_list<Gate> gates) { return std::ranges::count(gates, gate) > 0; }

bool is_switched_on(Gate gate, const Job& job) {
  const auto switched = job.rules.find(name_of(gate));
  return switched != job.rules.end() ? switched->second : !is_among(gate, {Gate::Coverage, Gate::Benchmark});
}

bool belongs_to(Gate gate, const Holdings& holdings) {
  if (holdings.is_corpus || gate == Gate::R4Publish) return true;
  return holdings.pages && gate < Gate::Fallback && !is_among(gate, {Gate::R2Preserving, Gate::R2Normalising});
}

// Empty if the gate runs.
std::string_view why_gate_is_idle(Gate gate, const Holdings& holdings, const Job& job, const Capabilities& codec) {
  using enum Gate;
  if (!is_switched_on(gate, job)) return kSwitchedOff;
  if (job.half == "stream") return "--part leaves it out";
  const bool on_markdown = is_among(gate, {R2Preserving, R2Normalising});
  if (on_markdown && !holdings.markdown && !codec.has(Call::StorageToMarkdown)) return "there is no Markdown file";
  if (!on_markdown && !holdings.pages && !is_among(gate, {R4Publish, Fallback, Coverage})) return "there is no page";
  if (gate == R2Normalising)
    return codec.has(Call::Parse) && codec.has(Call::Serialize) ? "" : "the codec has no parse and serialize";
  if (!codec.has(Call::StorageToMarkdown)) return "the codec has no storageToMarkdown and markdownToStorage";
  if (!is_builtin(codec) && is_among(gate, {R1Preserving, R1Normalising, R2Preserving, R4Normalising, Fallback})) {
    return "it needs the document model and modes of the built-in codec";
  }
  return "";
}

}  // namespace

std::vector<std::string_view> switchable_gates() { return {kGateNames.begin() + 2, kGateNames.end()}; }

bool Gates::has_any(std::initializer_list<Gate> gates) const {
  return std::ranges::any_of(gates, [this](Gate gate) { return has(gate); });
}

RulePlan plan_gates(const Holdings& holdings, const Job& job, const Capabilities& codec) {
  RulePlan plan;
  for (std::size_t at = 2; at < kGateNames.size(); ++at) {
    const auto gate = static_cast<Gate>(at);
    if (!belongs_to(gate, holdings)) continue;
    const std::string_view reason = why_gate_is_idle(gate, holdings, job, codec);
    if (reason.empty()) {
      plan.run.emplace_back(name_of(gate));
    } else {
      plan.not_run.emplace(name_of(gate), reason);
    }
  }
  if (!plan.run.empty()) plan.run.insert(plan.run.begin(), {std::string(kGateNames[0]), std::string(kGateNames[1])});
  return plan;
}

Gates gates_of(const RulePlan& plan) {
  Gates gates;
  for (std::size_t at = 0; at < kGateNames.size(); ++at) {
    if (std::ranges::count(plan.run, kGateNames[at]) > 0) gates.add(static_cast<Gate>(at));
  }
  return gates;
}

}  // namespace markproof::corpus
