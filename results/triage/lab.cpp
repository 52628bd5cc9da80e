#include "results/triage/lab.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace markproof {

namespace {

constexpr std::size_t kBytesPerStep = 2048;
constexpr std::uint64_t kCrashSteps = 100;
constexpr std::uint64_t kTimeoutSteps = 5000;
constexpr std::size_t kBatch = 512;
constexpr std::size_t kWaryBatch = 8;

std::uint64_t case_key(CaseKind kind, std::string_view source) {
  return hash_text(source, static_cast<std::uint64_t>(kind));
}

std::uint64_t experiment_key(const Family& family, CaseKind kind, std::string_view source) {
  return hash_text(family.signature, hash_text(family.rule, case_key(kind, source)));
}

std::uint64_t extra_price(const Answer& answer) {
  std::uint64_t steps = answer.checked ? 0 : kCrashSteps;
  for (const Explanation& failure : answer.failures) {
    if (failure.finding.fault == Fault::Type::TimedOut) steps += kTimeoutSteps;
    if (failure.finding.fault == Fault::Type::Crashed) steps += kCrashSteps;
  }
  return steps;
}

Observation observe(const Family& family, const Answer& answer) {
  Observation seen{.passes = answer.checked && !answer.refused};
  for (const Explanation& failure : answer.failures) {
    const bool ours = family.has(failure.finding);
    // A call that fails may hide what was to be seen.
    if (ours || failure.finding.fault) seen.passes = false;
    if (!ours) continue;
    seen.symptoms.push_back(symptom_of(failure.finding));
    seen.harm = std::min(seen.harm, failure.harm);
  }
  return seen;
}

}  // namespace

Symptom symptom_of(const Finding& finding) { return hash_text(finding.signature, hash_text(finding.rule)); }

void Lab::note_case(CaseKind kind, std::string_view source) { cases_.insert(case_key(kind, source)); }

void Lab::note_finding(CaseKind kind, std::string_view source, const Finding& finding) {
  if (finding.fault) cases_.erase(case_key(kind, source));
  findings_[experiment_key(Family(finding), kind, source)].symptoms.push_back(symptom_of(finding));
}

const Observation* Lab::known(const Family& family, CaseKind kind, std::string_view source) const {
  static const Observation passing{.passes = true};
  const std::uint64_t key = experiment_key(family, kind, source);
  if (const auto tried = observations_.find(key); tried != observations_.end()) return &tried->second;
  return cases_.contains(case_key(kind, source)) && !findings_.contains(key) ? &passing : nullptr;
}

const Observation* Lab::outcome(const Family& family, CaseKind kind, std::string_view source) const {
  const auto found = findings_.find(experiment_key(family, kind, source));
  return found == findings_.end() ? known(family, kind, source) : &found->second;
}

Result<> Lab::run(std::span<const Experiment> experiments) {
  std::map<Family, Request> batch;
  std::size_t size = 0;
  for (const auto& [family, kind, source] : experiments) {
    if (exhausted()) break;
    if (known(*family, kind, source) != nullptr) continue;
    observations_[experiment_key(*family, kind, source)];
    charge(1 + source.size() / kBytesPerStep);
    batch[*family].cases.push_back({.kind = kind, .source = source});
    if (++size % (wary_ ? kWaryBatch : kBatch) == 0) TRY(run_batch(std::exchange(batch, {})));
  }
  return run_batch(batch);
}

Result<> Lab::run_batch(const std::map<Family, Request>& batch) {
  std::vector<Request> requests;
  for (const auto& [family, request] : batch) {
    requests.push_back({request.cases, family.rules()});
    std::ranges::stable_sort(requests.back().cases, {}, &Case::kind);
  }
  const Answers answers = TRY(ask_helpers(helpers_, requests));
  auto answer = answers.cases.begin();
  for (auto request = requests.begin(); const auto& [family, unsorted] : batch) {
    for (const Case& subject : (request++)->cases) {
      charge(extra_price(*answer));
      observations_[experiment_key(family, subject.kind, subject.source)] = observe(family, *answer++);
    }
  }
  return {};
}

}  // namespace markproof
