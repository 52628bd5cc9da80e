// markproof coordinator: a run that workers on other machines join.
#include "cli/checking.hpp"
#include "cli/cluster_flags.hpp"

namespace markproof::cli {
namespace {

class CoordinatorCommand final : public CheckingCommand {
 public:
  std::vector<Flag> flags() override {
    return join({cluster_.flags(true),
                 {{"--rerun", &rerun_, "Check only this run's failing cases", "RUN_DIR"}},
                 job_flags(),
                 run_flags()});
  }

  Result<Verdict> run() override {
    TRY(cluster_.apply(options_));
    return rerun_ ? check_failures(*rerun_) : check_job();
  }

 private:
  ClusterFlags cluster_;
  std::optional<std::string> rerun_;
};

const Register<CoordinatorCommand> kCoordinator(
    "coordinator", "Share a job out to workers that connect over the network",
    "markproof coordinator nightly --bind=tcp://0.0.0.0:5555 --secret-file=secret --out=run --resume");

}  // namespace
}  // namespace markproof::cli
