// The stream rules, and the merged walk against a walk of every chunking.
#include <gmock/gmock.h>

#include <map>
#include <random>

#include "base/text.hpp"
#include "codec/builtin/builtin_codec.hpp"
#include "jobs/rules/stream/long_walk.hpp"
#include "planted_codec.hpp"
#include "results/report/notes.hpp"

namespace markproof {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

struct StreamFault {
  std::string name;
  Plant plant;
  std::string caught_in;  // a source of the gate
};

Plant closing_after(const std::string& text) {
  return {.ends_segment = [=](std::string_view head) { return head.ends_with(text); }};
}

const std::vector<StreamFault> kStreamFaults{
    {"a segment closed inside an open list", closing_after("- a\n\n"), "- a\n\n- a"},
    {"a later definition ignored by a continuation", {.parses_apart = true}, "[a]\n\n[a]: b"},
    {"a segment kept that ends in an inline node", closing_after("<br/>\n"), "a<br/>\na"},
    {"a segment kept that ends inside an unclosed tag", closing_after("<callout>\n"), "<callout>\na\n</callout>"},
};

Job streams_of(const std::vector<std::string>& sources) {
  Job job = job_of_sources(sources);
  job.half = "stream";
  return job;
}

Plant as_open_stream(Plant plant, bool with_ends) {
  plant.capabilities = {.calls = {Call::Parse, Call::OpenStream}};
  if (!with_ends) plant.after_slice = [](Snapshot& snapshot) { snapshot.segment_ends.reset(); };
  return plant;
}

// The failing chunking of each rule: the shortest prefix, then the fewest cuts, then the lowest.
using Chunkings = std::map<std::string, std::vector<std::size_t>>;

// Walks all 2^(n-1) chunkings, with no merging.
class EveryChunking {
 public:
  EveryChunking(Codec& codec, std::string_view source) : codec_(codec), source_(source) {
    for (std::size_t end = 0; end <= source.size(); ++end) fresh_.push_back(feed(end, nullptr));
    walk(nullptr);
  }
  Chunkings failing;
  std::size_t whole = 0;

 private:
  std::vector<Outcome<Snapshot>> feed(std::size_t end, const Snapshot* previous) {
    const std::string_view prefix = source_.substr(0, end);
    return codec_.parse_slice(std::array{SliceRequest{prefix, previous, true}, SliceRequest{prefix, previous}}).value();
  }

  void walk(const Snapshot* previous) {
    for (std::size_t end = cuts_.empty() ? 1 : cuts_.back() + 1; end <= source_.size(); ++end) {
      cuts_.push_back(end);
      const auto shown = feed(end, previous);
      if (!shown[0]->document->equals(*fresh_[end][0]->document)) note("markdown-stream");
      if (!shown[1]->document->equals(*fresh_[end][1]->document)) note("markdown-stream-final");
      whole += end == source_.size() ? 1 : 0;
      walk(&*shown[0]);
      cuts_.pop_back();
    }
  }

  void note(const std::string& rule) {
    const auto rank = [](const std::vector<std::size_t>& cuts) { return std::tuple(cuts.back(), cuts.size(), cuts); };
    if (!failing.contains(rule) || rank(cuts_) < rank(failing[rule])) failing[rule] = cuts_;
  }

  Codec& codec_;
  std::string_view source_;
  std::vector<std::vector<Outcome<Snapshot>>> fresh_;
  std::vector<std::size_t> cuts_;
};

Chunkings merged_walk(Codec& codec, const std::string& source) {
  Chunkings failing;
  const auto explained = workload_of(shipped_job("gate"))->explain({.kind = CaseKind::Stream, .source = source}, codec);
  for (const Explanation& one : explained.value()) failing[one.finding.rule] = one.cuts;
  return failing;
}

// It needs three particular chunks in a row: one that ends in x, one that ends in y, and one that ends in z.
Plant three_chunk_fault() {
  return {.streamed_text =
              [](std::string_view text, std::string_view note) {
                return note == "xy" && text.ends_with('z') ? std::string(text) + "!" : std::string(text);
              },
          .remember =
              [](std::string_view text, std::string_view note) {
                return std::string(text.ends_with('x') ? "x" : text.ends_with('y') && note == "x" ? "xy" : "");
              }};
}

TEST(Gate, CatchesEachPlantedStreamFault) {
  const Job job = shipped_job("gate", {.half = "stream"});
  EXPECT_THAT(check_all(job, *make_planted_codec({})).findings, IsEmpty());
  for (const auto& [name, plant, source] : kStreamFaults) {
    const RangeResult result = check_all(job, *make_planted_codec(plant));
    EXPECT_THAT(sources_in(result, "markdown-stream"), Contains(source)) << name;
    EXPECT_THAT(sources_in(result, "markdown-stream-final"), Contains(source)) << name;
  }
}

TEST(MergedWalk, GivesTheVerdictsOfEveryChunking) {
  std::vector<std::unique_ptr<Codec>> codecs;
  codecs.reserve(kStreamFaults.size() + 2);
  for (const StreamFault& fault : kStreamFaults) codecs.push_back(make_planted_codec(fault.plant));
  codecs.push_back(make_planted_codec(three_chunk_fault()));
  codecs.push_back(make_builtin_codec());
  for (const auto& codec : codecs) {
    std::size_t failures = 0;
    for (const std::string source : {"- a\n\n- a", "[a]\n\n[a]: b", "a<br/>\na", "<callout>\na",
                                     "a\n\n# a\nb\n=", "- a\n\nb\n\nc", "```\n\na\n```", "[a]: b\n[a]", "xxayybzz"}) {
      const EveryChunking every(*codec, source);
      ASSERT_EQ(every.whole, std::size_t{1} << (source.size() - 1));
      EXPECT_EQ(merged_walk(*codec, source), every.failing) << source;
      failures += every.failing.size();
    }
    EXPECT_EQ(failures == 0, codec == codecs.back());
  }
}

TEST(MergedWalk, SharesPrefixesAndFindsTheSameWithoutSharing) {
  const Job job = shipped_job("gate", {.half = "stream"});
  const auto codec = make_planted_codec({.parses_apart = true});
  RangeResult shared = check_all(job, *codec);
  RangeResult alone = check_all(job, *codec, 1);
  EXPECT_EQ(shared.findings, alone.findings);
  EXPECT_LT(shared.tally["codec_calls"], alone.tally["codec_calls"] / 2);
}

TEST(MergedWalk, AStateThatTheKeyDoesNotCoverIsAnError) {
  // The hidden note only ever grows, so the state's first chunking never shows the fault.
  Plant plant{.streamed_text = [](std::string_view text, std::string_view note) { return std::string(text) += note; },
              .remember = [](std::string_view text, std::string_view) { return text.ends_with(' ') ? "!" : ""; },
              .hides_note = true};
  const Job job = shipped_job("gate", {.half = "stream"});
  EXPECT_THAT(error_of(job, *make_planted_codec(plant)), HasSubstr("do not determine the codec's state"));
  EXPECT_THAT(error_of(job, *make_planted_codec(as_open_stream(plant, true))), HasSubstr("do not determine"));
  plant.hides_note = false;
  EXPECT_THAT(rules_in(check_all(job, *make_planted_codec(plant))), Contains("markdown-stream"));
}

TEST(MergedWalk, AMissingCheckpointIsAnError) {
  const auto codec = make_planted_codec({.after_slice = [](Snapshot& snapshot) {
    if (snapshot.segment_ends->empty()) snapshot.segment_ends.reset();
  }});
  EXPECT_THAT(error_of(streams_of({"a"}), *codec), HasSubstr("a checkpoint is missing"));
}

TEST(MergedWalk, StatesThatNeverMergeAreAnError) {
  const auto codec = make_planted_codec({.remember = [](std::string_view text, std::string_view note) {
    return std::to_string(hash_text(note, text.size()));
  }});
  EXPECT_THAT(error_of(streams_of({"abc"}), *codec), HasSubstr("cannot be merged"));
}

TEST(Streams, ReplaysFindWhatSlicesFind) {
  for (const auto& [name, plant, source] : kStreamFaults) {
    const Job job = streams_of({"a\n\nb", source});
    const RangeResult sliced = check_all(job, *make_planted_codec(plant));
    EXPECT_EQ(check_all(job, *make_planted_codec(as_open_stream(plant, true))).findings, sliced.findings) << name;
    const RangeResult split = check_all(job, *make_planted_codec(as_open_stream(plant, false)));
    EXPECT_THAT(sources_in(split, "markdown-stream"), ElementsAre(source)) << name;
    EXPECT_THAT(run_notes(split.tally), Contains(HasSubstr("not exhaustive")));
  }
}

TEST(Streams, APassWithNoReuseIsCalledOutAndALeadInCuresIt) {
  Job job = streams_of({"xyz"});
  const auto codec = make_planted_codec(three_chunk_fault());
  EXPECT_THAT(run_notes(check_all(job, *codec).tally), ElementsAre(HasSubstr("No stream showed any reuse")));
  job.stream.lead_in = "é\n\n";
  const RangeResult result = check_all(job, *codec);
  EXPECT_THAT(run_notes(result.tally), IsEmpty());
  EXPECT_THAT(result.findings.at(0).detail, StartsWith("chunked at 1,2,3;"));
}

TEST(Streams, ParsingFinishedSegmentsAgainFailsTheBound) {
  auto length = std::make_shared<std::size_t>();
  const auto codec = make_planted_codec({
      .streamed_text = [=](std::string_view text,
                           std::string_view) { return std::string(text, 0, *length = text.size()); },
      .after_slice = [=](Snapshot& snapshot) { snapshot.parsed_bytes = *length; },
  });
  Job job = streams_of({"abc", "a\n\nb"});
  job.rules["markdown-stream-reparse"] = true;
  EXPECT_THAT(sources_in(check_all(job, *codec), "markdown-stream-reparse"), ElementsAre("a\n\nb"));
  EXPECT_THAT(check_all(job, *make_builtin_codec()).findings, IsEmpty());
  EXPECT_THAT(run_notes(check_all(job, *make_planted_codec({})).tally), ElementsAre(HasSubstr("did not judge")));
}

std::string long_document() {
  std::string text;
  for (int n = 0; n < 40; ++n) text += n == 3 ? "x\n\n" : n == 20 ? "é y a\n\n" : n == 31 ? "a z a\n\n" : "A b\n\n";
  return text;
}

TEST(LongDocuments, GetASampleOfChunkingsUnlessAllAreAskedFor) {
  Job job = job_of_file(long_document());
  job.stream.all_chunkings_bytes = 64;
  const auto codec = make_planted_codec(three_chunk_fault());
  const RangeResult sampled = check_all(job, *codec);
  EXPECT_THAT(sampled.findings, IsEmpty());
  EXPECT_THAT(run_notes(sampled.tally), ElementsAre(HasSubstr("--all-chunkings")));
  EXPECT_THAT(rules_in(check_all(job, *make_planted_codec(closing_after("A ")))), Contains("markdown-stream"));

  job.stream.all_chunkings = true;
  RangeResult all = check_all(job, *codec);
  EXPECT_THAT(all.findings.at(0).detail, StartsWith("chunked at 16,101,158;"));
  EXPECT_EQ(all.tally["chunkings.exhaustive"], 1);
  job.stream.all_chunkings_bytes = 1000;  // now the walk that small sources get
  EXPECT_EQ(check_all(job, *codec).findings, all.findings);
}

TEST(LongDocuments, TasksMayBeDoneInAnyOrderAndTwice) {
  Job job = job_of_file(long_document());
  job.stream.all_chunkings_bytes = 64;
  job.stream.all_chunkings = true;
  const auto codec = make_planted_codec(three_chunk_fault());
  const auto workload = workload_of(job);
  ASSERT_THAT(workload->long_cases(), ElementsAre(0));
  LongWalk walk(0);
  std::mt19937 random(1);
  while (!walk.done()) {
    const std::uint64_t number = random() % walk.tasks();
    ASSERT_TRUE(walk.absorb(walk.wave(), number, workload->explore(walk.task(number), *codec).value()));
  }
  const RangeResult alone = check_all(job, *codec);
  EXPECT_EQ(walk.result().findings, alone.findings);
  EXPECT_EQ(walk.result().tally["cases"], 1);
  EXPECT_FALSE(workload->explore({0, {0, 5}, {{{1, {9999}}, 5}}}, *codec));
}

}  // namespace
}  // namespace markproof
