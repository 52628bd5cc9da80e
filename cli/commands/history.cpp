// markproof history: trends over stored runs, and the criteria for promoting a codec.
#include "results/history/history.hpp"

#include <algorithm>
#include <cstdio>
#include <ctime>

#include "base/files.hpp"
#include "cli/command.hpp"
#include "cli/run.hpp"

namespace markproof::cli {
namespace {

class HistoryCommand final : public Command {
 public:
  std::vector<Flag> flags() override {
    return {{"runs", &folder_, "A folder that holds the folders of runs, at any depth", "RUNS_DIR", {}, true},
            {"--codec", &codec_, "The codec to promote (default: markproof)", "CODEC"},
            {"--replaces", &replaces_, "The codec that it would replace", "CODEC"},
            {"--json", &json_, "Print one line of JSON"},
            {"--gate", &gate_, "Exit 1 unless every criterion is met"}};
  }

  Result<Verdict> run() override {
    const std::vector<corpus::PastRun> runs = TRY(read_runs());
    corpus::Candidacy candidacy{.codec = as_stored(codec_.value_or("markproof"), runs), .now = std::time(nullptr)};
    if (replaces_) candidacy.replaces = as_stored(*replaces_, runs);
    if (candidacy.replaces == candidacy.codec) return fail("--replaces names the codec to promote");
    const auto criteria = corpus::judge_promotion(runs, candidacy);
    std::fputs((json_ ? corpus::history_json : corpus::history_text)(runs, candidacy, criteria).c_str(), stdout);
    return gate_ && !std::ranges::all_of(criteria, &corpus::Criterion::met) ? Verdict::Fail : Verdict::Pass;
  }

 private:
  // A module goes by its file's name, a command by its whole text.
  static std::string as_stored(const std::string& codec, const std::vector<corpus::PastRun>& runs) {
    if (std::ranges::count(runs, codec, &corpus::PastRun::codec) > 0) return codec;
    return std::filesystem::path(codec).filename();
  }

  // A run that cannot be read is an error: it may be the one that breaks a streak.
  [[nodiscard]] Result<std::vector<corpus::PastRun>> read_runs() const {
    std::vector<corpus::PastRun> runs;
    for (const std::filesystem::path& path : TRY(find_files(folder_, {".db"}))) {
      // The chart keeps a copy of a run within its rerun.
      if (path.filename() != "run.db" || path.parent_path().filename() == "rerun-of") continue;
      const std::string folder = path.has_parent_path() ? path.parent_path().string() : ".";
      const StoredRun stored = TRY(open_run(folder));
      runs.push_back(TRY(corpus::summarise_run(folder, *stored.store, stored.job)));
    }
    if (runs.empty()) return fail("{} holds no run; `--out=DIR` makes one", folder_);
    std::ranges::stable_sort(runs, {}, [](const corpus::PastRun& run) { return run.facts.started_at; });
    return runs;
  }

  std::string folder_;
  std::optional<std::string> codec_;
  std::optional<std::string> replaces_;
  bool json_ = false;
  bool gate_ = false;
};

const Register<HistoryCommand> kHistory("history", "Show trends over stored runs, and whether a codec may be promoted",
                                        "markproof history runs --replaces=old-converter.py");

}  // namespace
}  // namespace markproof::cli
