#include "jobs/rules/rule.hpp"

#include <algorithm>

namespace markproof {

namespace {

constexpr std::array<std::string_view, 4> kTrialNames{"round-trip", "stream", "document", "file"};

// A rule as one trial applies it.
struct Use {
  Trial trial;
  Rule rule;
  bool by_default;
  bool parses;
  bool serializes;
};

constexpr std::array kUses{
    Use{Trial::RoundTrip, Rule::RoundTrip, true, true, true},
    Use{Trial::RoundTrip, Rule::Serialize, true, true, true},
    Use{Trial::RoundTrip, Rule::LineEndings, true, true, false},
    Use{Trial::RoundTrip, Rule::Throws, true, true, false},
    Use{Trial::RoundTrip, Rule::Meaning, false, true, true},
    Use{Trial::Stream, Rule::Stream, true, false, false},
    Use{Trial::Stream, Rule::StreamFinal, true, false, false},
    Use{Trial::Stream, Rule::Throws, true, false, false},
    Use{Trial::Stream, Rule::StreamWhole, false, true, false},
    Use{Trial::Stream, Rule::StreamReparse, false, false, false},
    Use{Trial::Document, Rule::Document, true, true, true},
    Use{Trial::Document, Rule::Serialize, true, true, true},
    Use{Trial::Document, Rule::Throws, true, true, true},
};

bool includes(Trial outer, Trial inner) { return outer == inner || (outer == Trial::File && inner != Trial::Document); }

// Empty if the rule runs.
std::string_view why_not(const Use& use, const Job& job, const Capabilities& codec) {
  const auto switched = job.rules.find(name_of(use.rule));
  if (!(switched == job.rules.end() ? use.by_default : switched->second)) return "it is off in this job";
  if (!is_selected(use.trial, job)) return "--part leaves it out";
  if (use.trial == Trial::Stream && !codec.parse_slice && !codec.open_stream) {
    return "the codec has no parseSlice or openStream";
  }
  if (use.trial == Trial::Document && !codec.from_document) return "the codec has no fromDocument";
  if (use.parses && !codec.parse) return "the codec has no parse";
  if (use.serializes && !codec.serialize) return "the codec has no serialize";
  return "";
}

}  // namespace

std::string_view name_of(Trial trial) { return kTrialNames[static_cast<std::size_t>(trial)]; }

Result<Trial> trial_named(std::string_view name) {
  const auto* found = std::ranges::find(kTrialNames, name);
  if (found == kTrialNames.end()) return fail("no Markdown rule applies to a case of the part '{}'", name);
  return static_cast<Trial>(found - kTrialNames.begin());
}

bool is_selected(Trial trial, const Job& job) {
  return job.part.empty() || trial == Trial::File || (trial == Trial::Stream) == (job.part == name_of(Trial::Stream));
}

RuleSet rules_for(Trial trial, const Job& job, const Capabilities& codec) {
  RuleSet rules;
  for (const Use& use : kUses) {
    if (includes(trial, use.trial) && why_not(use, job, codec).empty()) rules.set(bit(use.rule));
  }
  return rules;
}

RuleSet rules_behind(std::string_view rule, Trial trial) {
  const auto* use = std::ranges::find(kUses, rule, [](const Use& each) { return name_of(each.rule); });
  // Any call can throw, and the streaming rules share one walk.
  if (use == kUses.end() || use->rule == Rule::Throws) return ~RuleSet();
  if (trial == Trial::Stream) return use->trial == Trial::Stream ? ~RuleSet() : RuleSet();
  return RuleSet().set(bit(use->rule)).set(bit(Rule::Throws));
}

void add_to_plan(RulePlan& plan, Trial trial, const Job& job, const Capabilities& codec) {
  RulePlan more;
  for (const Use& use : kUses) {
    if (!includes(trial, use.trial)) continue;
    const std::string_view reason = why_not(use, job, codec);
    if (reason.empty()) {
      more.run.emplace_back(name_of(use.rule));
    } else {
      more.not_run.emplace(name_of(use.rule), reason);
    }
  }
  add_to_plan(plan, more);
}

void add_to_plan(RulePlan& plan, const RulePlan& more) {
  plan.not_run.insert(more.not_run.begin(), more.not_run.end());
  for (const std::string& rule : more.run) {
    if (std::ranges::find(plan.run, rule) == plan.run.end()) plan.run.push_back(rule);
  }
  for (const std::string& rule : plan.run) plan.not_run.erase(rule);
}

}  // namespace markproof
