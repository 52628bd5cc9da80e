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
    for (const std::string& folder : folders_) {
      if (std::error_code absent; !std::filesystem::equivalent(folder, out_, absent)) continue;
      return fail("--out names {}, one of the runs to merge; give it a folder of its own", out_);
    }
    TRY(clear_out_folder(out_));
    Job job = TRY(open_run(folders_.front())).job;
    if (!job.codec.has_build()) {
      return fail("cannot merge: the shards are of a command with no --codec-id, so they may be of different code");
    }
    TRY(codec_.apply(job.codec));
    report_.apply(job);
    TRY(report_.options(job, ""));
    const auto merged = TRY(coordinator::merge_runs({folders_.begin(), folders_.end()}, out_));
    job.parts = TRY(decode_job(merged->facts().job)).parts;
    merged->use_job(encode_job(job));
    TRY(report_.examine_stored(*merged, job, codec_));
    if (report_.regrouped) TRY(merged->keep_evidence(*report_.regrouped));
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
