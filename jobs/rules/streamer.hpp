// One way of streaming, parseSlice or openStream, as steps; and the stream rules, which judge each step.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "jobs/rules/judge.hpp"

namespace markproof {

struct StreamStyle {
  bool slices = true;        // parseSlice; otherwise every chunking is replayed on a new stream
  bool has_segments = true;  // previews carry segment ends, so they can be merged
};

// The styles that the codec has. It is asked for a preview or two, to see whether they carry segment ends.
Result<std::vector<StreamStyle>> find_stream_styles(Judge& judge);

// Feeding a prefix, fresh or in continuation of an earlier preview.
struct Step {
  std::string_view prefix;
  const Reached* from = nullptr;
  [[nodiscard]] Cuts cuts() const;
};

struct Shown {
  Outcome<Snapshot> preview;
  std::optional<Outcome<DocumentPtr>> strict;  // absent for a stream with no end()
};

// The checkpoint that a step reached, or null if its preview failed. That is the state with no segments, and to
// continue it is to parse fresh, which every prefix gets anyway.
ReachedPtr checkpoint_of(const Step& step, Outcome<Snapshot> preview);

// A whole text, its fresh result, and its verdict so far.
struct Ending {
  std::string_view text;
  const Shown* fresh = nullptr;
  Verdict* verdict = nullptr;
};

class Streamer {
 public:
  // Every text starts with a lead-in of `lead` bytes, which is never cut.
  Streamer(Judge& judge, RuleSet rules, StreamStyle style, std::size_t lead)
      : judge_(judge), rules_(rules), style_(style), lead_(lead) {}

  [[nodiscard]] Judge& judge() const { return judge_; }
  [[nodiscard]] bool has_segments() const { return style_.has_segments; }
  [[nodiscard]] bool is_cut(std::string_view text, std::size_t at) const;
  [[nodiscard]] std::size_t first_cut(std::string_view text) const { return lead_ > 0 ? lead_ : next_cut(text, 0); }
  [[nodiscard]] std::size_t next_cut(std::string_view text, std::size_t after) const;
  [[nodiscard]] std::string describe(const Step& step) const;

  Result<std::vector<Shown>> run(std::span<const Step> steps);

  void judge_fresh(std::string_view prefix, const Shown& fresh, Verdict& verdict) const;
  Result<> judge_continued(const Step& step, const Shown& shown, const Shown& fresh, Verdict& verdict);
  // Notes which texts the strict parse refuses, and compares the others with the plain parse.
  Result<> judge_endings(std::span<const Ending> endings);
  // Whether two steps to one prefix show the same, and reach the same state.
  [[nodiscard]] bool alike(const Shown& a, const Shown& b) const;

 private:
  Result<std::vector<Shown>> run_slices(std::span<const Step> steps);
  Result<std::vector<Shown>> run_replays(std::span<const Step> steps);
  Result<> require_checkpoint(const Step& step, const Snapshot& preview) const;
  template <typename T>
  Result<> compare(Rule rule, const Step& step, const Outcome<T>& fresh, const Outcome<T>& shown, Verdict& verdict);
  Result<> confirm(const Failure& failure, std::string_view prefix, const CodecDocument& fresh);
  void judge_reparse(const Step& step, const Snapshot& preview, Verdict& verdict) const;
  void report(const Step& step, Failure failure, Verdict& verdict) const;

  Judge& judge_;
  RuleSet rules_;
  StreamStyle style_;
  std::size_t lead_;
};

// The cuts in code points, counted from the end of the lead-in. One inside a character is rounded up.
std::vector<std::size_t> in_code_points(const Cuts& cuts, std::string_view text, std::size_t lead);

}  // namespace markproof
