// A case that is too much work for one worker, as tasks that any worker can do: a long file at every chunking.
#pragma once

#include "base/result.hpp"
#include "jobs/finding.hpp"

namespace markproof {

// A chunking: the byte at which each chunk ends. The last is the length of the prefix that it feeds.
using Cuts = std::vector<std::uint32_t>;

// A state of a streamed parse, as a digest of a preview's segment ends and state key.
using StateId = std::uint64_t;

// A state, and a chunking that reaches it.
struct Checkpoint {
  StateId state = 0;
  Cuts cuts;
  bool operator==(const Checkpoint&) const = default;
};

// A state to continue, from its own prefix up to, not including, the prefix of `until` bytes.
struct Stretch {
  Checkpoint from;
  std::uint32_t until = 0;
};

// One task.
struct Exploration {
  std::uint64_t index = 0;      // of the case
  Range prefixes;               // their lengths in bytes; empty for the opening task
  std::vector<Stretch> states;  // the worker rebuilds each by replaying its chunking
};

struct ChunkedFinding {
  Finding finding;
  Cuts cuts;  // empty for a rule that does not stream
};

// The result of one task.
struct Explored {
  std::uint32_t prefixes = 0;       // from the opening task: the document's length plus one, or 0 if nothing is left
  std::vector<Checkpoint> reached;  // the earliest of each state
  std::vector<ChunkedFinding> findings;
  std::vector<std::string> hidden;  // the rules under which declared equality hid a difference
  Tally tally;
};

// The coordinator's side of such a case. Tasks come in waves, each planned from the results of the one before.
class TaskPlan {
 public:
  virtual ~TaskPlan() = default;

  // Counts from 0. It moves on inside the `absorb` that takes a wave's last task.
  [[nodiscard]] virtual std::uint32_t wave() const = 0;
  // The tasks of this wave are numbered from 0. With none left, the case is done.
  [[nodiscard]] virtual std::uint64_t tasks() const = 0;
  [[nodiscard]] bool done() const { return tasks() == 0; }
  [[nodiscard]] virtual Exploration task(std::uint64_t number) const = 0;
  // Ignores a result that it already has, or that is of another wave. Fails if the states grow past all bounds.
  virtual Result<> absorb(std::uint32_t wave, std::uint64_t number, const Explored& explored) = 0;
  // Once done: what Workload::check gives for this one index.
  [[nodiscard]] virtual RangeResult result() const = 0;
};

}  // namespace markproof
