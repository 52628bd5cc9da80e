#include "cli/report_flags.hpp"

#include <unistd.h>

#include "base/files.hpp"
#include "base/platform/system.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "coordinator/metrics.hpp"
#include "jobs/parts/job_workload.hpp"
#include "results/corpus/corpus_run.hpp"
#include "results/corpus/outcome.hpp"
#include "results/report/out_folder.hpp"
#include "results/triage/blame.hpp"
#include "results/triage/forked_helpers.hpp"
#include "results/triage/investigate.hpp"

namespace markproof::cli {

namespace {

std::string why_baseline_is_skipped(const Job& job, const std::string& scope) {
  if (!scope.empty() || !job.altered) return scope;
  if (!job.case_filter.empty()) return "--case";
  return job.half.empty() ? "a flag that changes the job's cases" : "--part";
}

Result<> save_metrics(const coordinator::RunState& state, const Job& job, const std::optional<std::string>& out,
                      const std::optional<std::string>& pushgateway) {
  // A gateway that is down does not take the verdict away; the alert on the last complete pass reports it.
  if (pushgateway) {
    const Result<> pushed = coordinator::push_metrics(state, TRY(coordinator::pushgateway_url(*pushgateway)));
    if (!pushed) std::fprintf(stderr, "markproof: %s\n", printable(pushed.error().message).c_str());
  }
  if (!out) return {};
  return write_file(std::filesystem::path(*out) / "metrics.prom", coordinator::render_metrics(state),
                    job.input_permissions());
}

Result<Evidence> gather_evidence(const coordinator::RunStore& store, const Job& job, std::optional<std::uint64_t> steps,
                                 Helpers* helpers) {
  const RunFacts& facts = store.facts();
  const std::uint64_t findings = store.totals.finding_count();
  if (findings == 0 && !facts.is_rerun) return Evidence();
  if (findings > 0 && steps != 0 && isatty(STDERR_FILENO) != 0)
    fmt::print(stderr, "markproof: grouping {}\n", counted(findings, "finding"));
  const auto workload = TRY(make_workload(job));
  ForkedHelpers forked(*workload, job.codec, usable_cores());
  const coordinator::Selection& selection = store.header().selection;
  const Inquiry inquiry{steps, facts.is_rerun ? selection.indexes({0, selection.size()}) : std::vector<Range>()};
  Evidence evidence = TRY(investigate(store, job, *workload, helpers != nullptr ? *helpers : forked, inquiry));
  if (!forked.codec_build().empty() && forked.codec_build() != facts.codec_build) {
    evidence.notes.emplace_back(
        "Findings were grouped with another build of the codec than the one that the run checked.");
    evidence.losses.clear();
  }
  if (facts.finished) find_places(evidence, job, *workload);
  return evidence;
}

}  // namespace

std::vector<Flag> ReportFlags::flags() {
  BaselineOptions& baseline = chosen.baseline;
  return {{"--baseline", &baseline.file, "The file of known findings; \"\" for none", "FILE"},
          {"--init", &baseline.init, "Seed the baseline with the rules that it lacks"},
          {"--lower", &baseline.lower, "Remove from the baseline the findings that are gone"},
          {"--accept-changed", &baseline.accept_changed, "Rewrite the baseline's signatures that have changed"},
          {"--accept-new", &baseline.accept_new, "Trade the baseline's fixed findings for the new ones, and record why",
           "REASON"},
          {"--repin", &baseline.repin, "Change the baseline's pinned bound and counts, and record why", "REASON"},
          {"--base", &baseline.base, "Fail if the baseline has grown since this Git ref", "GIT_REF"},
          {"--max-findings", &chosen.max_findings, "The most findings in findings.jsonl", "N"},
          {"--shrink-steps", &shrink_steps, "Sources that grouping may try; 0 turns it off", "N"},
          {"--pushgateway", &pushgateway, "Push the final metrics to this Prometheus Pushgateway", "URL"}};
}

void ReportFlags::apply(Job& job) const {
  job.baseline = chosen.baseline.file.value_or(job.baseline);
  job.max_findings = chosen.max_findings.value_or(job.max_findings);
}

Result<> ReportFlags::examine(coordinator::RunStore& store, const Job& job, Helpers* helpers) const {
  auto evidence = gather_evidence(store, job, shrink_steps, helpers);
  // The verdict needs no classes, but under a baseline it needs what files lose.
  if (!evidence && (helpers != nullptr || !job.baseline.empty())) return std::unexpected(evidence.error());
  return store.keep_evidence(evidence ? *evidence
                                      : Evidence{.notes{"Findings are not grouped: " + evidence.error().message}});
}

Result<> ReportFlags::examine_stored(const coordinator::RunStore& store, const Job& job, const CodecFlags& given) {
  const std::optional<Evidence> kept = TRY(store.evidence());
  chosen.may_run_codec = given.names_a_codec() || is_built_in(job.codec);
  if (shrink_steps == 0 || store.totals.finding_count() == 0 || (kept && !given.names_a_codec() && !shrink_steps))
    return {};
  if (!chosen.may_run_codec) {
    chosen.notes.emplace_back(
        "To have these findings grouped anew, name the codec again; no code that a stored run names is run.");
    return {};
  }
  auto evidence = gather_evidence(store, job, shrink_steps, nullptr);
  if (!evidence) {
    chosen.notes.push_back("Findings were not grouped anew: " + evidence.error().message);
    return {};
  }
  regrouped = *std::move(evidence);
  if (kept && !kept->losses.empty()) regrouped->losses = kept->losses;
  return {};
}

Result<ConcludeOptions> ReportFlags::options(const Job& job, const std::string& scope) const {
  ConcludeOptions all = chosen;
  all.baseline.file = job.baseline.empty() ? std::nullopt : std::optional(job.baseline);
  all.baseline.skipped_by = chosen.proves_nothing ? "a search" : why_baseline_is_skipped(job, scope);
  TRY(check_baseline_options(all.baseline));
  if (pushgateway) TRY(coordinator::pushgateway_url(*pushgateway));
  return all;
}

Result<Verdict> ReportFlags::report(const coordinator::RunStore& store, const Job& job,
                                    const std::optional<std::string>& out, coordinator::StatusServer* status) const {
  ConcludeOptions all = TRY(options(job, store.header().scope));
  const Evidence evidence = regrouped ? *regrouped : TRY(store.evidence()).value_or(Evidence());
  all.evidence = &evidence;
  all.proves_nothing |= store.facts().is_search;
  all.out = out;
  all.arguments = store.header().arguments;
  const Result<Conclusion> conclusion =
      corpus::is_corpus_run(job) ? corpus::conclude_corpus(store, job, all) : conclude(store, all);
  const coordinator::RunState state{store, job.name, false, {}, {}, conclusion ? &*conclusion : nullptr};
  if (status != nullptr) status->publish(coordinator::render_metrics(state), false);
  const Result<> saved = save_metrics(state, job, out, pushgateway);
  const bool passed = TRY(conclusion).passed;
  TRY(saved);
  if (on_conclusion) TRY(on_conclusion(*conclusion));
  return passed ? Verdict::Pass : Verdict::Fail;
}

Result<> ReportFlags::leave_metrics(const coordinator::RunStore& store, const Job& job,
                                    const std::optional<std::string>& out) const {
  return save_metrics({store, job.name}, job, out, pushgateway);
}

bool is_built_in(const CodecSpec& codec) {
  return !codec.is_command() && (codec.name == "markproof" || codec.name == "cmark-gfm");
}

Result<> clear_out_folder(const std::string& folder) {
  if (folder.empty()) return fail("--out is empty");
  if (coordinator::RunStore::supersede(folder)) TRY(remove_reports(folder));
  return check_out_folder(folder);
}

Result<std::unique_ptr<RunForReports>> RunForReports::open(const std::string& folder) {
  auto run = std::make_unique<RunForReports>();
  run->stored_ = TRY(open_run(folder));
  run->judged_ = TRY(corpus::CorpusRun::of(*run->stored_.store, run->stored_.job));
  run->evidence_ = TRY(run->stored_.store->evidence()).value_or(Evidence());
  return run;
}

}  // namespace markproof::cli
