#include "cli/flags.hpp"

#include <cstdio>

#include "base/files.hpp"
#include "base/text.hpp"
#include "coordinator/metrics.hpp"
#include "jobs/parts/job_file.hpp"
#include "results/corpus/outcome.hpp"

namespace markproof::cli {

namespace {

constexpr std::uint64_t kMaxJobs = 1024;

Result<std::optional<std::uint32_t>> narrow_bound(std::string_view flag, std::optional<std::uint64_t> value) {
  if (value > std::uint64_t{UINT32_MAX}) return fail("{}={} is too large: the number of cases overflows", flag, *value);
  return std::optional<std::uint32_t>(value);
}

template <typename T>
void quote_flag(std::vector<std::string>& words, std::string_view flag, const std::optional<T>& value) {
  if (value) words.push_back(fmt::format("{}={}", flag, *value));
}

std::string why_baseline_is_skipped(const Job& job, const std::string& scope) {
  if (!scope.empty() || !job.altered) return scope;
  if (!job.case_filter.empty()) return "--case";
  return job.part.empty() ? "a flag that changes the job's cases" : "--part";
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

std::vector<Flag> join(std::initializer_list<std::vector<Flag>> groups) {
  std::vector<Flag> all;
  for (const auto& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

Result<std::size_t> worker_count(std::optional<std::uint64_t> jobs) {
  if (!jobs) return worker::usable_cores();
  if (*jobs < 1 || *jobs > kMaxJobs) return fail("--jobs: expected 1 to {}, but got {}", kMaxJobs, *jobs);
  return *jobs;
}

Result<> check_seconds(std::string_view flag, std::optional<double> seconds) {
  if (seconds && *seconds <= 0) return fail("{}: expected more than 0 seconds", flag);
  return {};
}

std::vector<Flag> CodecFlags::flags() {
  return {{"--codec", &name, "The codec: markproof, cmark-gfm, FILE.mjs or FILE.py", "CODEC"},
          {"--codec-command", &command, "A shell command that speaks the adapter protocol", "COMMAND"},
          {"--codec-id", &id, "Names the build of that command's codec", "TEXT"}};
}

Result<> CodecFlags::apply(CodecSpec& spec) const {
  if (name && command) return fail("give --codec or --codec-command, not both");
  if (name == "" || command == "") return fail("{} is empty", name ? "--codec" : "--codec-command");
  if (name || command) {
    spec.name = name.value_or(CodecSpec().name);
    spec.command = command.value_or("");
    spec.id.clear();
  }
  if (id && spec.command.empty()) return fail("--codec-id goes with --codec-command");
  spec.id = id.value_or(spec.id);
  return {};
}

void CodecFlags::quote(std::vector<std::string>& words) const {
  if (name || command) std::erase_if(words, [](const std::string& word) { return word.starts_with("--codec"); });
  quote_flag(words, "--codec", name);
  quote_flag(words, "--codec-command", command);
  quote_flag(words, "--codec-id", id);
}

std::vector<Flag> JobFlags::flags() {
  return {{"job", &job, "A .toml file, or the name of a shipped job (default: gate)", "JOB"},
          {"--inline", &inline_tokens, "The most tokens in a slot", "N"},
          {"--blocks", &blocks, "The most forms in a sequence", "N"},
          {"--size", &size, "The size budget of a case in the wide and document spaces", "N"},
          {"--part", &part, "Check only this half", "PART", {"round-trip", "stream"}},
          {"--case", &case_text, "Show in full each failing case whose identity contains TEXT", "TEXT"},
          {"--files", &files, "Check these Markdown files or folders in place of a space", "PATH"},
          {"--all-chunkings", &all_chunkings, "Stream files of any size at every chunking"},
          {"--deadline", &deadline, "A codec call that takes longer is a finding", "SECONDS"},
          {"--memory", &memory, "A codec that takes more memory has crashed", "MIB"}};
}

Result<Job> JobFlags::load() const {
  TRY(check_seconds("--deadline", deadline));
  if (memory && *memory < 64) return fail("--memory: expected 64 MiB or more, but got {}", *memory);
  const JobOverrides overrides{.inline_tokens = TRY(narrow_bound("--inline", inline_tokens)),
                               .blocks = TRY(narrow_bound("--blocks", blocks)),
                               .size = TRY(narrow_bound("--size", size)),
                               .part = part,
                               .case_filter = case_text.value_or(""),
                               .files = {files.begin(), files.end()},
                               .all_chunkings = all_chunkings};
  Job loaded = TRY(load_job(job.value_or("gate"), overrides));
  loaded.codec.deadline_seconds = deadline.value_or(loaded.codec.deadline_seconds);
  loaded.codec.memory_mib = memory.value_or(loaded.codec.memory_mib);
  return loaded;
}

std::vector<std::string> JobFlags::words() const {
  std::vector<std::string> all;
  if (job) all.push_back(*job);
  if (!files.empty()) all.emplace_back("--files");
  all.insert(all.end(), files.begin(), files.end());
  quote_flag(all, "--inline", inline_tokens);
  quote_flag(all, "--blocks", blocks);
  quote_flag(all, "--size", size);
  quote_flag(all, "--deadline", deadline);
  quote_flag(all, "--memory", memory);
  if (!part.empty()) all.push_back("--part=" + part);
  if (all_chunkings) all.emplace_back("--all-chunkings");
  return all;
}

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
