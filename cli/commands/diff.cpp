// markproof diff: what is new, fixed and changed between two runs.
#include "results/report/diff.hpp"

#include "cli/report_flags.hpp"

namespace markproof::cli {
namespace {

class DiffCommand final : public Command {
 public:
  std::vector<Flag> flags() override {
    return {{"before", &before_, "The folder of the earlier run", "RUN_A", {}, true},
            {"after", &after_, "The folder of the later run", "RUN_B", {}, true}};
  }

  Result<Verdict> run() override {
    const auto before = TRY(RunForReports::open(before_));
    const auto after = TRY(RunForReports::open(after_));
    return TRY(print_diff(before->examined(), after->examined())) ? Verdict::Pass : Verdict::Fail;
  }

 private:
  std::string before_;
  std::string after_;
};

const Register<DiffCommand> kDiff("diff",
                                  "Show the classes and findings that are new, fixed or changed between two runs",
                                  "markproof diff monday tuesday");

}  // namespace
}  // namespace markproof::cli
