// What happens after a run: classes, the baseline, the verdict and the reports. None of it runs the codec.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "results/baseline/options.hpp"
#include "results/run/finished_run.hpp"
#include "results/triage/evidence.hpp"

namespace markproof {

// A run, with what the codec was asked after it.
struct ExaminedRun {
  const FinishedRun* run;
  const Evidence* evidence;
};

struct ConcludeOptions {
  std::optional<std::string> out;             // --out: the folder for the report files
  std::optional<std::uint64_t> max_findings;  // --max-findings: caps findings.jsonl
  BaselineOptions baseline;
  const Evidence* evidence = nullptr;  // without any, every finding is unplaced
  std::optional<ExaminedRun> earlier;  // the run that this is a rerun of
  bool may_run_codec = false;          // the user named it, so further outputs may ask it more
  bool quiet = false;                  // nothing goes to standard output or standard error
  // The words after `markproof check` that choose this job, bound and codec. Reports quote them and add --case.
  std::vector<std::string> arguments;
  std::string command = "check";   // the subcommand that `arguments` follow
  std::vector<std::string> notes;  // sentences to add to the report's

  // For a search, which is never complete. The file lists the classes of earlier searches, and gains this one's.
  bool proves_nothing = false;
  std::optional<std::filesystem::path> known_classes_file;
};

// A class, or the unplaced findings of one rule and signature.
struct ClassCount {
  std::string rule;
  std::string name;  // it quotes the example, which may come from a user's file
  std::uint64_t findings = 0;
  std::string severity;
  std::string id;         // a hash of the example
  std::string signature;  // of the example
  Case example;           // its source is empty for a file that was not shrunk
  bool placed = true;
  bool is_new = true;  // to the baseline, or to the file of known classes
};

struct Conclusion {
  bool passed = false;
  std::uint64_t findings = 0;
  std::uint64_t new_findings = 0;   // that the baseline does not list; all of them if there is none
  std::uint64_t fixed = 0;          // listed in the baseline and gone
  std::uint64_t changed = 0;        // listed, but failing in another way
  std::vector<ClassCount> classes;  // worst first
};

// Updates the baseline if asked; writes the report files; and then prints the summary line and the new findings on
// standard output, and the worst classes and the closing sentence on standard error. A run that has no verdict, because
// it did not finish or could not look at most cases, is reported too, and is then an Error.
Result<Conclusion> conclude(const FinishedRun& run, const ConcludeOptions& options);

}  // namespace markproof
