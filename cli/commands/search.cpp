// markproof search: cases beyond any bound, bred from those that reach new code or have a new shape.
#include <algorithm>
#include <cmath>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "cli/checking.hpp"
#include "cli/cluster_flags.hpp"
#include "coordinator/rounds.hpp"
#include "jobs/parts/cases_part.hpp"
#include "jobs/parts/job_workload.hpp"
#include "jobs/parts/search_part.hpp"
#include "jobs/rules/registry.hpp"

namespace markproof::cli {
namespace {

class SearchCommand final : public CheckingCommand {
 public:
  std::vector<Flag> flags() override {
    std::vector<Flag> all = join(
        {job_.flags(),
         {{"--cases", &cases_, "Stop after this many cases; the findings then depend only on --seed", "N"},
          {"--minutes", &minutes_, "Stop after this long", "M"},
          {"--seed", &seed_, "Another seed gives other cases (default: 1)", "S"},
          {"--corpus", &corpus_, "Start from what earlier searches kept in this folder, and keep more there", "DIR"},
          {"--save-cases", &save_cases_, "Add each class's example to this file, for a `cases` part of a job", "FILE"},
          {"--list-to", &list_to_, "Write the identity of every case that was tried to this file", "FILE"}},
         run_flags(),
         cluster_.flags(false)});
    // These choose among a space's cases, or write a baseline.
    constexpr std::array kNotForASearch{"--inline",         "--blocks",     "--case",  "--all-chunkings",
                                        "--baseline",       "--init",       "--lower", "--base",
                                        "--accept-changed", "--accept-new", "--repin"};
    std::erase_if(all, [&](const Flag& flag) { return std::ranges::count(kNotForASearch, flag.name) > 0; });
    return all;
  }

  Result<Verdict> run() override {
    if (cases_.has_value() == minutes_.has_value()) return fail("give --cases=N or --minutes=M, to say when to stop");
    if (cases_ && (*cases_ == 0 || *cases_ > SearchSettings().size()))
      return fail("--cases: expected 1 to 2^40, but got {}", *cases_);
    if (minutes_ && !(*minutes_ > 0 && std::isfinite(*minutes_))) return fail("--minutes: expected a number above 0");
    if (corpus_ == "" || save_cases_ == "" || list_to_ == "")
      return fail("--corpus, --save-cases and --list-to cannot be empty");
    if (std::error_code error; corpus_ && !std::filesystem::create_directories(*corpus_, error) && error) {
      return fail("--corpus: cannot make the folder {}: {}", printable(*corpus_), error.message());
    }
    // A mistake in that file must not cost a night's findings.
    if (save_cases_) TRY(add_to_cases_file(*save_cases_, {}, std::filesystem::perms::all));
    TRY(cluster_.apply(options_));
    job_.searched = true;
    job_.local = !cluster_.binds();
    report_.chosen.proves_nothing = true;
    if (corpus_) report_.chosen.known_classes_file = std::filesystem::path(*corpus_) / "classes.json";
    return check_job();
  }

 private:
  [[nodiscard]] std::filesystem::path corpus_file() const { return std::filesystem::path(*corpus_) / "corpus.toml"; }

  Result<> prepare(Job& job) override {
    job.baseline.clear();
    job.search = {.cases = cases_.value_or(0), .minutes = minutes_.value_or(0), .seed = seed_};
    if (is_searched_by_sampling(job)) {
      return save_cases_ ? fail("--save-cases is for Markdown; put a page that fails into your corpus of fixtures")
                         : Result<>();
    }
    const OpenedCodec opened = TRY(open_for_probing(job.codec));
    TRY(settle_dialect(job, opened.codec.get()));
    job.search->streams = !rules_for(CaseKind::Stream, job, opened.codec->capabilities()).empty();
    job.search->saves =
        !job.search->streams || !rules_for(CaseKind::RoundTrip, job, opened.codec->capabilities()).empty();
    job.codec.coverage = true;
    most_ = job.input_permissions();
    if (std::error_code error; corpus_ && std::filesystem::exists(corpus_file(), error)) {
      const InputFile file{corpus_file(), TRY(read_text_file(corpus_file(), kMaxJobInputBytes))};
      const auto kept = TRY(sources_in_cases_file(file));
      job.search->corpus.assign(kept.begin(), kept.end());
    }
    if (save_cases_) report_.on_conclusion = [this](const Conclusion& conclusion) { return save_examples(conclusion); };
    return {};
  }

  // The store holds what the workers discovered, from which the plan follows again.
  Result<> after_last_case(coordinator::RunStore& store, Job& job) override {
    if (!is_searched_by_sampling(job)) {
      const auto plan = TRY(make_search_plan(job));
      TRY(coordinator::Rounds(plan.get(), store).restore());
      job.search->sheets = plan->sheets();
      const std::size_t finders = plan->code_finders();
      fmt::print(stderr, "markproof: searched in {}; {}\n", counted(plan->sheets().size(), "round"),
                 finders > 0 ? counted(finders, "case") + " reached new code"
                             : "this codec gives no coverage, so shapes alone guided it");
      if (corpus_) TRY(keep_corpus(plan->corpus()));
    }
    return list_to_ ? list_cases_tried(store, job) : Result<>();
  }

  Result<> keep_corpus(std::vector<std::string> sources) const {
    fmt::print(stderr, "markproof: keeping {} in {}\n", counted(sources.size(), "source"),
               printable(corpus_file().native()));
    return write_file(corpus_file(), cases_file_of(std::move(sources)), most_);
  }

  Result<> list_cases_tried(const coordinator::RunStore& store, const Job& job) const {
    const auto workload = TRY(make_workload(job));
    const auto list = [&](std::FILE* file) -> Result<> {
      for (std::uint64_t index = 0, left = store.totals.done.size(); left > 0; ++index) {
        if (!store.totals.done.covers({index, index + 1})) continue;
        --left;
        if (const auto found = TRY(workload->case_at(index))) fmt::print(file, "{}\n", printable(found->identity));
      }
      return {};
    };
    return write_file_with(*list_to_, list, most_);
  }

  Result<> save_examples(const Conclusion& conclusion) const {
    std::vector<Case> examples;
    examples.reserve(conclusion.classes.size());
    for (const ClassCount& found : conclusion.classes) examples.push_back(found.example);
    const std::size_t added = TRY(add_to_cases_file(*save_cases_, examples, most_));
    fmt::print(stderr, "markproof: added {} to {}\n", counted(added, "case"), printable(*save_cases_));
    return {};
  }

  ClusterFlags cluster_;
  std::optional<std::uint64_t> cases_;
  std::optional<double> minutes_;
  std::uint64_t seed_ = 1;
  std::optional<std::string> corpus_;
  std::optional<std::string> save_cases_;
  std::optional<std::string> list_to_;
  std::filesystem::perms most_ = std::filesystem::perms::all;  // of a file that may quote the user's files
};

const Register<SearchCommand> kSearch("search", "Look for failures beyond any bound, guided by the codec's coverage",
                                      "markproof search --codec=my-codec.mjs --minutes=5 --corpus=corpus --out=run");

}  // namespace
}  // namespace markproof::cli
