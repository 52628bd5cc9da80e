// Checking one long document at every chunking, as tasks that any worker can do.
//
// The walk goes in waves. The first is one task, which runs the rules that need no chunking. The second parses every
// prefix fresh. Each later wave continues the states that the one before found, over the prefixes not yet covered for
// them. A wave starts only when the last is whole, so the result does not depend on who did what, or in what order.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "jobs/finding.hpp"
#include "jobs/rules/state_merge.hpp"

namespace markproof {

// A state to continue, from its own prefix up to, not including, the prefix of `until` bytes.
struct Stretch {
  Checkpoint from;
  std::uint32_t until = 0;
};

struct Exploration {
  std::uint64_t index = 0;      // of the case
  Range prefixes;               // their lengths in bytes; empty for the opening task
  std::vector<Stretch> states;  // the worker rebuilds each by replaying its chunking
};

struct ChunkedFinding {
  Finding finding;
  Cuts cuts;  // empty for a rule that does not stream
};

struct Explored {
  std::uint32_t prefixes = 0;       // from the opening task: the document's length plus one, or 0 if nothing is left
  std::vector<Checkpoint> reached;  // the earliest of each state
  std::vector<ChunkedFinding> findings;
  std::uint32_t hidden = 0;  // a bit for each rule under which declared equality hid a difference
  Tally tally;
};

// The coordinator's side. It holds no codec and no text.
class LongWalk {
 public:
  explicit LongWalk(std::uint64_t index) : index_(index) {}

  // Counts from 0. It moves on inside the `absorb` that takes a wave's last task.
  [[nodiscard]] std::uint32_t wave() const { return wave_; }
  // The tasks of this wave are numbered from 0.
  [[nodiscard]] std::uint64_t tasks() const { return absorbed_.size(); }
  [[nodiscard]] Exploration task(std::uint64_t number) const;
  // Ignores a result that it already has, or that is of another wave. Fails if the states grow past all bounds.
  Result<> absorb(std::uint32_t wave, std::uint64_t number, const Explored& explored);

  [[nodiscard]] bool done() const { return absorbed_.empty(); }
  // Once done: what Workload::check gives for this one index.
  [[nodiscard]] RangeResult result() const;

 private:
  // Some states that are continued together, so that they share each fresh parse.
  struct Group {
    std::vector<Stretch> states;
    Range prefixes;
    std::uint64_t first_task = 0;
  };

  void keep(const ChunkedFinding& found);
  Result<> next_wave();
  [[nodiscard]] std::vector<Stretch> take_uncovered();
  void add_group(std::vector<Stretch> states, Range prefixes);

  std::uint64_t index_;
  std::uint32_t wave_ = 0;
  std::uint32_t prefixes_ = 0;
  std::vector<Group> groups_;
  std::vector<bool> absorbed_{false};
  std::uint64_t waiting_ = 1;
  StateMerge states_;
  std::map<StateId, std::uint32_t> covered_from_;
  std::map<std::string, ChunkedFinding> findings_;  // by rule
  std::uint32_t hidden_ = 0;
  Tally tally_;
};

}  // namespace markproof
