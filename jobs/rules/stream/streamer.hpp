// One way of streaming, parseSlice or openStream, as steps, which the stream rules judge.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "jobs/rules/engine/trial.hpp"
#include "jobs/rules/stream/state_merge.hpp"

namespace markproof {

struct StreamStyle {
  bool slices = true;        // parseSlice; otherwise every chunking is replayed on a new stream
  bool has_segments = true;  // previews carry segment ends, so they can be merged
  bool answers = true;       // some preview of plain text succeeded
};

// The styles that the codec has. It is asked for a preview or two, to see whether they carry segment ends.
struct StreamStyles {
  static Result<StreamStyles> make(Judge& judge);
  std::vector<StreamStyle> all;
};

// Whether a chunk for this codec may end at that byte of the text.
bool can_cut(const Capabilities& codec, std::string_view text, std::size_t at);

// Feeding a prefix, fresh or in continuation of an earlier preview.
struct Step {
  std::string_view prefix;
  const Reached* from = nullptr;
  [[nodiscard]] Cuts cuts() const;
};

struct Shown {
  Outcome<Snapshot> preview;
  std::optional<Outcome<DocumentPtr>> strict;  // absent for a stream with no end()

  [[nodiscard]] Outcome<DocumentPtr> previewed() const;
  // A stream with no end() is finished after its last chunk.
  [[nodiscard]] Outcome<DocumentPtr> finished() const { return strict ? *strict : previewed(); }
};

// The checkpoint that a step reached, or null if its preview failed. That is the state with no segments, and to
// continue it is to parse fresh, which every prefix gets anyway.
ReachedPtr checkpoint_of(const Step& step, Outcome<Snapshot> preview);

// What signatures call the two halves of a step.
inline constexpr std::string_view kPreviewCall = "a preview";
inline constexpr std::string_view kStrictCall = "a strict parse";

// A whole text, its fresh result, and its result so far.
struct Ending {
  std::string_view text;
  const Shown* fresh = nullptr;
  CaseResult* result = nullptr;
};

class Streamer;

// What a rule checks during a walk. Either may be null.
struct StreamChecks {
  // After each step that continues an earlier preview. `fresh` is what the same prefix shows in one chunk.
  Result<> (*continued)(Streamer& streamer, const Step& step, const Shown& shown, const Shown& fresh,
                        CaseResult& result) = nullptr;
  // On texts that have been fed whole, and finished without a fault.
  Result<> (*ended)(Streamer& streamer, std::span<const Ending> endings) = nullptr;
};

extern const Rule kStream;
extern const Rule kStreamFinal;

class Streamer {
 public:
  // Every text starts with a lead-in of `lead` bytes, which is never cut.
  Streamer(Trial& trial, StreamStyle style, std::size_t lead)
      : trial_(trial), judge_(trial.judge), style_(style), lead_(lead) {}

  [[nodiscard]] Judge& judge() const { return judge_; }
  [[nodiscard]] bool is_cut(std::string_view text, std::size_t at) const {
    return can_cut(judge_.capabilities(), text, at);
  }
  [[nodiscard]] std::size_t first_cut(std::string_view text) const { return lead_ > 0 ? lead_ : next_cut(text, 0); }
  [[nodiscard]] std::size_t next_cut(std::string_view text, std::size_t after) const;
  [[nodiscard]] std::string describe(const Step& step) const;

  Result<std::vector<Shown>> run(std::span<const Step> steps);

  void judge_fresh(std::string_view prefix, const Shown& fresh, CaseResult& result) const {
    report_faults({prefix}, fresh, result);
  }
  Result<> judge_continued(const Step& step, const Shown& shown, const Shown& fresh, CaseResult& result);
  // Notes which texts the strict parse refuses, and hands the others to the rules.
  Result<> judge_endings(std::span<const Ending> endings);
  void report(const Step& step, Failure failure, CaseResult& result) const;

  // Whether two steps to one prefix show the same, and reach the same state.
  [[nodiscard]] bool alike(const Shown& a, const Shown& b) const;

 private:
  Result<std::vector<Shown>> run_slices(std::span<const Step> steps);
  Result<std::vector<Shown>> run_replays(std::span<const Step> steps);
  Result<> require_checkpoint(const Step& step, const Snapshot& preview) const;
  void report_faults(const Step& step, const Shown& shown, CaseResult& result) const;

  Trial& trial_;
  Judge& judge_;
  StreamStyle style_;
  std::size_t lead_;
};

// The cuts in code points, counted from the end of the lead-in. One inside a character is rounded up.
std::vector<std::size_t> in_code_points(const Cuts& cuts, std::string_view text, std::size_t lead);

}  // namespace markproof
