// A job: what is checked, by which rules, against which codec. docs/jobs.md describes its file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/open/open_codec.hpp"
#include "jobs/dialect/dialect.hpp"
#include "jobs/reference/settings/choices.hpp"
#include "jobs/workload.hpp"

namespace markproof {

// The version of job files, of space files and of encode_job's string.
inline constexpr int kJobVersion = 1;

// The most that a job carries of its input files, to every worker and into the run store; and so the largest of them.
inline constexpr std::size_t kMaxJobInputBytes = std::size_t{64} << 20;
Result<> check_job_input_bytes(std::size_t bytes);

struct Bound {
  std::uint32_t inline_tokens = 2;  // classic: tokens in a slot
  std::uint32_t blocks = 2;         // classic: forms in a sequence
  std::uint32_t size = 8;           // the other spaces: the budget of one case
  bool operator==(const Bound&) const = default;
};

// Differences between documents that the job declares to be none.
struct Equality {
  std::vector<std::string> ignore_keys;
  std::vector<std::string> id_keys;  // their values are renamed by first use
  bool merge_text = false;
  bool line_endings = false;  // CRLF and CR inside strings count as LF
  [[nodiscard]] bool exact() const { return *this == Equality{}; }
  bool operator==(const Equality&) const = default;
};

struct StreamSettings {
  std::string lead_in;                      // text that every stream has already been fed
  bool all_chunkings = false;               // for files of any size
  std::uint64_t all_chunkings_bytes = 256;  // files up to this size get every chunking anyway
  std::uint64_t reparse_slack_bytes = 0;    // what markdown-stream-reparse allows beyond the unfinished text
  bool operator==(const StreamSettings&) const = default;
};

// A file that was read when the job was loaded. Its name is only a label.
struct InputFile {
  std::string name;
  std::string content;  // UTF-8

  // A user's Markdown file is known by its digest, so the job need not carry it: see content_of in files_part.hpp.
  std::string digest;
  std::uint64_t bytes = 0;
  std::string path;  // where it is, if the job does not carry it; empty if no copy was kept

  std::filesystem::perms readers = std::filesystem::perms::all;  // who could read it; it is in no fingerprint
  bool operator==(const InputFile&) const = default;
};

// One `[[parts]]` table of a job file. The parts' cases lie end to end in one index range.
struct Part {
  std::string kind;      // a row of part_kinds.cpp: "classic", "wide", "documents", "files"...
  std::string settings;  // the table, as TOML
  std::vector<InputFile> files;
  bool operator==(const Part&) const = default;
};

// What makes a run a search. docs/search.md describes it.
struct SearchSettings {
  std::uint64_t cases = 0;  // 0 if the time is what ends it
  double minutes = 0;
  std::uint64_t seed = 1;
  bool saves = true;                // some rule judges round trips of the codec
  bool streams = false;             // and some rule its streams
  std::vector<std::string> corpus;  // what earlier searches kept
  std::vector<std::string> sheets;  // of its rounds, once it has ended, so that its cases can be made again

  // The number of its indexes. No search by the clock gets to the end of them.
  [[nodiscard]] std::uint64_t size() const { return cases > 0 ? cases : std::uint64_t{1} << 40; }
  bool operator==(const SearchSettings&) const = default;
};

struct Job {
  std::string name;
  Bound bound;
  std::vector<Part> parts;
  std::string half;                                // --part: "round-trip", "stream", or empty for both
  std::string case_filter;                         // --case: only cases whose identity contains this are checked
  std::map<std::string, bool, std::less<>> rules;  // switches by rule name; the others have their default
  Equality equality;
  StreamSettings stream;
  reference::Choices html = reference::Choices::usual();
  std::optional<Dialect> dialect;  // with none, a codec is held to every feature
  bool dialect_probed = false;     // the codec gave it, so it takes no case out of a classic or wide space
  std::optional<SearchSettings> search;

  // These belong to the machine that started the run. A worker never acts on them.
  CodecSpec codec;
  std::string baseline;  // a path, or empty
  std::uint64_t max_findings = 100000;
  bool altered = false;  // a flag changed the bound or the cases, so the job's baseline does not apply

  [[nodiscard]] bool reads(Feature feature) const { return !dialect || dialect->has(feature); }
  // What a file that quotes the job's input files may allow at most.
  [[nodiscard]] std::filesystem::perms input_permissions() const;
};

// One self-contained, versioned JSON string that holds the spaces and input files too.
std::string encode_job(const Job& job);
// Opens no file and runs nothing.
Result<Job> decode_job(std::string_view encoded);

// The job without its codec's name, command and id, or its baseline path: what goes on the wire.
Job for_workers(Job job);

}  // namespace markproof
