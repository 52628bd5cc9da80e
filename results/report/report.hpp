// All that is known of a run once it has been grouped and held to its baseline; every output is drawn from it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/baseline/ratchet.hpp"
#include "results/report/changes.hpp"
#include "results/report/conclude.hpp"
#include "results/triage/classes.hpp"

namespace markproof {

struct ClassReport {
  FindingClass about;
  std::uint64_t findings = 0;
  std::uint64_t unlisted = 0;      // new or changed
  std::vector<Finding> first;      // the first few, unlisted ones before known ones
  std::size_t first_unlisted = 0;  // how many of `first` are unlisted
  Tally by_rule;
  bool found_before = false;  // by an earlier search

  [[nodiscard]] bool is_new() const { return unlisted > 0 && !found_before; }
};

// Findings by the form and by each token that their case was built from.
using FailureMap = std::map<std::string, Tally>;

struct Report {
  const RunFacts& facts;
  const Job& job;
  const ConcludeOptions& options;
  const Evidence& evidence;
  Conclusion conclusion;
  bool has_baseline = false;
  RatchetOutcome baseline;
  Tally by_rule;                     // of findings; every rule that ran is here
  std::vector<ClassReport> classes;  // worst first
  std::uint64_t unplaced = 0;        // findings
  FailureMap map;
  std::vector<ClassChange> changes;  // since the run that this is a rerun of
  std::vector<std::string> notes;
  std::vector<std::string> problems;  // sentences, each of which fails the run, beside those of the baseline
  std::string no_verdict;             // why the run neither passes nor fails; empty if it does

  [[nodiscard]] std::size_t class_count() const;  // unplaced findings make none
};

// The closing sentence, with no final newline; and its first half, without the codec, the job and the rules.
std::string verdict_sentence(const Report& report);
std::string verdict_headline(const Report& report);
// The codec's name, but never the text of a command, which may hold a secret.
std::string codec_label(const CodecSpec& codec);
// Sentences on each way, other than by unlisted findings, in which the run fails its baseline.
std::vector<std::string> baseline_problems(const Report& report);

// The worst classes, what is wrong with the baseline, the notes and the verdict, for people.
std::string terminal_text(const Report& report);
// One class in a few lines, none of which starts with a user's text.
std::string class_text(const Report& report, const ClassReport& one);
// Workflow commands, which GitHub Actions shows on the pull request.
std::string github_annotations(const Report& report);
std::string junit_xml(const Report& report);
std::string report_html(const Report& report);

// The source of the example, cut as its explanation says.
std::vector<std::string_view> chunks_of(const Example& example);
// The shell command that checks the example alone.
std::string reproduce_command(const Report& report, const Example& example);
// A test in the codec's own language that fails for as long as the example does; or "".
std::string test_to_paste(const Report& report, const Example& example);

}  // namespace markproof
