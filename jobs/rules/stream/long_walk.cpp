#include "jobs/rules/stream/long_walk.hpp"

#include <algorithm>

#include "jobs/rules/stream/streamer.hpp"

namespace markproof {

namespace {

// A task holds this many previews of a long document at once, and takes a fraction of a second on 5 KB.
constexpr std::size_t kStatesPerTask = 32;
constexpr std::uint64_t kPrefixesPerTask = 128;

}  // namespace

Exploration LongWalk::task(std::uint64_t number) const {
  Exploration task{.index = index_};
  if (wave_ == 0) return task;
  const Group& group = *std::prev(std::ranges::upper_bound(groups_, number, {}, &Group::first_task));
  task.prefixes.begin = group.prefixes.begin + (number - group.first_task) * kPrefixesPerTask;
  task.prefixes.end = std::min(task.prefixes.begin + kPrefixesPerTask, group.prefixes.end);
  std::ranges::copy_if(group.states, std::back_inserter(task.states), [&](const Stretch& stretch) {
    return stretch.from.cuts.back() < task.prefixes.end && stretch.until > task.prefixes.begin;
  });
  return task;
}

Result<> LongWalk::absorb(std::uint32_t wave, std::uint64_t number, const Explored& explored) {
  if (wave != wave_ || number >= tasks() || absorbed_[number]) return {};
  if (wave_ == 0) prefixes_ = explored.prefixes;
  for (const Checkpoint& checkpoint : explored.reached) {
    if (checkpoint.cuts.empty() || checkpoint.cuts.back() >= prefixes_) {
      return fail("case {}: a worker reached a checkpoint outside the document", index_);
    }
    if (!states_.offer(checkpoint)) ++tally_["states_merged"];
  }
  for (const ChunkedFinding& found : explored.findings) keep(found);
  hidden_.insert(explored.hidden.begin(), explored.hidden.end());
  add_to(tally_, explored.tally);
  absorbed_[number] = true;
  return --waiting_ == 0 ? next_wave() : Result<>();
}

void LongWalk::keep(const ChunkedFinding& found) {
  const auto [held, added] = findings_.try_emplace(found.finding.rule, found);
  if (!added && is_earlier(found.cuts, held->second.cuts)) held->second = found;
}

Result<> LongWalk::next_wave() {
  groups_.clear();
  absorbed_.clear();
  if (++wave_ == 1 && prefixes_ > 0) add_group({}, {0, prefixes_});

  const bool failed = findings_.contains(std::string(kStream.name));
  if (states_.states().size() > state_limit(prefixes_, failed)) {
    return failed ? Result<>() : too_many_states(fmt::format("case {}", index_), prefixes_);
  }
  const std::vector<Stretch> uncovered = take_uncovered();
  for (std::size_t at = 0; at < uncovered.size(); at += kStatesPerTask) {
    const auto states = std::span(uncovered).subspan(at, std::min(kStatesPerTask, uncovered.size() - at));
    add_group({states.begin(), states.end()},
              {states.front().from.cuts.back(), std::ranges::max(states, {}, &Stretch::until).until});
  }
  waiting_ = tasks();
  return {};
}

// A new state is continued to the end of the document; one that was reached earlier than before, only over the gap.
std::vector<Stretch> LongWalk::take_uncovered() {
  std::vector<Stretch> uncovered;
  for (const ReachedPtr& reached : states_.states()) {
    std::uint32_t& covered_from = covered_from_.try_emplace(reached->state, prefixes_).first->second;
    if (reached->cuts.back() >= covered_from) continue;
    uncovered.push_back({{reached->state, reached->cuts}, covered_from});
    covered_from = reached->cuts.back();
  }
  std::ranges::stable_sort(uncovered, is_earlier, [](const Stretch& s) -> const Cuts& { return s.from.cuts; });
  return uncovered;
}

void LongWalk::add_group(std::vector<Stretch> states, Range prefixes) {
  groups_.push_back({std::move(states), prefixes, tasks()});
  absorbed_.resize(tasks() + (prefixes.size() + kPrefixesPerTask - 1) / kPrefixesPerTask);
}

RangeResult LongWalk::result() const {
  RangeResult result{.tally = tally_};
  for (const auto& [rule, found] : findings_) result.findings.push_back(found.finding);
  for (const std::string& rule : hidden_) {
    if (!findings_.contains(rule)) ++result.tally["hidden_by_equality"];
  }
  return result;
}

}  // namespace markproof
