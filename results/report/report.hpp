// All that is known of a run once it has been triaged and held to its baseline; every output is drawn from it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/baseline/ratchet.hpp"
#include "results/report/conclude.hpp"
#include "results/triage/triage.hpp"

namespace markproof {

struct ClassReport {
  FindingClass about;
  std::uint64_t findings = 0;
  std::uint64_t unlisted = 0;      // new or changed
  std::vector<Finding> first;      // the first few, unlisted ones before known ones
  std::size_t first_unlisted = 0;  // how many of `first` are unlisted
};

// Findings by the form and by each token that their case was built from.
using FailureMap = std::map<std::string, Tally>;

struct Report {
  const RunFacts& facts;
  const Job& job;
  const ConcludeOptions& options;
  Conclusion conclusion;
  bool has_baseline = false;
  Capabilities capabilities;
  RatchetOutcome baseline;
  Tally by_rule;                     // of findings; every rule that ran is here
  std::vector<ClassReport> classes;  // those with unlisted findings first, then by rule and smallest example
  FailureMap map;
  std::vector<std::string> notes;
};

// One line, with no final newline.
std::string verdict_sentence(const Report& report);

// The classes, what is wrong with the baseline, the notes and the verdict, for people.
std::string terminal_text(const Report& report);
// Workflow commands, which GitHub Actions shows on the pull request.
std::string github_annotations(const Report& report);
std::string junit_xml(const Report& report);
std::string report_html(const Report& report);

// How to show an example's source in one line, or its file's name if it was not shrunk.
std::string shown_source(const Example& example);
// The source of the example, cut as its explanation says.
std::vector<std::string_view> chunks_of(const Example& example);
// Sentences on each way, other than by unlisted findings, in which the run fails its baseline.
std::vector<std::string> baseline_problems(const Report& report);
// The command that checks only the cases with this identity.
std::string reproduce_command(const Report& report, const std::string& identity);
// A test that fails for as long as the example does, in the codec's own language where there is one; or "".
std::string test_to_paste(const Report& report, const Example& example);

}  // namespace markproof
