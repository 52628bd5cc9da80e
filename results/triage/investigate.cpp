#include "results/triage/investigate.hpp"

#include <algorithm>

#include "results/triage/placement.hpp"

namespace markproof {

namespace {

constexpr std::uint64_t kLeastSteps = 10'000;
constexpr std::uint64_t kMostSteps = 200'000;
// A step puts a page to a rule with all its edits, so it costs as much as hundreds of parses.
constexpr std::uint64_t kStorageSteps = 1500;
constexpr std::uint64_t kStepsWhenStopped = 300;  // three crashes, so that the verdict comes soon
constexpr std::size_t kMostFindings = 100'000;
constexpr std::size_t kMostSymptoms = 2000;
constexpr std::uint64_t kMostCasesNoted = 200'000;
constexpr std::size_t kMostDetails = 10'000;
constexpr std::size_t kAskedAtOnce = 256;

bool hung(const Finding& finding) { return finding.fault == Fault::Type::TimedOut; }

// The smallest findings of each symptom.
class Sample {
 public:
  void offer(const Finding& finding) {
    const Symptom symptom = symptom_of(finding);
    auto& kept = kept_[kept_.size() < kMostSymptoms || kept_.contains(symptom) ? symptom : 0];
    const Key key{finding.source.size(), finding.index, finding.rule};
    if (kept.size() == each_ && kept.rbegin()->first < key) return;
    kept.emplace(
        key,
        Finding{.index = finding.index, .rule = finding.rule, .signature = finding.signature, .fault = finding.fault});
    ++count_;
    trim(kept);
    if (count_ <= kMostFindings) return;
    each_ -= each_ / 4;
    for (auto& [other, findings] : kept_) trim(findings);
  }

  // By index and rule.
  std::vector<Finding> take() && {
    std::vector<Finding> all;
    for (auto& [symptom, findings] : kept_) {
      for (auto& [key, finding] : findings) all.push_back(std::move(finding));
    }
    std::ranges::sort(all, {}, [](const Finding& one) { return std::tie(one.index, one.rule); });
    return all;
  }

 private:
  using Key = std::tuple<std::size_t, std::uint64_t, std::string>;

  void trim(std::map<Key, Finding>& findings) {
    for (; findings.size() > each_; --count_) findings.erase(std::prev(findings.end()));
  }

  std::map<Symptom, std::map<Key, Finding>> kept_;
  std::size_t each_ = kMostFindings;
  std::size_t count_ = 0;
};

class Investigation {
 public:
  Investigation(const FinishedRun& run, const Job& job, Workload& workload, Helpers& helpers)
      : run_(run), job_(job), workload_(workload), helpers_(helpers) {}

  Result<Evidence> run(const Inquiry& inquiry) {
    TRY(survey());
    TRY(name_refusals(inquiry.rerun));
    TRY(look_closely());
    const std::uint64_t steps = inquiry.shrink_steps.value_or(default_steps());
    if (steps > 0 && !findings_.empty()) TRY(find_causes(steps));
    return std::move(evidence_);
  }

 private:
  // A suspect, and where it came from.
  struct Lead {
    Suspect suspect;
    std::string identity;
    std::vector<FindingKey> findings;
  };

  [[nodiscard]] std::optional<Case> case_at(std::uint64_t index) const {
    return index < workload_.size() ? workload_.case_at(index).value_or(std::nullopt) : std::nullopt;
  }

  Result<> survey() {
    Sample sample;
    TRY(run_.for_each_finding([&](const Finding& finding) -> Result<> {
      hangs_ = hangs_ || hung(finding);
      crashes_ = crashes_ || finding.fault == Fault::Type::Crashed;
      ++finding_count_;
      if (hung(finding)) return {};
      sample.offer(finding);
      const bool is_measured = finding.source.empty() && !finding.fault && !job_.baseline.empty();
      if (is_measured || (!job_.case_filter.empty() && close_ups_.size() < kMostDetails))
        close_ups_.push_back(key_of(finding));
      return {};
    }));
    findings_ = std::move(sample).take();
    return {};
  }

  [[nodiscard]] std::uint64_t default_steps() const {
    const RunFacts& facts = run_.facts();
    // Someone who has waited for hangs does not want to wait for more.
    if (!facts.finished) return hangs_ ? 0 : kStepsWhenStopped;
    if (std::ranges::any_of(findings_, [](const Finding& one) { return area_of(one.rule) == Area::Storage; }))
      return kStorageSteps;
    return std::clamp(count_in(facts.tally, "cases") / 4, kLeastSteps, kMostSteps);
  }

  Result<> name_refusals(std::span<const Range> rerun) {
    if (count_in(run_.facts().tally, "refused") == 0) return {};
    std::set<std::uint64_t> failing;
    TRY(run_.for_each_finding([&](const Finding& finding) { return failing.insert(finding.index), Result<>(); }));
    Request request;
    for (const Range range : rerun) {
      for (std::uint64_t index = range.begin; index < range.end && request.cases.size() < kMostFindings; ++index) {
        if (auto subject = failing.contains(index) ? std::nullopt : case_at(index))
          request.cases.push_back(*std::move(subject));
      }
    }
    const Answers answers = TRY(ask_helpers(helpers_, {&request, 1}));
    for (std::size_t at = 0; at < request.cases.size(); ++at) {
      if (answers.cases[at].refused) evidence_.refused.insert(request.cases[at].identity);
    }
    return {};
  }

  Result<> look_closely() {
    for (std::size_t next = 0; next < close_ups_.size();) {
      std::vector<Request> requests;
      std::vector<const FindingKey*> keys;
      for (; next < close_ups_.size() && keys.size() < kAskedAtOnce; ++next) {
        auto subject = case_at(close_ups_[next].first);
        if (!subject) continue;
        requests.push_back({{*std::move(subject)}, {close_ups_[next].second}, true});
        keys.push_back(&close_ups_[next]);
      }
      Answers answers = TRY(ask_helpers(helpers_, requests));
      for (std::size_t at = 0; at < keys.size(); ++at) keep_close_up(*keys[at], answers.cases[at]);
    }
    return {};
  }

  void keep_close_up(const FindingKey& key, Answer& answer) {
    for (std::size_t at = 0; at < std::min(answer.failures.size(), answer.losses.size()); ++at) {
      if (answer.failures[at].finding.rule != key.second) continue;
      evidence_.losses[key] = answer.losses[at];
      if (!job_.case_filter.empty()) evidence_.details[key] = std::move(answer.failures[at]);
    }
  }

  std::vector<Lead> gather_leads(Lab& lab) {
    const RunFacts& facts = run_.facts();
    const bool all_known =
        facts.complete && !hangs_ && findings_.size() == finding_count_ && workload_.size() <= kMostCasesNoted;
    for (std::uint64_t index = 0; all_known && index < workload_.size(); ++index) {
      if (const auto subject = case_at(index)) lab.note_case(subject->kind, subject->source);
    }
    std::vector<Lead> leads;
    std::map<std::pair<std::uint64_t, const Family*>, std::size_t> lead_of;
    for (const Finding& finding : findings_) {
      auto subject = case_at(finding.index);
      if (!subject) continue;
      lab.note_finding(subject->kind, subject->source, finding);
      const Family* family = &*families_.emplace(finding).first;
      const auto [entry, is_new] = lead_of.try_emplace({finding.index, family}, leads.size());
      if (is_new) {
        const bool is_file = subject->form.empty() && subject->kind >= CaseKind::File;
        leads.push_back(
            {{family, subject->kind, std::move(subject->source), {}, is_file}, std::move(subject->identity)});
      }
      leads[entry->second].suspect.symptoms.push_back(symptom_of(finding));
      leads[entry->second].findings.push_back(key_of(finding));
    }
    std::ranges::stable_sort(leads, {}, [](const Lead& lead) { return lead.suspect.source.size(); });
    return leads;
  }

  Result<> find_causes(std::uint64_t steps) {
    Lab lab(helpers_, steps, hangs_ || crashes_);
    std::vector<Lead> leads = gather_leads(lab);
    std::vector<Suspect> suspects;
    suspects.reserve(leads.size());
    for (Lead& lead : leads) suspects.push_back(std::move(lead.suspect));
    const std::vector<Trigger> triggers = TRY(place(suspects, lab));
    const std::vector<std::optional<std::size_t>> example_of = TRY(explain(triggers, suspects, leads));
    for (std::size_t at = 0; at < suspects.size(); ++at) {
      std::vector<std::size_t> examples;
      for (const std::size_t trigger : suspects[at].causes) {
        if (example_of[trigger]) examples.push_back(*example_of[trigger]);
      }
      for (const FindingKey& key : examples.empty() ? std::vector<FindingKey>() : leads[at].findings)
        evidence_.causes[key] = examples;
    }
    if (lab.exhausted() && evidence_.causes.size() < findings_.size()) {
      evidence_.notes.emplace_back(
          "Grouping ran out of steps, so some findings are unplaced; --shrink-steps=N gives it more.");
    }
    return {};
  }

  // Adds an example for each trigger that fails once more, and yields their indexes.
  Result<std::vector<std::optional<std::size_t>>> explain(std::span<const Trigger> triggers,
                                                          std::span<const Suspect> suspects,
                                                          std::span<const Lead> leads) {
    std::map<std::pair<CaseKind, std::string_view>, std::size_t> cases;
    for (std::size_t at = 0; at < suspects.size(); ++at)
      cases.try_emplace({suspects[at].kind, suspects[at].source}, at);
    std::vector<Example> examples;
    std::vector<Request> requests;
    for (const auto& [family, specimen, suspect] : triggers) {
      const auto own = cases.find({specimen.kind, specimen.source});
      const std::size_t origin = own == cases.end() ? suspect : own->second;
      // A command can check any text as a file, but a file is no generated document and has no lead-in.
      const bool needs_case =
          specimen.kind == CaseKind::Document || (specimen.kind == CaseKind::Stream && !job_.stream.lead_in.empty());
      const bool is_case = own != cases.end() || needs_case;
      examples.push_back(
          {.trigger = specimen.source,
           .subject{.kind = specimen.kind, .source = is_case ? suspects[origin].source : specimen.source},
           .found_in = leads[origin].identity,
           .is_case = is_case});
      if (requests.empty() || requests.back().rules != family->rules()) requests.push_back({{}, family->rules(), true});
      requests.back().cases.push_back(examples.back().subject);
    }
    Answers answers = TRY(ask_helpers(helpers_, requests));
    evidence_.calls = answers.calls;
    std::vector<std::optional<std::size_t>> indexes(triggers.size());
    for (std::size_t at = 0; at < triggers.size(); ++at) {
      std::vector<Explanation>& failures = answers.cases[at].failures;
      std::erase_if(failures, [&](const Explanation& one) { return !triggers[at].family->has(one.finding); });
      if (failures.empty()) continue;
      for (const Explanation& failure : failures) examples[at].rules.push_back(failure.finding.rule);
      // Of equally bad failures the last is shown: a codec's own documents say more to its authors than HTML.
      examples[at].explanation = std::move(*std::min_element(
          failures.rbegin(), failures.rend(), [](const auto& a, const auto& b) { return a.harm < b.harm; }));
      indexes[at] = evidence_.examples.size();
      evidence_.examples.push_back(std::move(examples[at]));
    }
    return indexes;
  }

  const FinishedRun& run_;
  const Job& job_;
  Workload& workload_;
  Helpers& helpers_;
  std::vector<Finding> findings_;  // a sample, without their texts
  std::uint64_t finding_count_ = 0;
  std::vector<FindingKey> close_ups_;
  bool hangs_ = false;
  bool crashes_ = false;
  std::set<Family> families_;
  Evidence evidence_;
};

}  // namespace

Result<Evidence> investigate(const FinishedRun& run, const Job& job, Workload& workload, Helpers& helpers,
                             const Inquiry& inquiry) {
  return Investigation(run, job, workload, helpers).run(inquiry);
}

}  // namespace markproof
