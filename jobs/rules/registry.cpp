#include "jobs/rules/registry.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "jobs/rules/markdown/meaning_rules.hpp"
#include "jobs/rules/storage/rules.hpp"

namespace markproof {

// One row a rule. Each record is defined in the rule's own file.
// clang-format off
#define MARKPROOF_RULES(ROW) \
  ROW(kRoundTrip)            \
  ROW(kDocumentRoundTrip)    \
  ROW(kSerialize)            \
  ROW(kLineEndings)          \
  ROW(kMarkdownThrows)       \
  MARKPROOF_MEANING_RULES(ROW) \
  ROW(kStream)               \
  ROW(kStreamFinal)          \
  ROW(kStreamWhole)          \
  ROW(kStreamReparse)        \
  ROW(kPreviewSettled)       \
  ROW(kPreviewLetters)       \
  ROW(kPreviewWithholds)     \
  ROW(kPreviewInvents)       \
  ROW(kPreviewFlashes)       \
  ROW(kPreviewLeaks)         \
  ROW(kPreviewGrowth)        \
  ROW(kEdit)                 \
  MARKPROOF_STORAGE_RULES(ROW)
// clang-format on

#define MARKPROOF_DECLARE(record) extern const Rule record;
MARKPROOF_RULES(MARKPROOF_DECLARE)

const Rules& all_rules() {
#define MARKPROOF_LIST(record) &(record),
  static const Rules rules{MARKPROOF_RULES(MARKPROOF_LIST)};
  return rules;
}

namespace {

// Empty if the codec has one of the calls.
std::string lack_of(Calls wanted, const Capabilities& codec) {
  if (codec.calls.has_any(wanted)) return "";
  std::vector<std::string_view> names;
  for (const CallInfo& about : kCalls) {
    if (wanted.has(about.call)) names.push_back(about.name);
  }
  return fmt::format("the codec has no {}", fmt::join(names, " or "));
}

// Empty if the rule runs.
std::string why_not(const Rule& rule, CaseKind kind, const Job& job, const Capabilities& codec) {
  if (rule.by_default == Default::Always) {
    const auto runs = [&](const Rule* other) {
      return other->by_default != Default::Always && other->cases.has(kind) &&
             why_not(*other, kind, job, codec).empty();
    };
    return std::ranges::any_of(all_rules(), runs) ? "" : "no other rule runs";
  }
  const auto switched = job.rules.find(rule.name);
  if (!(switched == job.rules.end() ? rule.by_default == Default::On : switched->second)) {
    return std::string(kSwitchedOff);
  }
  // A rule that streams belongs to that half of the job, whatever the case. A file belongs to both halves.
  const CaseKind half = rule.cases.has(CaseKind::Stream) ? CaseKind::Stream : CaseKind::RoundTrip;
  if (!is_selected(half, job) || (kind != CaseKind::File && !is_selected(kind, job))) return "--part leaves it out";
  std::string lack = kind == CaseKind::Document ? lack_of({Call::FromDocument}, codec) : "";
  for (const Calls wanted : rule.needs) {
    if (lack.empty()) lack = lack_of(wanted, codec);
  }
  return lack;
}

}  // namespace

const Rule* rule_named(std::string_view name) {
  const auto found = std::ranges::find(all_rules(), name, &Rule::name);
  return found == all_rules().end() ? nullptr : *found;
}

bool is_selected(CaseKind kind, const Job& job) {
  return job.half.empty() || (kind == CaseKind::Stream) == (job.half == name_of(CaseKind::Stream));
}

Rules rules_for(CaseKind kind, const Job& job, const Capabilities& codec) {
  Rules rules = all_rules();
  std::erase_if(rules,
                [&](const Rule* rule) { return !rule->cases.has(kind) || !why_not(*rule, kind, job, codec).empty(); });
  return rules;
}

RulePlan plan_for(CaseKind kind, const Job& job, const Capabilities& codec) {
  RulePlan plan;
  for (const Rule* rule : all_rules()) {
    if (!rule->cases.has(kind)) continue;
    if (std::string reason = why_not(*rule, kind, job, codec); !reason.empty()) {
      plan.not_run.emplace(rule->name, std::move(reason));
    } else {
      plan.run.emplace_back(rule->name);
    }
  }
  return plan;
}

void add_to_plan(RulePlan& plan, const RulePlan& more) {
  plan.not_run.insert(more.not_run.begin(), more.not_run.end());
  for (const std::string& rule : more.run) {
    if (std::ranges::count(plan.run, rule) == 0) plan.run.push_back(rule);
  }
  for (const std::string& rule : plan.run) plan.not_run.erase(rule);
}

}  // namespace markproof
