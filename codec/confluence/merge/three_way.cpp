#include "codec/confluence/merge/three_way.hpp"

#include <algorithm>

#include "base/align.hpp"

namespace markproof::confluence {

std::vector<Stretch> line_up(KeySpan ancestor, KeySpan ours, KeySpan theirs) {
  const std::vector<std::size_t> in_ours = align(ours, ancestor);
  const std::vector<std::size_t> in_theirs = align(theirs, ancestor);
  std::vector<Stretch> stretches;
  Range old;
  Stretch open;
  const auto part = [](KeySpan keys, Range range) { return keys.subspan(range.begin, range.end - range.begin); };
  for (; old.end <= ancestor.size(); ++old.end) {
    const bool at_end = old.end == ancestor.size();
    if (!at_end && (in_ours[old.end] == kUnpaired || in_theirs[old.end] == kUnpaired)) continue;
    open.ours.end = at_end ? ours.size() : in_ours[old.end];
    open.theirs.end = at_end ? theirs.size() : in_theirs[old.end];
    const KeySpan was = part(ancestor, old);
    const KeySpan mine = part(ours, open.ours);
    const KeySpan other = part(theirs, open.theirs);
    if (!std::ranges::equal(other, was) && !std::ranges::equal(other, mine))
      open.winner = std::ranges::equal(mine, was) ? Stretch::Winner::Theirs : Stretch::Winner::Neither;
    if (!was.empty() || !mine.empty() || !other.empty()) stretches.push_back(open);
    if (at_end) break;
    stretches.push_back({{open.ours.end, open.ours.end + 1}, {open.theirs.end, open.theirs.end + 1}});
    open = {{open.ours.end + 1}, {open.theirs.end + 1}};
    old.begin = old.end + 1;
  }
  return stretches;
}

}  // namespace markproof::confluence
