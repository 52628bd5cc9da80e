#include "cli/job_flags.hpp"

#include <fmt/ranges.h>

#include "jobs/parts/job_file.hpp"
#include "jobs/parts/probe.hpp"

namespace markproof::cli {

namespace {

Result<std::optional<std::uint32_t>> narrow_bound(std::string_view flag, std::optional<std::uint64_t> value) {
  if (value > std::uint64_t{UINT32_MAX}) return fail("{}={} is too large: the number of cases overflows", flag, *value);
  return std::optional<std::uint32_t>(value);
}

std::string default_job(bool has_classic_bound) {
  constexpr const char* kLocalJob = "markproof.toml";
  if (has_classic_bound) return "gate";
  // A dead link counts too: passing over it would check the wrong codec.
  std::error_code error;
  return std::filesystem::exists(std::filesystem::symlink_status(kLocalJob, error)) ? kLocalJob : "standard";
}

}  // namespace

std::vector<Flag> JobFlags::flags() {
  return {{"job", &job, "A .toml file, or the name of a shipped job (default: ./markproof.toml, else standard)", "JOB"},
          {"--inline", &inline_tokens, "The most tokens in a slot", "N"},
          {"--blocks", &blocks, "The most forms in a sequence", "N"},
          {"--size", &size, "The size budget of a case in the standard, wide and document spaces", "N"},
          {"--dialect", &dialect,
           "commonmark, gfm or all, then features as in gfm,math,-html (default: what the codec reads)", "DIALECT"},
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
                               .all_chunkings = all_chunkings,
                               .dialect = dialect,
                               .searched = searched,
                               .local = local};
  Job loaded = TRY(load_job(job.value_or(default_job(inline_tokens || blocks)), overrides));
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
  quote_flag(all, "--dialect", dialect);
  quote_flag(all, "--deadline", deadline);
  quote_flag(all, "--memory", memory);
  if (!part.empty()) all.push_back("--part=" + part);
  if (all_chunkings) all.emplace_back("--all-chunkings");
  return all;
}

Result<OpenedCodec> open_for_probing(CodecSpec spec) {
  // A sample is tiny, and a codec that hangs on one has the rest of the run still to lose time in.
  constexpr double kProbeSeconds = 4;
  spec.deadline_seconds = std::min(spec.deadline_seconds, kProbeSeconds);
  spec.coverage = false;
  return open_codec(spec);
}

Result<> settle_dialect(Job& job, Codec* open) {
  if (!needs_probe(job)) return {};
  const OpenedCodec opened = open != nullptr ? OpenedCodec() : TRY(open_for_probing(job.codec));
  job.dialect = TRY(probe_dialect(open != nullptr ? *open : *opened.codec, job));
  job.dialect_probed = true;
  if (const auto lacks = Dialect::all().without(*job.dialect).names(); !lacks.empty()) {
    fmt::print(stderr, "markproof: the codec does not read {}, so it is checked as --dialect={}\n",
               fmt::join(lacks, ", "), fmt::join(job.dialect->words(), ","));
  }
  return {};
}

}  // namespace markproof::cli
