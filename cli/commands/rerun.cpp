// markproof rerun: an earlier run's failing cases, against today's codec.
#include "cli/checking.hpp"

namespace markproof::cli {
namespace {

class RerunCommand final : public CheckingCommand {
 public:
  std::vector<Flag> flags() override {
    return join({{{"run", &folder_, "The folder of the earlier run", "RUN_DIR", {}, true}}, run_flags()});
  }
  Result<Verdict> run() override { return check_failures(folder_); }

 private:
  std::string folder_;
};

const Register<RerunCommand> kRerun("rerun", "Check only a run's failing cases, against today's codec",
                                    "markproof rerun run --out=after-fix");

}  // namespace
}  // namespace markproof::cli
