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
  std::vector<GoneEntry> gone;          // still listed, though they no longer fail
  std::uint64_t fixed = 0;              // those, and the ones that --lower removed
  std::vector<std::string> problems;    // sentences, each of which fails the job: moved pins, growth past --base
  std::vector<std::string> notes;       // sentences: what was written, or why the baseline was skipped
  std::vector<std::string> for_review;  // those of the notes that tell what was allowed since --base, and why
};

class Ratchet {
 public:
  // Without a baseline, or when the run skips it, every finding is new.
  static Result<Ratchet> open(const BaselineOptions& options, const Job& job, const RunFacts& facts);

  [[nodiscard]] bool active() const { return baseline_.has_value(); }
  // Whether the job's baseline, even if this run skips it, records that the codec refuses most cases.
  [[nodiscard]] bool pins_most_refused() const { return pins_most_refused_; }
  // Call it with each finding of the run, then call settle(). `loss` is in bytes, or 0 if it was not measured.
  Result<> observe(const Finding& finding, std::uint64_t loss);
  // Makes and writes the changes that were asked for, and says what is still wrong.
  Result<RatchetOutcome> settle();
  // Once it is settled.
  [[nodiscard]] Standing standing(const Finding& finding, std::uint64_t loss) const;

 private:
  using Listing = std::pair<std::string, std::string>;  // a rule and an identity

  [[nodiscard]] Standing standing(const std::string& rule, const BaselineEntry& entry, std::uint64_t loss) const;
  void repin();
  void migrate();
  void seed();
  void find_moved();
  void accept();
  void find_gone();
  void gain_pins();
  Result<> write();

  BaselineOptions options_;
  std::optional<Baseline> baseline_;
  std::filesystem::perms permissions_ = std::filesystem::perms::all;
  bool pins_most_refused_ = false;
  Pins pins_;  // of this run
  bool pins_match_ = true;
  std::map<std::string, BaselineEntries> seen_;  // this run's findings whose case is listed, or that are to be listed
  std::size_t seen_count_ = 0;
  // A listed case that now fails another rule in place of its own: under which it fails, and under which it is listed.
  std::set<Listing> moved_to_;
  std::set<Listing> moved_from_;
  Acceptance acceptance_;
  std::vector<std::string> changes_;
  bool gained_pins_ = false;
  RatchetOutcome outcome_;
};

}  // namespace markproof
