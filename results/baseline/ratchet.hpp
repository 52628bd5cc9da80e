// Holding a run to its baseline, and moving the baseline only as the flags allow. docs/baselines.md gives the rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobs/job.hpp"
#include "results/baseline/baseline.hpp"
#include "results/baseline/options.hpp"
#include "results/run/finished_run.hpp"

namespace markproof {

enum class Standing : std::uint8_t { Known, Changed, New };

struct GoneEntry {
  std::string rule;
  BaselineEntry entry;
};

struct RatchetOutcome {
  std::vector<GoneEntry> gone;        // still listed, though they no longer fail
  std::uint64_t fixed = 0;            // those, and the ones that --lower removed
  std::vector<std::string> problems;  // sentences, each of which fails the job: moved pins, growth past --base
  std::vector<std::string> notes;     // sentences: what was written, or why the baseline was skipped
};

class Ratchet {
 public:
  // Without a baseline, or when the run skips it, every finding is new.
  static Result<Ratchet> open(const BaselineOptions& options, const Job& job, const RunFacts& facts);

  [[nodiscard]] bool active() const { return baseline_.has_value(); }
  // Call it with each finding of the run, then call settle().
  Result<> observe(const Finding& finding);
  // Makes and writes the changes that were asked for, and says what is still wrong.
  Result<RatchetOutcome> settle();
  [[nodiscard]] Standing standing(const Finding& finding) const;

 private:
  void repin();
  void seed();
  void accept_changed();
  void find_gone();
  Result<> compare_with_base();

  BaselineOptions options_;
  std::optional<Baseline> baseline_;
  Pins pins_;                                    // of this run
  std::map<std::string, BaselineEntries> seen_;  // this run's findings that are listed, or are to be seeded
  std::size_t seen_count_ = 0;
  std::vector<std::string> changes_;
  RatchetOutcome outcome_;
};

}  // namespace markproof
