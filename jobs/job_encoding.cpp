// A job as one string, for the wire and the run store.
#include <nlohmann/json.hpp>

#include "jobs/job.hpp"

namespace markproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bound, inline_tokens, blocks, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Equality, ignore_keys, id_keys, merge_text, line_endings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StreamSettings, lead_in, all_chunkings, all_chunkings_bytes, reparse_slack_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputFile, name, content)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Part, kind, settings, files)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CodecSpec, name, command, id, deadline_seconds, memory_mib)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, name, bound, parts, half, case_filter, rules, equality, stream, codec, baseline,
                                   max_findings, altered)

Result<> check_job_input_bytes(std::size_t bytes) {
  if (bytes <= kMaxJobInputBytes) return {};
  return fail("the job's files pass the limit of {} MiB in all; check them in several runs", kMaxJobInputBytes >> 20);
}

std::string encode_job(const Job& job) {
  nlohmann::json encoded = job;
  encoded["version"] = kJobVersion;
  encoded["part"] = job.half;
  encoded.erase("half");
  return encoded.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Result<Job> decode_job(std::string_view encoded) {
  try {
    auto decoded = nlohmann::json::parse(encoded);
    const int version = decoded.at("version");
    if (version != kJobVersion) return fail("the job is version {}; this markproof reads {}", version, kJobVersion);
    decoded["half"] = decoded.at("part");
    return decoded.get<Job>();
  } catch (const nlohmann::json::exception& error) {
    return fail("the stored or received job is damaged: {}", error.what());
  }
}

Job for_workers(Job job) {
  job.codec.name.clear();
  job.codec.command.clear();
  job.codec.id.clear();
  job.baseline.clear();
  return job;
}

}  // namespace markproof
