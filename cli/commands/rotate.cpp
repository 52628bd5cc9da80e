// markproof rotate: what follows a nightly run in a folder of runs. docs/nightly.md describes it.
#include <algorithm>
#include <chrono>
#include <functional>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/report_flags.hpp"
#include "coordinator/metrics_group.hpp"
#include "results/corpus/outcome.hpp"
#include "results/report/out_folder.hpp"

namespace markproof::cli {
namespace {

constexpr const char* kLatestLink = "latest";
constexpr const char* kLoweredBaseline = "baseline.json";
// Where the chart keeps a copy of the run that a rerun takes its cases from.
constexpr const char* kRerunSource = "rerun-of";

class RotateCommand final : public Command {
  using Path = std::filesystem::path;

 public:
  std::vector<Flag> flags() override {
    return {{"run", &given_, "The folder of one run, among those of the others", "RUN_DIR", {}, true},
            {"--keep", &keep_, "Delete the oldest runs beside it, until N are left", "N"}};
  }

  Result<Verdict> run() override {
    if (keep_ == 0) return fail("--keep: expected 1 or more");
    std::error_code error;
    folder_ = std::filesystem::canonical(given_, error);
    if (error || !std::filesystem::is_directory(folder_, error)) return fail("{} is no folder", given_);
    if (!runs_in(folder_).empty()) return fail("{} holds several runs; name the folder of one", given_);
    latest_ = folder_.parent_path() / kLatestLink;
    const Result<> recorded = has(folder_ / "summary.json") ? record() : Result<>();
    // A full disk may be why the run could not be recorded.
    if (keep_) TRY(prune());
    TRY(recorded);
    return Verdict::Pass;
  }

 private:
  static bool has(const Path& path) {
    std::error_code ignored;
    return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
  }

  // Newest first. Links are not followed: they may lead anywhere.
  static std::vector<std::pair<std::filesystem::file_time_type, Path>> runs_in(const Path& folder) {
    std::vector<std::pair<std::filesystem::file_time_type, Path>> runs;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
      if (entry.is_symlink(error) || entry.path().filename().native().ends_with(kRerunSource)) continue;
      if (const auto written = last_write_time(entry.path() / "run.db", error); !error)
        runs.emplace_back(written, entry.path());
    }
    std::ranges::sort(runs, std::greater());
    return runs;
  }

  [[nodiscard]] Result<> record() const {
    const auto [store, job] = TRY(open_run(folder_));
    if (!coordinator::is_complete_pass(*store, job)) {
      fmt::print(stderr, "markproof: {} is no complete pass, so `latest` stays\n", printable(given_));
      return {};
    }
    if (const Result<> lowered = write_baseline(*store, job); !lowered)
      fmt::print(stderr, "markproof: this run gives no {}: {}\n", kLoweredBaseline, printable(lowered.error().message));
    if (const auto last = open_run(latest_); last && last->store->totals.ended_at > store->totals.ended_at) return {};
    std::error_code error;
    if (has(latest_) && !is_symlink(latest_, error)) return fail("{} is in the way: it is no link", latest_.string());
    const Path link = folder_ / ".latest";
    remove(link, error);
    create_directory_symlink(folder_.filename(), link, error);
    if (!error) rename(link, latest_, error);
    if (error) return fail("cannot write {}: {}", latest_.string(), error.message());
    fmt::print(stderr, "markproof: `latest` is {}\n", printable(folder_.filename().native()));
    return {};
  }

  // The run's own baseline without the findings that are gone, or a first one if it had none. The work is done on a
  // copy, which is kept if the ratchet accepts it or rewrites it.
  [[nodiscard]] Result<> write_baseline(const coordinator::RunStore& store, Job job) const {
    const Path draft = folder_ / ".baseline.json";
    std::error_code error;
    remove(draft, error);
    ReportFlags report;
    (job.baseline.empty() ? report.chosen.baseline.init : report.chosen.baseline.lower) = true;
    if (!job.baseline.empty()) {
      const Path known = Path(store.header().directory) / job.baseline;
      const std::string content = TRY(read_file(known));
      TRY(write_file(draft, content, readers_of(known)));
      last_write_time(draft, {}, error);
    }
    const auto copied = last_write_time(draft, error);
    job.baseline = draft;
    const Result<Conclusion> conclusion = judge(report, store, job);
    const bool is_sound = conclusion && (conclusion->passed || last_write_time(draft, error) != copied);
    if (is_sound) rename(draft, folder_ / kLoweredBaseline, error);
    if (is_sound && !error) return {};
    const std::string reason = !conclusion ? conclusion.error().message
                               : is_sound  ? error.message()
                                           : "it does not fit its baseline; its report says why";
    remove(draft, error);
    return fail("{}", reason);
  }

  static Result<Conclusion> judge(const ReportFlags& report, const coordinator::RunStore& store, const Job& job) {
    ConcludeOptions options = TRY(report.options(job, store.header().scope));
    const Evidence evidence = TRY(store.evidence()).value_or(Evidence());
    options.evidence = &evidence;
    options.quiet = true;
    return corpus::is_corpus_run(job) ? corpus::conclude_corpus(store, job, options) : conclude(store, options);
  }

  // It spares this run, the last complete pass, and runs that may be going on.
  [[nodiscard]] Result<> prune() const {
    std::error_code error;
    const Path last_pass = canonical(latest_, error);
    const auto yesterday = std::filesystem::file_time_type::clock::now() - std::chrono::hours(24);
    std::uint64_t kept = 1;
    for (const auto& [written, old] : runs_in(folder_.parent_path())) {
      if (old == folder_ || ++kept <= *keep_ || old == last_pass) continue;
      if (has(old / "summary.json") || written < yesterday) TRY(delete_run(old));
    }
    return {};
  }

  // Only what a run writes: any other file in its folder is someone's own.
  static Result<> delete_run(const Path& old) {
    TRY(remove_reports(old));
    std::error_code error;
    for (const char* name : {kLoweredBaseline, kRerunSource, "ir-diffs", "ir-roundtrip.html", "ir-coverage.json",
                             "ir-benchmarks.json", "run.db-wal", "run.db-shm", "run.db-journal", "run.db"}) {
      remove_all(old / name, error);
      if (error) return fail("cannot delete {}: {}", (old / name).string(), error.message());
    }
    const bool is_gone = remove(old, error);
    fmt::print(stderr, "markproof: deleted the old run {}{}\n", printable(old.filename().native()),
               is_gone ? "" : ", but not the other files in its folder");
    return {};
  }

  std::string given_;
  std::optional<std::uint64_t> keep_;
  Path folder_;
  Path latest_;
};

const Register<RotateCommand> kRotate("rotate",
                                      "After a nightly run: lower its baseline, link it as latest, prune old runs",
                                      "markproof rotate runs/2026-01-02 --keep=30");

}  // namespace
}  // namespace markproof::cli
