// A job as one string, for the wire and the run store.
//
// A field that release 0.1.0 did not have is written only if it differs from its default. So an old job encodes as it
// did, and keeps the fingerprint that its stored runs have.
#include <nlohmann/json.hpp>

#include "jobs/job.hpp"

namespace markproof {

namespace reference {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Choices, ignore_attributes, wrappers, ignore_elements, sanitised)
}

namespace {

struct FieldWriter {
  nlohmann::json& object;

  template <typename T>
  void always(const char* key, const T& value) {
    object[key] = value;
  }
  template <typename T>
  void unless(const char* key, const T& value, const T& usual = {}) {
    if (value != usual) object[key] = value;
  }
};

struct FieldReader {
  const nlohmann::json& object;

  template <typename T>
  void always(const char* key, T& value) {
    object.at(key).get_to(value);
  }
  template <typename T>
  void unless(const char* key, T& value, const T& usual = {}) {
    value = object.value(key, usual);
  }
};

// Each lists a type's fields once, for both directions.

void file_fields(auto io, auto& file) {
  io.always("name", file.name);
  io.always("content", file.content);
  io.unless("digest", file.digest);
  io.unless("bytes", file.bytes);
  io.unless("path", file.path);
  io.unless("readers", file.readers, std::filesystem::perms::all);
}

void codec_fields(auto io, auto& codec) {
  io.always("name", codec.name);
  io.always("command", codec.command);
  io.always("id", codec.id);
  io.always("deadline_seconds", codec.deadline_seconds);
  io.always("memory_mib", codec.memory_mib);
  io.unless("format_command", codec.format_command);
  io.unless("render_command", codec.render_command);
  io.unless("folder", codec.folder);
  io.unless("keep_going", codec.keep_going);
  io.unless("coverage", codec.coverage);
  io.unless("sources", codec.sources);
}

void job_fields(auto io, auto& job) {
  io.always("name", job.name);
  io.always("bound", job.bound);
  io.always("parts", job.parts);
  io.always("part", job.half);
  io.always("case_filter", job.case_filter);
  io.always("rules", job.rules);
  io.always("equality", job.equality);
  io.always("stream", job.stream);
  io.unless("html", job.html, reference::Choices::usual());
  io.unless("dialect_probed", job.dialect_probed);
  io.always("codec", job.codec);
  io.always("baseline", job.baseline);
  io.always("max_findings", job.max_findings);
  io.always("altered", job.altered);
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bound, inline_tokens, blocks, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Equality, ignore_keys, id_keys, merge_text, line_endings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StreamSettings, lead_in, all_chunkings, all_chunkings_bytes, reparse_slack_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SearchSettings, cases, minutes, seed, saves, streams, corpus, sheets)
void to_json(nlohmann::json& object, const InputFile& file) { file_fields(FieldWriter{object}, file); }
void from_json(const nlohmann::json& object, InputFile& file) { file_fields(FieldReader{object}, file); }
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Part, kind, settings, files)
void to_json(nlohmann::json& object, const CodecSpec& codec) { codec_fields(FieldWriter{object}, codec); }
void from_json(const nlohmann::json& object, CodecSpec& codec) { codec_fields(FieldReader{object}, codec); }

Result<> check_job_input_bytes(std::size_t bytes) {
  if (bytes <= kMaxJobInputBytes) return {};
  return fail("the job's files pass the limit of {} MiB in all; check them in several runs", kMaxJobInputBytes >> 20);
}

std::filesystem::perms Job::input_permissions() const {
  auto most = std::filesystem::perms::all;
  for (const Part& each : parts) {
    for (const InputFile& file : each.files) most &= file.readers;
  }
  return most;
}

std::string encode_job(const Job& job) {
  nlohmann::json encoded{{"version", kJobVersion}};
  job_fields(FieldWriter{encoded}, job);
  if (job.dialect) encoded["dialect"] = job.dialect->names();
  if (job.search) encoded["search"] = *job.search;
  return encoded.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Result<Job> decode_job(std::string_view encoded) {
  try {
    const auto decoded = nlohmann::json::parse(encoded);
    const int version = decoded.at("version");
    if (version != kJobVersion) return fail("the job is version {}; this markproof reads {}", version, kJobVersion);
    Job job;
    job_fields(FieldReader{decoded}, job);
    if (decoded.contains("dialect")) {
      job.dialect.emplace();
      for (const auto& name : decoded.at("dialect"))
        job.dialect->set(TRY(feature_named(name.get<std::string>())), true);
    }
    if (decoded.contains("search")) job.search = decoded.at("search").get<SearchSettings>();
    return job;
  } catch (const nlohmann::json::exception& error) {
    return fail("the stored or received job is damaged: {}", error.what());
  }
}

Job for_workers(Job job) {
  job.codec.name.clear();
  job.codec.command.clear();
  job.codec.format_command.clear();
  job.codec.render_command.clear();
  job.codec.folder.clear();
  job.codec.id.clear();
  job.baseline.clear();
  return job;
}

}  // namespace markproof
