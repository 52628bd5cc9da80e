// What happens after a run: triage, the baseline, the output and the reports.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "results/baseline/options.hpp"
#include "results/run/finished_run.hpp"

namespace markproof {

struct ConcludeOptions {
  std::optional<std::string> out;             // --out: the folder for the report files
  std::optional<std::uint64_t> max_findings;  // --max-findings: caps findings.jsonl
  std::optional<std::uint64_t> shrink_steps;  // --shrink-steps: sources that shrinking may try; 0 turns it off
  std::optional<std::string> case_text;       // --case: print the full detail of each finding
  BaselineOptions baseline;
  // The words after `markproof check` that choose this job, bound and codec. Reports quote them and add --case.
  std::vector<std::string> arguments;
  std::string command = "check";   // the subcommand that `arguments` follow
  std::vector<std::string> notes;  // sentences to add to the report's
};

struct ClassCount {
  std::string rule;
  std::string name;
  std::uint64_t findings = 0;
};

struct Conclusion {
  bool passed = false;
  std::uint64_t findings = 0;
  std::uint64_t new_findings = 0;  // that the baseline does not list; all of them if there is none
  std::uint64_t fixed = 0;         // listed in the baseline and gone
  std::uint64_t changed = 0;       // listed with another signature
  std::vector<ClassCount> classes;
};

// Prints the summary line and the new findings on standard output and the closing sentence on standard error; updates
// the baseline if asked; writes summary.json, findings.jsonl, report.html and junit.xml.
//
// The workload and the codec come from the run's job. If there are findings, the codec runs in a forked child, to
// shrink and explain them; where it cannot, the report says so and does without. A run that did not finish is
// reported too, and is then an Error.
Result<Conclusion> conclude(const FinishedRun& run, const ConcludeOptions& options);

}  // namespace markproof
