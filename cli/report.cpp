// markproof report: a stored run's summary and reports again, and its baseline update.
#include "cli/report_flags.hpp"

namespace markproof::cli {
namespace {

class ReportCommand final : public Command {
 public:
  std::vector<Flag> flags() override {
    return join({{{"run", &folder_, "The folder of the run", "RUN_DIR", {}, true},
                  {"--out", &out_, "Write the reports here, not into the run's folder", "DIR"}},
                 report_.flags(),
                 codec_.flags()});
  }

  Result<Verdict> run() override {
    auto [store, job] = TRY(open_run(folder_));
    TRY(codec_.apply(job.codec));
    report_.apply(job);
    report_.distrust_stored_command(job, codec_);
    store->use_job(encode_job(job));
    return report_.report(*store, job, out_.value_or(folder_));
  }

 private:
  std::string folder_;
  std::optional<std::string> out_;
  ReportFlags report_;
  CodecFlags codec_;
};

const Register<ReportCommand> kReport("report", "Report a stored run again, or update a baseline from it",
                                      "markproof report run --baseline=baseline.json --lower");

}  // namespace
}  // namespace markproof::cli
