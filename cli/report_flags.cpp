#include "cli/report_flags.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "coordinator/metrics.hpp"
#include "results/corpus/outcome.hpp"

namespace markproof::cli {

namespace {

std::string why_baseline_is_skipped(const Job& job, const std::string& scope) {
  if (!scope.empty() || !job.altered) return scope;
  if (!job.case_filter.empty()) return "--case";
  return job.half.empty() ? "a flag that changes the job's cases" : "--part";
}

Result<> save_metrics(const coordinator::RunState& state, const std::optional<std::string>& out,
                      const std::optional<std::string>& pushgateway) {
  // A gateway that is down does not take the verdict away; the alert on the last complete pass reports it.
  if (pushgateway) {
    const Result<> pushed = coordinator::push_metrics(state, TRY(coordinator::pushgateway_url(*pushgateway)));
    if (!pushed) std::fprintf(stderr, "markproof: %s\n", printable(pushed.error().message).c_str());
  }
  if (!out) return {};
  return write_file(std::filesystem::path(*out) / "metrics.prom", coordinator::render_metrics(state));
}

}  // namespace

std::vector<Flag> ReportFlags::flags() {
  return {{"--baseline", &baseline.file, "The file of known findings; \"\" for none", "FILE"},
          {"--init", &baseline.init, "Seed the baseline with the rules that it lacks"},
          {"--lower", &baseline.lower, "Remove from the baseline the findings that are gone"},
          {"--accept-changed", &baseline.accept_changed, "Rewrite the baseline's signatures that have changed"},
          {"--repin", &baseline.repin, "Change the baseline's pinned bound and counts, and record why", "REASON"},
          {"--base", &baseline.base, "Fail if the baseline has grown since this Git ref", "GIT_REF"},
          {"--max-findings", &max_findings, "The most findings in findings.jsonl", "N"},
          {"--shrink-steps", &shrink_steps, "Sources that shrinking may try; 0 turns it off", "N"},
          {"--pushgateway", &pushgateway, "Push the final metrics to this Prometheus Pushgateway", "URL"}};
}

void ReportFlags::apply(Job& job) const {
  job.baseline = baseline.file.value_or(job.baseline);
  job.max_findings = max_findings.value_or(job.max_findings);
}

void ReportFlags::distrust_stored_command(const Job& job, const CodecFlags& given) {
  if (!job.codec.command.empty() && !given.command) shrink_steps = 0;
}

Result<ConcludeOptions> ReportFlags::options(const Job& job, const std::string& scope) const {
  ConcludeOptions all{.max_findings = max_findings, .shrink_steps = shrink_steps, .baseline = baseline};
  if (!job.case_filter.empty()) all.case_text = job.case_filter;
  all.baseline.file = job.baseline.empty() ? std::nullopt : std::optional(job.baseline);
  all.baseline.skipped_by = why_baseline_is_skipped(job, scope);
  TRY(check_baseline_options(all.baseline));
  if (pushgateway) TRY(coordinator::pushgateway_url(*pushgateway));
  return all;
}

Result<Verdict> ReportFlags::report(const coordinator::RunStore& store, const Job& job,
                                    const std::optional<std::string>& out, coordinator::StatusServer* status) const {
  ConcludeOptions all = TRY(options(job, store.header().scope));
  all.out = out;
  all.arguments = store.header().arguments;
  const Result<Conclusion> conclusion = corpus::conclude_with_gates(store, all);
  const coordinator::RunState state{store, job.name, false, {}, {}, conclusion ? &*conclusion : nullptr};
  if (status != nullptr) status->publish(coordinator::render_metrics(state), false);
  const Result<> saved = save_metrics(state, out, pushgateway);
  const bool passed = TRY(conclusion).passed;
  TRY(saved);
  return passed ? Verdict::Pass : Verdict::Fail;
}

Result<> ReportFlags::leave_metrics(const coordinator::RunStore& store, const Job& job,
                                    const std::optional<std::string>& out) const {
  return save_metrics({store, job.name}, out, pushgateway);
}

}  // namespace markproof::cli
