// Checking one long document at every chunking, as tasks that any worker can do.
//
// The walk goes in waves. The first is one task, which runs the rules that need no chunking. The second parses every
// prefix fresh. Each later wave continues the states that the one before found, over the prefixes not yet covered for
// them. A wave starts only when the last is whole, so the result does not depend on who did what, or in what order.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "jobs/finding.hpp"
#include "jobs/rules/stream/state_merge.hpp"

namespace markproof {

// It holds no codec and no text.
class LongWalk final : public TaskPlan {
 public:
  explicit LongWalk(std::uint64_t index) : index_(index) {}

  [[nodiscard]] std::uint32_t wave() const override { return wave_; }
  [[nodiscard]] std::uint64_t tasks() const override { return absorbed_.size(); }
  [[nodiscard]] Exploration task(std::uint64_t number) const override;
  Result<> absorb(std::uint32_t wave, std::uint64_t number, const Explored& explored) override;
  [[nodiscard]] RangeResult result() const override;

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
  std::set<std::string> hidden_;
  Tally tally_;
};

}  // namespace markproof
