// The Markdown rules, and which of them a job and a codec let run. docs/rules.md states each.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

#include "jobs/job.hpp"

namespace markproof {

enum class Rule : std::uint8_t {
  RoundTrip,
  Serialize,
  LineEndings,
  Stream,
  StreamFinal,
  Throws,
  Meaning,
  StreamWhole,
  StreamReparse,
  Document,
};

inline constexpr std::array<std::string_view, 10> kRuleNames{
    "markdown-round-trip",     "markdown-serialize", "markdown-line-endings", "markdown-stream",
    "markdown-stream-final",   "markdown-throws",    "markdown-meaning",      "markdown-stream-whole",
    "markdown-stream-reparse", "markdown-document",
};
constexpr std::size_t bit(Rule rule) { return static_cast<std::size_t>(rule); }
constexpr std::string_view name_of(Rule rule) { return kRuleNames[bit(rule)]; }

using RuleSet = std::bitset<kRuleNames.size()>;

// What is done with a case.
enum class Trial : std::uint8_t { RoundTrip, Stream, Document, File };

// As Case::part has it.
std::string_view name_of(Trial trial);
Result<Trial> trial_named(std::string_view name);

// Whether the job's --part leaves the trial in.
bool is_selected(Trial trial, const Job& job);

// The rules that run in a trial.
RuleSet rules_for(Trial trial, const Job& job, const Capabilities& codec);

// The rules that a trial has to run to tell how a case fails the named one. All, if that is no Markdown rule.
RuleSet rules_behind(std::string_view rule, Trial trial);

// Adds a trial's rules to a plan. A rule that runs in any trial counts as run.
void add_to_plan(RulePlan& plan, Trial trial, const Job& job, const Capabilities& codec);
void add_to_plan(RulePlan& plan, const RulePlan& more);

}  // namespace markproof
