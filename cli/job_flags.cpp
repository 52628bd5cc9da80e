#include "cli/job_flags.hpp"

#include "jobs/parts/job_file.hpp"

namespace markproof::cli {

namespace {

Result<std::optional<std::uint32_t>> narrow_bound(std::string_view flag, std::optional<std::uint64_t> value) {
  if (value > std::uint64_t{UINT32_MAX}) return fail("{}={} is too large: the number of cases overflows", flag, *value);
  return std::optional<std::uint32_t>(value);
}

}  // namespace

std::vector<Flag> JobFlags::flags() {
  return {{"job", &job, "A .toml file, or the name of a shipped job (default: gate)", "JOB"},
          {"--inline", &inline_tokens, "The most tokens in a slot", "N"},
          {"--blocks", &blocks, "The most forms in a sequence", "N"},
          {"--size", &size, "The size budget of a case in the wide and document spaces", "N"},
          {"--part", &part, "Check only this half", "PART", {"round-trip", "stream"}},
          {"--case", &case_text, "Show in full each failing case whose identity contains TEXT", "TEXT"},
          {"--files", &files, "Check these Markdown files or folders in place of a space", "PATH"},
          {"--all-chunkings", &all_chunkings, "Stream files of any size at every chunking"},
          {"--deadline", &deadline, "A codec call that takes longer is a finding", "SECONDS"},
          {"--memory", &memory, "A codec that takes more memory has crashed", "MIB"}};
}

Result<Job> JobFlags::load() const {
  TRY(check_seconds("--deadline", deadline));
  if (memory && *memory < 64) return fail("--memory: expected 64 MiB or more, but got {}", *memory);
  const JobOverrides overrides{.inline_tokens = TRY(narrow_bound("--inline", inline_tokens)),
                               .blocks = TRY(narrow_bound("--blocks", blocks)),
                               .size = TRY(narrow_bound("--size", size)),
                               .half = part,
                               .case_filter = case_text.value_or(""),
                               .files = {files.begin(), files.end()},
                               .all_chunkings = all_chunkings};
  Job loaded = TRY(load_job(job.value_or("gate"), overrides));
  loaded.codec.deadline_seconds = deadline.value_or(loaded.codec.deadline_seconds);
  loaded.codec.memory_mib = memory.value_or(loaded.codec.memory_mib);
  return loaded;
}

std::vector<std::string> JobFlags::words() const {
  std::vector<std::string> all;
  if (job) all.push_back(*job);
  if (!files.empty()) all.emplace_back("--files");
  all.insert(all.end(), files.begin(), files.end());
  quote_flag(all, "--inline", inline_tokens);
  quote_flag(all, "--blocks", blocks);
  quote_flag(all, "--size", size);
  quote_flag(all, "--deadline", deadline);
  quote_flag(all, "--memory", memory);
  if (!part.empty()) all.push_back("--part=" + part);
  if (all_chunkings) all.emplace_back("--all-chunkings");
  return all;
}

}  // namespace markproof::cli
