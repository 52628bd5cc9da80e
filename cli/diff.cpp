// markproof diff: what is new, fixed and changed between two runs.
#include "jobs/report/diff.hpp"

#include "cli/command.hpp"
#include "cli/run.hpp"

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
    return TRY(print_diff(*before.store, *after.store)) ? Verdict::Pass : Verdict::Fail;
  }

 private:
  std::string before_;
  std::string after_;
};

const Register<DiffCommand> kDiff("diff", "Show the findings that are new, fixed or changed between two runs",
                                  "markproof diff monday tuesday");

}  // namespace
}  // namespace markproof::cli
