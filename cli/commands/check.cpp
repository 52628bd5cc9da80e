// markproof check: a coordinator and its workers on this machine.
#include "cli/checking.hpp"

namespace markproof::cli {
namespace {

class CheckCommand final : public CheckingCommand {
 public:
  CheckCommand() { job_.local = true; }
  std::vector<Flag> flags() override { return join({job_flags(), run_flags()}); }
  Result<Verdict> run() override { return check_job(); }
};

const Register<CheckCommand> kCheck("check", "Check a codec on every case of a job, on all cores",
                                    "markproof check --codec=my-codec.mjs --inline=3 --out=run");

}  // namespace
}  // namespace markproof::cli
