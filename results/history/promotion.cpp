// The criteria for promoting a codec.
#include <algorithm>
#include <functional>
#include <ranges>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "jobs/rules/registry.hpp"
#include "results/history/history.hpp"

namespace markproof::corpus {

namespace {

constexpr std::int64_t kSecondsADay = 86'400;
constexpr std::int64_t kDaysRunning = 14;

using PastRuns = std::vector<const PastRun*>;

bool has_run(const PastRun& run, const Rule& rule) { return std::ranges::count(run.facts.rules.run, rule.name) > 0; }

PastRuns runs_where(const PastRuns& runs, const std::function<bool(const PastRun&)>& wanted) {
  PastRuns kept = runs;
  std::erase_if(kept, [&](const PastRun* run) { return !wanted(*run); });
  return kept;
}

// Empty if the run has no finding under these rules.
std::string findings_under(const PastRun& run, const Rules& rules) {
  for (const Rule* rule : rules) {
    if (const std::uint64_t count = count_in(run.findings, rule->name)) {
      return fmt::format("{} has {} under {}", run.folder, counted(count, "finding"), rule->name);
    }
  }
  return "";
}

// What a run says about its day.
struct DayTest {
  std::function<bool(const PastRun&)> vouches;         // it can make its day count
  std::function<std::string(const PastRun&)> objects;  // why it spoils its day, or empty
  std::string lacking;                                 // what a day without a run that vouches lacks
};

// Counts back from today, or from yesterday if today's run is still to come.
Criterion days_running(std::string name, const PastRuns& runs, std::int64_t today, const DayTest& test) {
  std::int64_t days = 0;
  std::string stop;
  for (std::int64_t day = today; stop.empty(); --day) {
    bool vouched = false;
    for (const PastRun* run : runs_where(runs, [&](const PastRun& one) { return one.day() == day; })) {
      vouched = vouched || test.vouches(*run);
      if (const std::string why = test.objects(*run); !why.empty()) stop = fmt::format("on {} {}", date_of(day), why);
    }
    if (stop.empty() && !vouched && day != today) stop = fmt::format("{} has no {}", date_of(day), test.lacking);
    days += stop.empty() && vouched ? 1 : 0;
  }
  if (days >= kDaysRunning) return {std::move(name), true, counted(days, "day") + " running"};
  return {std::move(name), false, fmt::format("{} of {} days; {}", days, kDaysRunning, stop)};
}

const Rules kRoundTripRules{&kCorpusRead,    &kCorpusThrows, &kR1Preserving,  &kR1Normalising, &kR2Preserving,
                            &kR2Normalising, &kR3Preserving, &kR3Normalising, &kR3NoBase};

// A converter is held to the rules that it can be put to; a job may not switch one off.
bool ran_round_trips(const PastRun& run) {
  const auto switched_off = [&](const Rule* rule) {
    const auto why = run.facts.rules.not_run.find(std::string(rule->name));
    return why != run.facts.rules.not_run.end() && why->second == kSwitchedOff;
  };
  return has_run(run, kR3Preserving) && std::ranges::none_of(kRoundTripRules, switched_off);
}

Criterion judge_round_trips(const PastRuns& corpus, std::int64_t today) {
  return days_running("round-trips", corpus, today,
                      {ran_round_trips, [](const PastRun& run) { return findings_under(run, kRoundTripRules); },
                       "corpus run of R1 to R3"});
}

Criterion judge_benchmark_days(const PastRuns& corpus, std::int64_t today) {
  const PastRuns timed = runs_where(corpus, [](const PastRun& run) { return has_run(run, kCorpusBenchmark); });
  const auto objects = [&](const PastRun& run) {
    const PastRuns of_job = runs_where(timed, [&](const PastRun& one) { return one.job == run.job; });
    // A job that is new is compared with the run before it, so that a new name raises no ceiling unseen.
    const PastRuns& line = of_job.front() == &run ? timed : of_job;
    const auto place = std::ranges::find(line, &run);
    const Ceilings& before = place == line.begin() ? run.ceilings : (*std::prev(place))->ceilings;
    const bool raised = run.ceilings.total_ms > before.total_ms || run.ceilings.median_ms > before.median_ms ||
                        run.ceilings.p95_ms > before.p95_ms;
    return raised ? run.folder + " raised a ceiling" : findings_under(run, {&kCorpusBenchmark});
  };
  return days_running("benchmark", timed, today, {[](const PastRun&) { return true; }, objects, "run with --bench"});
}

Criterion judge_last_coverage(const PastRuns& corpus) {
  const PastRuns covered = runs_where(corpus, [](const PastRun& run) { return has_run(run, kCorpusCoverage); });
  if (covered.empty()) return {"coverage", false, "no run has --coverage"};
  const std::string missed = findings_under(*covered.back(), {&kCorpusCoverage});
  return {"coverage", missed.empty(), missed.empty() ? covered.back()->folder + " covers every item" : missed};
}

Criterion judge_whole_space(const PastRuns& own) {
  const PastRuns whole = runs_where(own, [](const PastRun& run) { return !run.whole_space.empty(); });
  if (whole.empty())
    return {"whole-space", false, "there is no complete run of the storage job or of a Confluence space"};
  for (const PastRun* run : whole | std::views::reverse) {
    if (run->all_findings == 0) return {"whole-space", true, run->folder + " is clean on " + run->whole_space};
  }
  return {"whole-space", false,
          fmt::format("{} has {}", whole.back()->folder, counted(whole.back()->all_findings, "finding"))};
}

// A finding that only the old codec has is what a replacement is for. One that only the new codec has is unexpected.
Criterion judge_differences(const PastRuns& corpus, const PastRuns& all, const Candidacy& candidacy) {
  if (!candidacy.replaces) return {"no-difference", false, "name the codec that it replaces with --replaces"};
  const auto twins = [&](const PastRun& run) {
    return runs_where(all, [&](const PastRun& old) {
      return old.codec == *candidacy.replaces && old.is_corpus && old.day() == run.day() &&
             old.facts.fingerprint == run.facts.fingerprint;
    });
  };
  const auto objects = [&](const PastRun& run) {
    for (const PastRun* old : twins(run)) {
      std::vector<std::uint64_t> fresh;
      std::ranges::set_difference(run.failures, old->failures, std::back_inserter(fresh));
      if (fresh.empty()) continue;
      return fmt::format("{} has {} that {} lacks", run.folder, counted(fresh.size(), "finding"), old->folder);
    }
    return std::string();
  };
  return days_running("no-difference", corpus, candidacy.now / kSecondsADay,
                      {[&](const PastRun& run) { return ran_round_trips(run) && !twins(run).empty(); }, objects,
                       "pair of runs of both codecs on one corpus"});
}

std::string whole_space_of(const PastRun& past, const Job& job, const CorpusSettings* corpus) {
  if (!past.facts.complete || !has_run(past, kR3Preserving) || !has_run(past, kR4Preserving)) return "";
  if (corpus != nullptr && past.is_corpus && !corpus->space.empty()) return "the Confluence space " + corpus->space;
  const bool has_space = std::ranges::count(job.parts, "storage", &Part::kind) > 0;
  return has_space && !job.altered ? "the storage space" : "";
}

}  // namespace

std::int64_t PastRun::day() const { return facts.started_at / kSecondsADay; }

Result<PastRun> summarise_run(std::string folder, const FinishedRun& run, const Job& job) {
  const auto corpus = TRY(CorpusRun::of(run, job));
  const FinishedRun& judged = corpus ? *corpus : run;
  const CodecSpec& codec = job.codec;
  PastRun past{.folder = std::move(folder),
               .job = job.name,
               .codec = codec.command.empty() ? std::filesystem::path(codec.name).filename().string() : codec.command,
               .facts = judged.facts(),
               .is_corpus = corpus && corpus->is_whole()};
  std::string().swap(past.facts.job);
  TRY(judged.for_each_finding([&](const Finding& finding) {
    ++past.findings[finding.rule];
    ++past.all_findings;
    if (past.is_corpus) past.failures.push_back(hash_text(finding.identity, hash_text(finding.rule)));
    return Result<>();
  }));
  std::ranges::sort(past.failures);
  past.whole_space = whole_space_of(past, job, corpus ? &corpus->settings() : nullptr);
  if (corpus) {
    past.ceilings = corpus->settings().ceilings;
    past.timings = corpus->timings();
  }
  return past;
}

std::vector<Criterion> judge_promotion(const std::vector<PastRun>& runs, const Candidacy& candidacy) {
  PastRuns all;
  for (const PastRun& run : runs) all.push_back(&run);
  const PastRuns own = runs_where(all, [&](const PastRun& run) { return run.codec == candidacy.codec; });
  const PastRuns corpus = runs_where(own, [](const PastRun& run) { return run.is_corpus; });
  const std::int64_t today = candidacy.now / kSecondsADay;
  return {judge_round_trips(corpus, today), judge_benchmark_days(corpus, today), judge_last_coverage(corpus),
          judge_whole_space(own), judge_differences(corpus, all, candidacy)};
}

}  // namespace markproof::corpus
