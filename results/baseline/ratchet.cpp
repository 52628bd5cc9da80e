#include "results/baseline/ratchet.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "jobs/parts/pins.hpp"
#include "jobs/rules/registry.hpp"
#include "results/baseline/review.hpp"
#include "results/baseline/stored.hpp"

namespace markproof {

namespace {

// The first flag given that needs a baseline, or "".
std::string_view flag_needing_baseline(const BaselineOptions& options) {
  if (options.init) return "--init";
  if (options.lower) return "--lower";
  if (options.accept_changed) return "--accept-changed";
  if (options.accept_new) return "--accept-new";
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
  for (const auto& [name, reason] : {std::pair("--repin", options.repin), {"--accept-new", options.accept_new}}) {
    if (reason && (trim(*reason).empty() || !check_utf8(*reason))) return fail("{} needs a reason, in UTF-8", name);
  }
  if (!options.file || !options.skipped_by.empty()) return std::nullopt;
  auto baseline = TRY(read_baseline(*options.file));
  if (!baseline && !options.init) return fail("there is no baseline at {}; --init makes one", *options.file);
  return baseline;
}

constexpr const char* kRefusalsPin = "refused by calls";

Pins pins_of(const Job& job, const RunFacts& facts) {
  Pins pins{pinned_bound(job),
            {facts.rules.run.begin(), facts.rules.run.end()},
            count_in(facts.tally, "cases"),
            count_in(facts.tally, "refused"),
            pinned_settings(job)};
  pins.settings[kRefusalsPin] = fmt::format("{}", refusals_by_call(facts.tally));
  return pins;
}

bool has_most_refused(const Pins& pins) {
  const auto by_calls = pins.settings.find(kRefusalsPin);
  return pins.refused > pins.cases || (by_calls != pins.settings.end() && by_calls->second != "{}");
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
    const auto stored = read_baseline(*options.file).value_or(std::nullopt);
    ratchet.pins_most_refused_ = stored && stored->job == job.name && has_most_refused(stored->pins);
    ratchet.outcome_.notes.push_back(fmt::format("The baseline was skipped ({}), so any finding fails.", skipped_by));
    return ratchet;
  }
  ratchet.pins_ = pins_of(job, facts);
  // Whatever this run refuses is pinned, or else fails it for moving a pin.
  ratchet.pins_most_refused_ = true;
  ratchet.permissions_ = job.input_permissions();
  if (!ratchet.baseline_) ratchet.baseline_ = Baseline{.job = job.name, .pins = ratchet.pins_};
  if (const std::string& owner = ratchet.baseline_->job; owner != job.name) {
    return fail("{} is the baseline of the job {}, not of {}; name that job, or delete the file and pass --init",
                *options.file, json_quote(owner), json_quote(job.name));
  }
  if (options.accept_new) ratchet.options_.lower = ratchet.options_.accept_changed = true;
  return ratchet;
}

Standing Ratchet::standing(const Finding& finding, std::uint64_t loss) const {
  return baseline_ ? standing(finding.rule, {finding.identity, finding.signature}, loss) : Standing::New;
}

Standing Ratchet::standing(const std::string& rule, const BaselineEntry& entry, std::uint64_t loss) const {
  const auto listed = baseline_->findings.find(rule);
  if (listed == baseline_->findings.end()) return Standing::New;
  if (const auto same = listed->second.find(entry); same != listed->second.end()) {
    return same->second > 0 && loss > same->second ? Standing::Changed : Standing::Known;
  }
  return lists_identity(listed->second, entry.identity) || moved_to_.contains({rule, entry.identity})
             ? Standing::Changed
             : Standing::New;
}

Result<> Ratchet::observe(const Finding& finding, std::uint64_t loss) {
  // A timing comes and goes with the machine, so no baseline can list it.
  if (const Rule* rule = rule_named(finding.rule); !baseline_ || (rule != nullptr && rule->is_timing)) return {};
  BaselineEntries& seen = seen_[finding.rule];
  const bool to_list = options_.accept_new || (options_.init && !baseline_->findings.contains(finding.rule));
  const auto lists_it = [&](const auto& rule) { return lists_identity(rule.second, finding.identity); };
  if (!to_list && std::ranges::none_of(baseline_->findings, lists_it)) return {};
  seen.insert({{finding.identity, finding.signature}, loss});
  if (!to_list || ++seen_count_ <= kMaxBaselineEntries) return {};
  return fail("a baseline holds at most {} findings; give it a job with a lower bound", kMaxBaselineEntries);
}

void Ratchet::repin() {
  const auto moves = describe_moves(baseline_->pins, pins_);
  if (moves.empty()) return;
  if (!options_.repin) {
    outcome_.problems.push_back(
        fmt::format("The baseline's pins moved: {}. Nothing was written. If that is intended, pass --repin=REASON.",
                    fmt::join(moves, ", ")));
    pins_match_ = options_.init = options_.lower = options_.accept_changed = false;
    options_.accept_new.reset();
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

// The rules that 0.1.0 lacked join the pins, and the signatures that have new words since take those, once.
void Ratchet::migrate() {
  baseline_->pins.rules = pins_.rules;
  for (const std::string& rule : pins_.rules) {
    if (!seen_.contains(rule)) baseline_->findings.try_emplace(rule);
  }
  for (auto& [rule, listed] : baseline_->findings) {
    const auto seen = seen_.find(rule);
    for (const auto& [entry, loss] : seen == seen_.end() ? BaselineEntries() : BaselineEntries(listed)) {
      // A document that is one string was compared as text.
      const bool reworded =
          rule == "markdown-meaning" || rule == "markdown-document" || entry.signature.starts_with("document ");
      if (!reworded || seen->second.contains(entry) || !lists_identity(seen->second, entry.identity)) continue;
      listed.erase(entry);
      listed.insert(*seen->second.lower_bound({entry.identity, ""}));
    }
  }
}

void Ratchet::seed() {
  std::set<std::string> rules = pins_.rules;
  for (const auto& [rule, entries] : seen_) rules.insert(rule);
  std::erase_if(rules, [&](const std::string& rule) { return baseline_->findings.contains(rule); });
  std::size_t added = 0;
  for (const std::string& rule : rules) added += (baseline_->findings[rule] = seen_[rule]).size();
  acceptance_.added += added;
  if (rules.empty()) {
    outcome_.notes.emplace_back("--init added nothing: the baseline has every rule already, and never grows.");
  } else {
    changes_.push_back(fmt::format("seeded {} with {}", counted(rules.size(), "rule"), counted(added, "finding")));
  }
}

void Ratchet::find_moved() {
  for (const auto& [rule, listed] : baseline_->findings) {
    for (const auto& [entry, loss] : listed) {
      if (lists_identity(seen_[rule], entry.identity)) continue;
      for (const auto& [other, seen] : seen_) {
        const bool seeded = baseline_->findings.contains(other);
        if (!seeded || !lists_identity(seen, entry.identity) || baseline_->lists(other, entry.identity)) continue;
        moved_to_.emplace(other, entry.identity);
        moved_from_.emplace(rule, entry.identity);
      }
    }
  }
}

// Lists the changed findings, and with --accept-new the new ones, in place of what was listed for their cases.
void Ratchet::accept() {
  std::set<Listing> changed;
  std::size_t added = 0;
  for (const auto& [rule, seen] : seen_) {
    for (const auto& [entry, loss] : seen) {
      const Standing now = standing(rule, entry, loss);
      if (now == Standing::Known || (now == Standing::New && !options_.accept_new)) continue;
      if (now == Standing::Changed) changed.emplace(rule, entry.identity);
      added += now == Standing::New ? 1 : 0;
      acceptance_.added += now == Standing::New || loss > 0 ? 1 : 0;
      baseline_->findings[rule][entry] = loss;
    }
  }
  for (auto& [rule, listed] : baseline_->findings) {
    std::erase_if(listed, [&, &of = rule](const auto& one) {
      const Listing listing(of, one.first.identity);
      return (changed.contains(listing) || moved_from_.contains(listing)) && !seen_[of].contains(one.first);
    });
  }
  if (added > 0) changes_.push_back("accepted " + counted(added, "new finding"));
  if (changed.empty() && baseline_->signature_version == kSignatureVersion) return;
  baseline_->signature_version = kSignatureVersion;
  changes_.push_back("accepted " + counted(changed.size(), "changed finding"));
}

void Ratchet::find_gone() {
  std::size_t smaller = 0;
  for (auto& [rule, listed] : baseline_->findings) {
    const BaselineEntries& seen = seen_[rule];
    std::set<std::string_view> changed;
    for (const auto& [entry, loss] : seen) {
      if (!listed.contains(entry)) changed.insert(entry.identity);
    }
    for (auto& [entry, loss] : listed) {
      if (const auto now = seen.find(entry); now == seen.end()) {
        if (!changed.contains(entry.identity) && !moved_from_.contains({rule, entry.identity}))
          outcome_.gone.push_back({rule, entry});
      } else if (now->second > 0 && now->second < loss) {
        ++smaller;
        if (options_.lower) loss = now->second;
      }
    }
  }
  acceptance_.removed = outcome_.fixed = outcome_.gone.size();
  if (smaller > 0 && options_.lower) changes_.push_back("lowered the loss of " + counted(smaller, "finding"));
  if (smaller > 0 && !options_.lower) {
    outcome_.notes.push_back(fmt::format("The loss of {} is smaller than the baseline allows; --lower records that.",
                                         counted(smaller, "known finding")));
  }
  if (!options_.lower || outcome_.gone.empty()) return;
  for (const auto& [rule, entry] : outcome_.gone) baseline_->findings[rule].erase(entry);
  changes_.push_back("removed " + counted(outcome_.gone.size(), "fixed finding"));
  outcome_.gone.clear();
}

// A baseline of an earlier markproof lacks some pins and the losses of files. It takes them from this run.
void Ratchet::gain_pins() {
  for (const auto& setting : pins_.settings) gained_pins_ |= baseline_->pins.settings.insert(setting).second;
  for (auto& [rule, listed] : baseline_->findings) {
    for (const auto& [entry, loss] : seen_[rule]) {
      const auto same = listed.find(entry);
      if (same == listed.end() || same->second > 0 || loss == 0) continue;
      same->second = loss;
      gained_pins_ = true;
    }
  }
}

Result<> Ratchet::write() {
  // Nobody asked for new pins, so they come only from a run that agrees with the file, and may fail to be written.
  const bool asked = !changes_.empty();
  if (!asked && (!gained_pins_ || !outcome_.problems.empty() || !outcome_.gone.empty() || is_read_only(*options_.file)))
    return {};
  if (gained_pins_) changes_.emplace_back("added the pins that it lacked; commit it");
  const Result<> written = write_file(*options_.file, format_baseline(*baseline_), permissions_);
  if (written) outcome_.notes.push_back(fmt::format("Wrote {}: {}.", *options_.file, fmt::join(changes_, "; ")));
  return asked ? written : Result<>();
}

Result<RatchetOutcome> Ratchet::settle() {
  if (!baseline_) return outcome_;
  const bool is_old = baseline_->pins.are_of_first_release();
  repin();
  if (is_old && pins_match_) migrate();
  if (options_.init) seed();
  find_moved();
  if (options_.accept_changed) accept();
  find_gone();
  if (pins_match_) gain_pins();
  seen_.clear();
  if (options_.accept_new) {
    const Review unexcused = options_.base ? TRY(review_since(*options_.base, *options_.file, *baseline_)) : Review();
    acceptance_.reason = *options_.accept_new;
    acceptance_.added = std::max(acceptance_.added, unexcused.growth);
    if (acceptance_.added > 0 || !unexcused.problems.empty() || (options_.init && !changes_.empty())) {
      baseline_->accepted.push_back(acceptance_);
      changes_.emplace_back("recorded the reason");
    }
  }
  if (options_.base) {
    const Review review = TRY(review_since(*options_.base, *options_.file, *baseline_));
    outcome_.problems.insert(outcome_.problems.end(), review.problems.begin(), review.problems.end());
    outcome_.notes.insert(outcome_.notes.end(), review.notices.begin(), review.notices.end());
    outcome_.for_review = review.notices;
  }
  TRY(write());
  return std::move(outcome_);
}

}  // namespace markproof
