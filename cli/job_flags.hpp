// The flags that say which job to run.
#pragma once

#include "cli/flags.hpp"
#include "jobs/job.hpp"

namespace markproof::cli {

// Which job, at which bound.
struct JobFlags {
  std::vector<Flag> flags();
  [[nodiscard]] Result<Job> load() const;
  // The words that give this job again. --case is left out, since reports add their own.
  [[nodiscard]] std::vector<std::string> words() const;

  std::optional<std::string> job;
  std::optional<std::uint64_t> inline_tokens;
  std::optional<std::uint64_t> blocks;
  std::optional<std::uint64_t> size;
  std::optional<std::string> dialect;
  std::string part;
  std::optional<std::string> case_text;
  std::vector<std::string> files;
  bool all_chunkings = false;
  std::optional<double> deadline;
  std::optional<std::uint64_t> memory;

  bool searched = false;
  bool local = false;  // no worker will be on another machine
};

// Probes the job's codec for its dialect, if the job needs one and names none, and says what the codec does not read.
// It opens the codec for that, unless it is given one from open_for_probing.
Result<> settle_dialect(Job& job, Codec* open = nullptr);
Result<OpenedCodec> open_for_probing(CodecSpec spec);

}  // namespace markproof::cli
