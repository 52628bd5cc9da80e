#include "jobs/rules/stream/state_merge.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace markproof {

namespace {

template <typename States>
auto position_of(States& states, StateId state) {
  return std::ranges::lower_bound(states, state, {}, [](const ReachedPtr& held) { return held->state; });
}

}  // namespace

StateId state_of(const Snapshot& preview) {
  const StateId key = hash_text(preview.state_key);
  if (!preview.segment_ends) return key;
  const auto& ends = *preview.segment_ends;
  return hash_text({reinterpret_cast<const char*>(ends.data()), ends.size() * sizeof(std::int64_t)}, key);
}

bool StateMerge::offer(const ReachedPtr& reached) {
  const auto held = position_of(states_, reached->state);
  if (held == states_.end() || (*held)->state != reached->state) {
    states_.insert(held, reached);
    return true;
  }
  if (!prefers_(reached->cuts, (*held)->cuts)) return false;
  *held = reached;
  return true;
}

bool StateMerge::offer(const Checkpoint& checkpoint) { return offer(std::make_shared<Reached>(Reached{checkpoint})); }

const Reached* StateMerge::find(StateId state) const {
  const auto held = position_of(states_, state);
  return held != states_.end() && (*held)->state == state ? held->get() : nullptr;
}

void StateMerge::erase(StateId state) {
  if (find(state) != nullptr) states_.erase(position_of(states_, state));
}

std::size_t state_limit(std::size_t length, bool failed) { return (failed ? 64 : 4096) + 4 * length; }

std::unexpected<Error> too_many_states(std::string_view text_name, std::size_t length) {
  return fail(
      "the previews of {} reach more than {} states, so they cannot be merged: segment ends and stateKey should "
      "depend on the text, and not on where it was cut",
      text_name, state_limit(length, false));
}

}  // namespace markproof
