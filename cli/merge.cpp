// markproof merge: one complete run from the runs of its shards.
#include "coordinator/merge.hpp"

#include "cli/report_flags.hpp"

namespace markproof::cli {
namespace {

class MergeCommand final : public Command {
 public:
  std::vector<Flag> flags() override {
    return join({{{"runs", &folders_, "The folders of all the shards", "RUN_DIR", {}, true},
                  {"--out", &out_, "The folder for the merged run", "DIR", {}, true}},
                 report_.flags(),
                 codec_.flags()});
  }

  Result<Verdict> run() override {
    if (out_.empty()) return fail("--out is empty");
    Job job = TRY(open_run(folders_.front())).job;
    TRY(codec_.apply(job.codec));
    report_.apply(job);
    report_.distrust_stored_command(job, codec_);
    TRY(report_.options(job, ""));
    const auto merged = TRY(coordinator::merge_runs({folders_.begin(), folders_.end()}, out_));
    merged->use_job(encode_job(job));
    return report_.report(*merged, job, out_);
  }

 private:
  std::vector<std::string> folders_;
  std::string out_;
  ReportFlags report_;
  CodecFlags codec_;
};

const Register<MergeCommand> kMerge("merge", "Put the runs of --shard=K/N together into one complete run",
                                    "markproof merge shard-1 shard-2 shard-3 --out=run");

}  // namespace
}  // namespace markproof::cli
