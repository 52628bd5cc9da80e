// The built-in codec with places to plant a fault, and what the tests of rules share.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "codec/codec.hpp"
#include "jobs/job.hpp"
#include "jobs/parts/job_file.hpp"

namespace markproof {

// Each hook that is left empty does the right thing. A hook may throw Refusal, or anything else.
struct Plant {
  std::function<std::string(std::string_view)> before_parse;
  std::function<void(Node&)> after_parse;   // on each node
  std::function<void(Node&)> before_write;  // on each node
  std::function<std::string(std::string_view)> after_write;
  // Whether a segment is wrongly taken to end after this text. What follows such an end is parsed on its own.
  std::function<bool(std::string_view)> ends_segment;
  bool parses_apart = false;  // so is what follows a right end
  // What a streamed parse reads in place of the source. `note` is what `remember` made of the previous prefix.
  std::function<std::string(std::string_view source, std::string_view note)> streamed_text;
  std::function<std::string(std::string_view source, std::string_view note)> remember;
  bool hides_note = false;  // it is left out of the state key
  std::function<void(Snapshot&)> after_slice;
  Capabilities capabilities{.calls = {Call::Parse, Call::Serialize, Call::ParseSlice, Call::FromDocument}};
};

struct Refusal {};

std::unique_ptr<Codec> make_planted_codec(Plant plant);

// These fail the test on an Error.
Job shipped_job(const std::string& name, const JobOverrides& overrides = {});
std::unique_ptr<Workload> workload_of(const Job& job);
RangeResult check_all(const Job& job, Codec& codec, std::uint64_t shard = UINT32_MAX);

// A job whose cases are exactly these sources, as round trips and as streams.
Job job_of_sources(const std::vector<std::string>& sources);
Job round_trips_of(const std::vector<std::string>& sources);
Job job_of_file(const std::string& content);
// The message that checking the job fails with, or "".
std::string error_of(const Job& job, Codec& codec);

std::set<std::string> rules_in(const RangeResult& result);
std::set<std::string> sources_in(const RangeResult& result, std::string_view rule);

}  // namespace markproof
