#include "results/report/verdict.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/clipped.hpp"
#include "base/wording.hpp"

namespace markproof {

namespace {

constexpr std::size_t kIdentityBytes = 200;
// A machine may stall once in a short run, and now and then in a long one. More misses than that are the codec's.
constexpr std::uint64_t kCasesPerStall = 1'000'000;

// Empty if the codec took most of what it was given.
std::string what_was_mostly_refused(const Tally& tally) {
  const std::uint64_t cases = count_in(tally, "cases");
  if (const std::uint64_t refused = count_in(tally, "refused"); refused > cases) {
    return fmt::format("the codec refused {} of {}", with_commas(refused), counted(cases + refused, "case"));
  }
  for (const auto& [call, refused] : refusals_by_call(tally)) {
    if (2 * refused > cases)
      return fmt::format("{} refused {} of {}", call, with_commas(refused), counted(cases, "case"));
  }
  return "";
}

std::string why_no_pass_is_earned(const Report& report, bool refusals_pinned) {
  const RunFacts& facts = report.facts;
  if (const std::uint64_t deaths = count_in(facts.tally, "unblamed_deaths")) {
    return fmt::format("the codec's process died {} by its own hand, and no case could be blamed",
                       counted(deaths, "time"));
  }
  if (const std::uint64_t late = count_in(facts.tally, "retries.late");
      late > 1 + count_in(facts.tally, "cases") / kCasesPerStall) {
    return fmt::format(
        "the codec missed its deadline {}, though on no case twice; if the machine is slow, raise --deadline",
        counted(late, "time"));
  }
  if (const std::string refused = what_was_mostly_refused(facts.tally); !refused.empty() && !refusals_pinned) {
    return refused +
           ", so most went unchecked; if it is meant to, record that in a baseline with --baseline=FILE --init";
  }
  return facts.superseded ? "a later run in this run's folder ended in an error, so this result is out of date" : "";
}

std::string findings_phrase(const Report& report) {
  const Conclusion& conclusion = report.conclusion;
  if (conclusion.findings == 0) return "no findings";
  std::string found = counted(conclusion.findings, "finding");
  if (report.class_count() > 0) found += " in " + counted(report.class_count(), "class");
  if (report.class_count() > 0 && report.unplaced > 0)
    found += fmt::format(" ({} unplaced)", with_commas(report.unplaced));
  if (!report.has_baseline) return found;
  const std::uint64_t unlisted = conclusion.new_findings + conclusion.changed;
  return found +
         (unlisted == 0 ? ", all in the baseline" : fmt::format(", {} not in the baseline", with_commas(unlisted)));
}

}  // namespace

void judge_run(Report& report, bool refusals_pinned) {
  const RunFacts& facts = report.facts;
  Conclusion& conclusion = report.conclusion;
  if (facts.stopped_by_faults) {
    report.problems.emplace_back(
        "The run is incomplete: it stopped because the codec hangs or crashes on many inputs. --keep-going checks the "
        "rest.");
  }
  if (const std::uint64_t refused = count_in(facts.tally, "refused"); facts.is_rerun && refused > 0) {
    report.problems.push_back(
        fmt::format("The codec now refuses {} that it used to fail. Refused is not fixed.", counted(refused, "case")));
  }
  for (const auto& [call, refused] : facts.is_rerun ? refusals_by_call(facts.tally) : Tally()) {
    const auto& earlier = report.options.earlier;
    if (!earlier || refused <= count_in(refusals_by_call(earlier->run->facts().tally), call)) continue;
    report.problems.push_back(
        fmt::format("{} refuses {} of the rerun. Refused is not fixed.", call, counted(refused, "case")));
  }
  const bool fails = conclusion.new_findings + conclusion.changed > 0 || !report.problems.empty() ||
                     !baseline_problems(report).empty();
  const std::string unearned = why_no_pass_is_earned(report, refusals_pinned);
  if (!facts.finished && !facts.stopped_by_faults) {
    report.no_verdict = "the run did not finish, so it has no verdict and wrote no baseline";
  } else if (!fails) {
    report.no_verdict = unearned;
  } else if (!unearned.empty() && !facts.is_rerun) {
    report.notes.push_back(fmt::format("Besides, {}.", unearned));
  }
  conclusion.passed = !fails && report.no_verdict.empty();
}

std::size_t Report::class_count() const {
  return std::ranges::count_if(classes, [](const ClassReport& one) { return one.about.placed; });
}

std::vector<std::string> baseline_problems(const Report& report) {
  std::vector<std::string> problems = report.baseline.problems;
  if (const auto& gone = report.baseline.gone; !gone.empty()) {
    problems.push_back(
        fmt::format("The baseline lists {} that the run no longer has, such as {} ({}); --lower removes {}.",
                    counted(gone.size(), "finding"), spelled_out(clipped(gone.front().entry.identity, kIdentityBytes)),
                    gone.front().rule, gone.size() == 1 ? "it" : "them"));
  }
  if (report.conclusion.changed > 0) {
    problems.push_back(fmt::format(
        "The signature, the rule or the size of the loss changed for {}; if that is intended, pass --accept-changed.",
        counted(report.conclusion.changed, "known finding")));
  }
  return problems;
}

std::string codec_label(const CodecSpec& codec) {
  if (!codec.is_command()) return codec.name;
  return codec.id.empty() ? "given as a command" : codec.id + " (a command)";
}

std::string verdict_headline(const Report& report) {
  const RunFacts& facts = report.facts;
  std::string_view verdict = facts.stopped_by_faults ? "Failed, incomplete" : "Failed";
  if (!report.no_verdict.empty()) verdict = facts.finished ? "No verdict" : "Unfinished";
  if (report.conclusion.passed)
    verdict = report.options.proves_nothing ? "Nothing found, which proves nothing" : "Passed";
  const std::uint64_t refused = count_in(facts.tally, "refused");
  return fmt::format("{}: {}{}, {}", verdict, counted(count_in(facts.tally, "cases"), "case"),
                     refused > 0 ? fmt::format(" ({} more refused)", with_commas(refused)) : "",
                     findings_phrase(report));
}

std::string verdict_sentence(const Report& report) {
  const auto& not_run = report.facts.rules.not_run;
  return fmt::format(
      "{}; codec {}, job {}; {}.", verdict_headline(report), codec_label(report.job.codec), report.job.name,
      not_run.empty() ? "every rule ran" : fmt::format("not run: {}", fmt::join(std::views::keys(not_run), ", ")));
}

}  // namespace markproof
