#include "base/align.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace markproof {

namespace {

using Keys = std::span<const std::uint64_t>;

struct Anchor {
  std::size_t after = 0;
  std::size_t before = 0;
};

std::vector<std::pair<std::uint64_t, std::size_t>> sorted_keys(Keys keys, std::size_t begin, std::size_t end) {
  std::vector<std::pair<std::uint64_t, std::size_t>> sorted;
  sorted.reserve(end - begin);
  for (std::size_t at = begin; at < end; ++at) sorted.emplace_back(keys[at], at);
  std::ranges::sort(sorted);
  return sorted;
}

// Pairs the nth occurrence of a key on one side with its nth on the other. Keys that occur equally often on both
// sides are the surest, so the others are used only if there are none.
std::vector<Anchor> candidate_anchors(Keys before, Keys after, const Hunk& hunk) {
  const auto left = sorted_keys(before, hunk.before_begin, hunk.before_end);
  const auto right = sorted_keys(after, hunk.after_begin, hunk.after_end);
  std::vector<Anchor> sure;
  std::vector<Anchor> unsure;
  for (std::size_t l = 0, r = 0; l < left.size() && r < right.size();) {
    const std::uint64_t key = std::min(left[l].first, right[r].first);
    const std::size_t l_begin = l;
    const std::size_t r_begin = r;
    while (l < left.size() && left[l].first == key) ++l;
    while (r < right.size() && right[r].first == key) ++r;
    for (std::size_t nth = 0; nth < std::min(l - l_begin, r - r_begin); ++nth) {
      (l - l_begin == r - r_begin ? sure : unsure).push_back({right[r_begin + nth].second, left[l_begin + nth].second});
    }
  }
  std::vector<Anchor> anchors = sure.empty() ? std::move(unsure) : std::move(sure);
  std::ranges::sort(anchors, {}, &Anchor::after);
  return anchors;
}

// The longest subsequence in which `before` rises too.
std::vector<Anchor> longest_chain(const std::vector<Anchor>& anchors) {
  std::vector<std::size_t> ends;
  std::vector<std::size_t> previous(anchors.size(), kUnpaired);
  for (std::size_t at = 0; at < anchors.size(); ++at) {
    const auto pile =
        std::ranges::lower_bound(ends, anchors[at].before, {}, [&](std::size_t end) { return anchors[end].before; });
    if (pile != ends.begin()) previous[at] = *(pile - 1);
    if (pile == ends.end()) {
      ends.push_back(at);
    } else {
      *pile = at;
    }
  }
  std::vector<Anchor> chain;
  for (std::size_t at = ends.empty() ? kUnpaired : ends.back(); at != kUnpaired; at = previous[at])
    chain.push_back(anchors[at]);
  std::ranges::reverse(chain);
  return chain;
}

void align_hunk(Keys before, Keys after, Hunk hunk, int rounds, std::vector<std::size_t>& partners) {
  const auto both_left = [&] { return hunk.before_begin < hunk.before_end && hunk.after_begin < hunk.after_end; };
  while (both_left() && before[hunk.before_begin] == after[hunk.after_begin])
    partners[hunk.after_begin++] = hunk.before_begin++;
  while (both_left() && before[hunk.before_end - 1] == after[hunk.after_end - 1])
    partners[--hunk.after_end] = --hunk.before_end;
  if (!both_left() || rounds == 0) return;
  const std::vector<Anchor> chain = longest_chain(candidate_anchors(before, after, hunk));
  for (const Anchor& anchor : chain) {
    align_hunk(before, after, {hunk.before_begin, anchor.before, hunk.after_begin, anchor.after}, rounds - 1, partners);
    partners[anchor.after] = anchor.before;
    hunk.before_begin = anchor.before + 1;
    hunk.after_begin = anchor.after + 1;
  }
  if (!chain.empty()) align_hunk(before, after, hunk, rounds - 1, partners);
}

}  // namespace

std::vector<std::size_t> align(Keys before, Keys after) {
  constexpr int kMaxRounds = 12;
  std::vector<std::size_t> partners(after.size(), kUnpaired);
  align_hunk(before, after, {0, before.size(), 0, after.size()}, kMaxRounds, partners);
  return partners;
}

std::vector<std::size_t> align_texts(std::span<const std::string_view> from, std::span<const std::string_view> to) {
  const auto keys_of = [](std::span<const std::string_view> texts) {
    std::vector<std::uint64_t> keys;
    keys.reserve(texts.size());
    for (const std::string_view text : texts) keys.push_back(hash_text(text));
    return keys;
  };
  return align(keys_of(to), keys_of(from));
}

std::vector<Hunk> hunks_of(const std::vector<std::size_t>& partners, std::size_t before_size) {
  std::vector<Hunk> hunks;
  Hunk hunk;
  for (std::size_t at = 0; at <= partners.size(); ++at) {
    hunk.before_end = at < partners.size() ? partners[at] : before_size;
    if (hunk.before_end == kUnpaired) continue;
    hunk.after_end = at;
    if (hunk.before_begin < hunk.before_end || hunk.after_begin < hunk.after_end) hunks.push_back(hunk);
    hunk = {.before_begin = hunk.before_end + 1, .after_begin = at + 1};
  }
  return hunks;
}

}  // namespace markproof
