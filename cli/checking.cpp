#include "cli/checking.hpp"

#include <charconv>
#include <cstdio>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "cli/coverage.hpp"
#include "cli/estimate.hpp"
#include "jobs/parts/job_workload.hpp"
#include "results/corpus/corpus_run.hpp"
#include "results/report/report.hpp"

namespace markproof::cli {

using coordinator::Selection;

namespace {

// Earlier failures only set an order, which the store keeps; beyond this many ranges it is not worth the room.
constexpr std::size_t kMaxFirstRanges = 100000;

Result<Selection> select_shard(const std::string& text, const Workload& workload) {
  std::uint64_t number = 0;
  std::uint64_t count = 0;
  const char* end = text.data() + text.size();
  const char* slash = std::from_chars(text.data(), end, number).ptr;
  if (*slash != '/' || std::from_chars(slash + 1, end, count).ptr != end || number < 1 || number > count ||
      count > 100000) {
    return fail("--shard: expected K/N with K from 1 to N, and N at most 100000, but got {}", json_quote(text));
  }
  return Selection::shard(workload.sections(), number, count);
}

Result<Selection> select_failures_first(const std::string& folder, const Workload& workload) {
  const auto earlier = TRY(coordinator::RunStore::open(folder));
  if (earlier->header().fingerprint != workload.fingerprint()) {
    return fail("--failures-first: {} is a run of another job, space or bound", folder);
  }
  Selection selection = TRY(Selection::failures_of(*earlier, kMaxFirstRanges));
  selection.append_the_rest(workload.size());
  return selection;
}

// A run folder may come from anywhere. What came with it runs only if the user names it.
Result<> check_safe_to_run(const CodecSpec& codec, const std::string& folder) {
  namespace fs = std::filesystem;
  if (codec.is_command()) return fail("{} is a run of a command, which is not stored; give that command again", folder);
  if (is_built_in(codec)) return {};
  std::error_code error;
  const fs::path named = fs::absolute(codec.name, error).lexically_normal();
  for (const fs::path& module : {named, fs::weakly_canonical(codec.name, error)}) {
    for (fs::path above = module; above.has_relative_path();) {
      above = above.parent_path();
      if (!fs::equivalent(above, folder, error)) continue;
      return fail("the codec of {} lies inside that folder; to run it, give --codec={}", folder,
                  shell_word(codec.name));
    }
  }
  return {};
}

Result<> list_cases(const Workload& workload, const Selection& selection) {
  for (const Range range : selection.indexes({0, selection.size()})) {
    for (std::uint64_t index = range.begin; index < range.end && std::ferror(stdout) == 0; ++index) {
      if (const auto found = TRY(workload.case_at(index))) std::puts(printable(found->identity).c_str());
    }
  }
  return {};
}

}  // namespace

std::vector<Flag> CheckingCommand::job_flags() {
  return join({job_.flags(),
               {codec_.coverage_flag(),
                {"--list", &list_, "Print each case's identity, and check nothing"},
                {"--estimate", &estimate_, "Print the job's size and how long it would take, from a sample"},
                {"--shard", &shard_, "Check only the Kth of N parts; `merge` puts them together", "K/N"},
                {"--failures-first", &failures_first_, "Begin with the cases that failed in this run", "RUN_DIR"}}});
}

std::vector<Flag> CheckingCommand::run_flags() {
  return join({codec_.flags(),
               {{"--jobs", &jobs_, "Worker processes on this machine", "N"},
                {"--out", &options_.out, "The folder for the run store and the reports", "DIR"},
                {"--resume", &options_.resume, "Go on with the run in --out, if there is one"}},
               report_.flags()});
}

Result<> CheckingCommand::select(const Workload& workload) {
  if (shard_ && failures_first_) return fail("give --shard or --failures-first, not both");
  if (failures_first_) options_.selection = TRY(select_failures_first(*failures_first_, workload));
  if (shard_) {
    options_.selection = TRY(select_shard(*shard_, workload));
    options_.scope = "--shard";
  }
  return {};
}

Result<Verdict> CheckingCommand::check_job() {
  if (options_.out && !list_ && !estimate_) TRY(clear_out_folder(*options_.out));
  Job job = TRY(load());
  TRY(codec_.apply(job.codec));
  TRY(prepare(job));
  options_.arguments = words();
  if (list_ || estimate_ || shard_ || failures_first_) {
    const auto workload = TRY(make_workload(job));
    TRY(select(*workload));
    if (list_ && estimate_) return fail("give --list or --estimate, not both");
    if (list_) TRY(list_cases(*workload, options_.selection.value_or(Selection::whole(workload->size()))));
    const std::size_t jobs = TRY(worker_count(jobs_));
    if (estimate_) TRY(print_estimate(job, *workload, jobs));
    if (list_ || estimate_) return Verdict::Pass;
  }
  return run_and_report(std::move(job));
}

Result<Verdict> CheckingCommand::check_failures(const std::string& folder) {
  if (!job_.words().empty() || job_.case_text || list_ || estimate_ || shard_ || failures_first_) {
    return fail("a rerun takes its job and cases from {}, so no flag may choose them", folder);
  }
  if (std::error_code absent; options_.out && std::filesystem::equivalent(*options_.out, folder, absent)) {
    return fail("--out names the run to rerun, which would be lost; give it a folder of its own");
  }
  if (options_.out) TRY(clear_out_folder(*options_.out));
  auto [earlier, job] = TRY(open_run(folder));
  if (!codec_.names_a_codec()) TRY(check_safe_to_run(job.codec, folder));
  TRY(codec_.apply(job.codec));
  if (TRY(make_workload(job))->fingerprint() != earlier->header().fingerprint) {
    return fail("cannot rerun {}: this markproof numbers or checks its cases differently", folder);
  }
  if (!earlier->facts().finished) {
    std::fprintf(stderr, "markproof: %s did not finish; rerunning the failures that it has\n",
                 printable(folder).c_str());
  }
  options_.selection = TRY(Selection::failures_of(*earlier));
  if (const auto gated = TRY(corpus::CorpusRun::of(*earlier, job)); gated && !gated->corpus_findings().empty()) {
    const std::string left =
        fmt::format("{} has findings about the corpus as a whole, which only a whole run can check", folder);
    if (options_.selection->size() == 0) return fail("{}", left);
    std::fprintf(stderr, "markproof: %s\n", printable(left).c_str());
  }
  options_.scope = "rerun";
  options_.arguments = earlier->header().arguments;
  earlier.reset();
  fmt::print(stderr, "markproof: rerunning {} with the codec {}\n", counted(options_.selection->size(), "failing case"),
             printable(codec_label(job.codec)));
  return run_and_report(std::move(job), folder);
}

Result<Verdict> CheckingCommand::run_and_report(Job job, const std::optional<std::string>& rerun_of) {
  report_.apply(job);
  codec_.quote(options_.arguments);
  // A coordinator has workers of its own only if asked to.
  options_.jobs = options_.bind && jobs_.value_or(0) == 0 ? 0 : TRY(worker_count(jobs_));
  TRY(report_.options(job, options_.scope));

  options_.before_dismissal = [&](coordinator::RunStore& store, Helpers& helpers) -> Result<> {
    TRY(after_last_case(store, job));
    if (report_.chosen.proves_nothing) TRY(store.end_search(encode_job(job)));
    return report_.examine(store, job, &helpers);
  };
  const Run run = TRY(run_job(job, options_));
  if (!run.ending) {
    // What stopped the run matters more than metrics that cannot be written either.
    std::ignore = report_.leave_metrics(*run.store, job, options_.out);
    return std::unexpected(run.ending.error());
  }
  if (!run.store->has_evidence()) TRY(report_.examine(*run.store, job, nullptr));
  if (codec_.coverage) TRY(report_coverage(job, run.store->totals.reached, options_.out));
  const auto earlier = rerun_of ? TRY(RunForReports::open(*rerun_of)) : nullptr;
  if (earlier) report_.chosen.earlier.emplace(earlier->examined());
  return report_.report(*run.store, job, options_.out, options_.status);
}

}  // namespace markproof::cli
