#include "results/baseline/ratchet.hpp"

#include <fmt/ranges.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "results/baseline/stored.hpp"

namespace markproof {

namespace {

// The first flag given that needs a baseline, or "".
std::string_view flag_needing_baseline(const BaselineOptions& options) {
  if (options.init) return "--init";
  if (options.lower) return "--lower";
  if (options.accept_changed) return "--accept-changed";
  if (options.repin) return "--repin";
  return options.base ? "--base" : "";
}

// The baseline that applies, as stored; nothing if none applies or --init is to make it.
Result<std::optional<Baseline>> load_applicable(const BaselineOptions& options) {
  const std::string_view flag = flag_needing_baseline(options);
  if (!flag.empty() && !options.file) return fail("{} needs a baseline: add --baseline=FILE", flag);
  if (!flag.empty() && !options.skipped_by.empty()) {
    return fail("{} needs a whole run of the job, but this one skips the baseline ({})", flag, options.skipped_by);
  }
  if (options.repin && (trim(*options.repin).empty() || !check_utf8(*options.repin))) {
    return fail("--repin needs a reason, in UTF-8");
  }
  if (!options.file || !options.skipped_by.empty()) return std::nullopt;
  auto baseline = TRY(read_baseline(*options.file));
  if (!baseline && !options.init) return fail("there is no baseline at {}; --init makes one", *options.file);
  return baseline;
}

Pins pins_of(const Job& job, const RunFacts& facts) {
  Pins pins{.rules = {facts.rules.run.begin(), facts.rules.run.end()},
            .cases = count_in(facts.tally, "cases"),
            .refused = count_in(facts.tally, "refused")};
  // A bound that no part of the job reads is a default, which a release may change.
  for (const Part& part : job.parts) {
    if (part.kind == "classic") {
      pins.bound.insert({{"inline", job.bound.inline_tokens}, {"blocks", job.bound.blocks}});
    } else if (part.kind != "files") {
      pins.bound.emplace("size", job.bound.size);
    }
  }
  return pins;
}

}  // namespace

Result<> check_baseline_options(const BaselineOptions& options) {
  TRY(load_applicable(options));
  if (options.base) TRY(read_baseline_at(*options.file, *options.base));
  return {};
}

Result<Ratchet> Ratchet::open(const BaselineOptions& options, const Job& job, const RunFacts& facts) {
  Ratchet ratchet;
  ratchet.options_ = options;
  std::string& skipped_by = ratchet.options_.skipped_by;
  if (skipped_by.empty() && job.altered) skipped_by = "a flag changed the job's cases";
  if (skipped_by.empty() && (!facts.complete || facts.selection)) skipped_by = "not every index was checked";
  ratchet.baseline_ = TRY(load_applicable(ratchet.options_));
  if (!options.file) return ratchet;
  if (!skipped_by.empty()) {
    ratchet.outcome_.notes.push_back(fmt::format("The baseline was skipped ({}), so any finding fails.", skipped_by));
    return ratchet;
  }
  ratchet.pins_ = pins_of(job, facts);
  if (!ratchet.baseline_) ratchet.baseline_ = Baseline{.job = job.name, .pins = ratchet.pins_};
  if (ratchet.baseline_->job != job.name) {
    return fail("{} is the baseline of the job {}, not of {}", *options.file, json_quote(ratchet.baseline_->job),
                json_quote(job.name));
  }
  return ratchet;
}

Standing Ratchet::standing(const Finding& finding) const {
  if (!baseline_) return Standing::New;
  const auto rule = baseline_->findings.find(finding.rule);
  if (rule == baseline_->findings.end()) return Standing::New;
  if (rule->second.contains({finding.identity, finding.signature})) return Standing::Known;
  return lists_identity(rule->second, finding.identity) ? Standing::Changed : Standing::New;
}

Result<> Ratchet::observe(const Finding& finding) {
  if (!baseline_) return {};
  BaselineEntries& seen = seen_[finding.rule];
  const bool seeding = options_.init && !baseline_->findings.contains(finding.rule);
  if (!seeding && standing(finding) == Standing::New) return {};
  seen.insert({finding.identity, finding.signature});
  if (++seen_count_ <= kMaxBaselineEntries) return {};
  return fail("a baseline holds at most {} findings; give it a job with a lower bound", kMaxBaselineEntries);
}

void Ratchet::repin() {
  const auto moves = describe_moves(baseline_->pins, pins_);
  if (moves.empty()) return;
  if (!options_.repin) {
    outcome_.problems.push_back(
        fmt::format("The baseline's pins moved: {}. Nothing was written. If that is intended, pass --repin=REASON.",
                    fmt::join(moves, ", ")));
    options_.init = options_.lower = options_.accept_changed = false;
    return;
  }
  // A rule that joins with no findings is seeded there and then, or a later --init would forgive its first ones.
  for (const std::string& rule : pins_.rules) {
    if (!seen_.contains(rule)) baseline_->findings.try_emplace(rule);
  }
  baseline_->pins = pins_;
  baseline_->repins.push_back({*options_.repin, moves});
  changes_.push_back(fmt::format("repinned ({})", fmt::join(moves, ", ")));
}

void Ratchet::seed() {
  std::set<std::string> rules = pins_.rules;
  for (const auto& [rule, entries] : seen_) rules.insert(rule);
  std::erase_if(rules, [&](const std::string& rule) { return baseline_->findings.contains(rule); });
  std::size_t added = 0;
  for (const std::string& rule : rules) added += (baseline_->findings[rule] = seen_[rule]).size();
  if (rules.empty()) {
    outcome_.notes.emplace_back("--init added nothing: the baseline has every rule already, and never grows.");
  } else {
    changes_.push_back(fmt::format("seeded {} with {}", counted(rules.size(), "rule"), counted(added, "finding")));
  }
}

void Ratchet::accept_changed() {
  std::size_t accepted = 0;
  for (auto& [rule, listed] : baseline_->findings) {
    const BaselineEntries& seen = seen_[rule];
    std::set<std::string> identities;
    for (const BaselineEntry& entry : seen) {
      if (listed.insert(entry).second) identities.insert(entry.identity);
    }
    std::erase_if(listed,
                  [&](const auto& entry) { return identities.contains(entry.identity) && !seen.contains(entry); });
    accepted += identities.size();
  }
  if (accepted == 0 && baseline_->signature_version == kSignatureVersion) return;
  baseline_->signature_version = kSignatureVersion;
  changes_.push_back("accepted " + counted(accepted, "changed signature"));
}

void Ratchet::find_gone() {
  for (const auto& [rule, listed] : baseline_->findings) {
    const BaselineEntries& seen = seen_[rule];
    std::set<std::string_view> changed;
    for (const BaselineEntry& entry : seen) {
      if (!listed.contains(entry)) changed.insert(entry.identity);
    }
    for (const BaselineEntry& entry : listed) {
      if (!seen.contains(entry) && !changed.contains(entry.identity)) outcome_.gone.push_back({rule, entry});
    }
  }
  outcome_.fixed = outcome_.gone.size();
  if (!options_.lower || outcome_.gone.empty()) return;
  for (const auto& [rule, entry] : outcome_.gone) baseline_->findings[rule].erase(entry);
  changes_.push_back("removed " + counted(outcome_.gone.size(), "fixed finding"));
  outcome_.gone.clear();
}

Result<> Ratchet::compare_with_base() {
  const auto base = TRY(read_baseline_at(*options_.file, *options_.base));
  if (!base) {
    outcome_.notes.push_back(
        fmt::format("{} has no {}, so every rule is newly seeded.", *options_.base, *options_.file));
    return {};
  }
  for (const auto& [rule, listed] : baseline_->findings) {
    const auto allowed = base->findings.find(rule);
    if (allowed == base->findings.end()) continue;
    std::vector<std::string_view> added;
    for (const BaselineEntry& entry : listed) {
      if (!lists_identity(allowed->second, entry.identity)) added.emplace_back(entry.identity);
    }
    if (added.empty()) continue;
    outcome_.problems.push_back(fmt::format("The baseline has grown since {}: {} of {}, starting with {}.",
                                            *options_.base, counted(added.size(), "finding"), rule, added.front()));
  }
  // Deleting the file and running --init again must not move the pins unnoticed.
  const auto moves = describe_moves(base->pins, baseline_->pins);
  if (!moves.empty() && (baseline_->repins.empty() || baseline_->repins == base->repins)) {
    outcome_.problems.push_back(fmt::format("The baseline's pins moved since {} without a --repin reason: {}.",
                                            *options_.base, fmt::join(moves, ", ")));
  }
  return {};
}

Result<RatchetOutcome> Ratchet::settle() {
  if (!baseline_) return outcome_;
  repin();
  if (options_.init) seed();
  if (options_.accept_changed) accept_changed();
  find_gone();
  seen_.clear();
  if (options_.base) TRY(compare_with_base());
  if (!changes_.empty()) {
    TRY(write_file(*options_.file, format_baseline(*baseline_)));
    outcome_.notes.push_back(fmt::format("Wrote {}: {}.", *options_.file, fmt::join(changes_, "; ")));
  }
  return std::move(outcome_);
}

}  // namespace markproof
