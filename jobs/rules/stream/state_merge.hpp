// Merging the previews of one source by state, which is what covers 2^(n-1) chunkings without walking them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "jobs/rules/engine/case_result.hpp"

namespace markproof {

StateId state_of(const Snapshot& preview);

// A checkpoint with its preview, in the process that can continue it.
struct Reached : Checkpoint {
  Snapshot preview;
};
using ReachedPtr = std::shared_ptr<const Reached>;

// One checkpoint for each state. What it keeps does not depend on the order of offers. Copies are cheap.
class StateMerge {
 public:
  using Order = bool (*)(const Cuts&, const Cuts&);
  explicit StateMerge(Order prefers = is_earlier) : prefers_(prefers) {}

  // Keeps the checkpoint, and says so, if its state is new or it is preferred to the one held.
  bool offer(const ReachedPtr& reached);
  bool offer(const Checkpoint& checkpoint);
  [[nodiscard]] const Reached* find(StateId state) const;
  void erase(StateId state);
  [[nodiscard]] const std::vector<ReachedPtr>& states() const { return states_; }

 private:
  Order prefers_;
  std::vector<ReachedPtr> states_;  // sorted by state
};

// How many states a text of this length may have. A codec whose states never merge would otherwise have 2^n. Once a
// preview of the text has been wrong its result stands, so the limit is lower and passing it is no error.
std::size_t state_limit(std::size_t length, bool failed);
std::unexpected<Error> too_many_states(std::string_view text_name, std::size_t length);

}  // namespace markproof
