#include "codec/support/align.hpp"

#include <algorithm>
#include <iostream>
#include <list>
#include <string>
#include <type_traits>

// Debian's dtl assigns to a member in a const function that nobody calls, which Clang rejects on sight.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wkeyword-macro"
#define this (const_cast<std::remove_cvref_t<decltype(*this)>*>(this))
#endif
#include <dtl/dtl.hpp>
#undef this

namespace markproof {

std::vector<std::size_t> align_sequences(std::span<const std::string_view> from, std::span<const std::string_view> to,
                                         std::size_t limit) {
  std::vector<std::size_t> matches(from.size(), kUnmatched);
  std::size_t start = 0;
  std::size_t from_end = from.size();
  std::size_t to_end = to.size();
  for (; start < from_end && start < to_end && from[start] == to[start]; ++start) matches[start] = start;
  while (start < from_end && start < to_end && from[from_end - 1] == to[to_end - 1]) matches[--from_end] = --to_end;
  if (start == from_end || start == to_end || std::max(from_end, to_end) - start > limit) return matches;
  dtl::Diff<std::string_view> diff(std::vector(from.data() + start, from.data() + from_end),
                                   std::vector(to.data() + start, to.data() + to_end));
  diff.compose();
  std::size_t at = start;
  std::size_t other = start;
  for (const auto& [item, step] : diff.getSes().getSequence()) {
    if (step.type == dtl::SES_COMMON) matches[at] = other;
    if (step.type != dtl::SES_ADD) ++at;
    if (step.type != dtl::SES_DELETE) ++other;
  }
  return matches;
}

}  // namespace markproof
