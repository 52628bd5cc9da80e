// Reading a job file, and applying the flags that change it. docs/jobs.md describes the file.
#pragma once

#include <filesystem>

#include "jobs/job.hpp"

namespace markproof {

// The flags that change a job's cases.
struct JobOverrides {
  std::optional<std::uint32_t> inline_tokens;  // --inline
  std::optional<std::uint32_t> blocks;         // --blocks
  std::optional<std::uint32_t> size;           // --size
  std::string half;                            // --part
  std::string case_filter;                     // --case
  std::vector<std::filesystem::path> files;    // --files: these replace the job's parts
  bool all_chunkings = false;                  // --all-chunkings
  std::optional<std::string> dialect;          // --dialect
  bool searched = false;  // the job gains the standard part if it has none, unless its cases are pages
  bool local = false;     // all workers are on this machine, so the user's files stay on disk
};

// Reads a .toml path or a shipped name, with every space and file that it names. Paths in the file are relative to its
// folder; `codec.name` and `baseline` come back usable from the current directory.
Result<Job> load_job(const std::string& path_or_name, const JobOverrides& overrides = {});

}  // namespace markproof
