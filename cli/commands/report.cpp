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
    if (std::error_code absent; out_ && !std::filesystem::equivalent(*out_, folder_, absent))
      TRY(clear_out_folder(*out_));
    auto [store, job] = TRY(open_run(folder_));
    TRY(codec_.apply(job.codec));
    report_.apply(job);
    store->use_job(encode_job(job));
    TRY(report_.options(job, store->header().scope));
    TRY(report_.examine_stored(*store, job, codec_));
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
