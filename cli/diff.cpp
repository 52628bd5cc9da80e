// markproof diff: what is new, fixed and changed between two runs.
#include "results/report/diff.hpp"

#include "cli/command.hpp"
#include "cli/run.hpp"
#include "results/corpus/gated_run.hpp"

namespace markproof::cli {
namespace {

class DiffCommand final : public Command {
 public:
  std::vector<Flag> flags() override {
    return {{"before", &before_, "The folder of the earlier run", "RUN_A", {}, true},
            {"after", &after_, "The folder of the later run", "RUN_B", {}, true}};
  }

  Result<Verdict> run() override {
    const StoredRun before = TRY(open_run(before_));
    const StoredRun after = TRY(open_run(after_));
    const std::unique_ptr<FinishedRun> gated_before = TRY(corpus::GatedRun::of(*before.store, before.job));
    const std::unique_ptr<FinishedRun> gated_after = TRY(corpus::GatedRun::of(*after.store, after.job));
    const FinishedRun& first = gated_before ? *gated_before : *before.store;
    const FinishedRun& second = gated_after ? *gated_after : *after.store;
    return TRY(print_diff(first, second)) ? Verdict::Pass : Verdict::Fail;
  }

 private:
  std::string before_;
  std::string after_;
};

const Register<DiffCommand> kDiff("diff", "Show the findings that are new, fixed or changed between two runs",
                                  "markproof diff monday tuesday");

}  // namespace
}  // namespace markproof::cli
