// What the two halves of `unspell`, for blocks and for inlines, share.
#pragma once

#include <vector>

#include "codec/confluence/gfm/marked_tags.hpp"
#include "codec/confluence/publish/publishing.hpp"

namespace markproof::confluence {

struct Unspelling {
  Publishing& publishing;
  LineFinder tags{publishing.source};  // passes each marked tag in turn
  LineFinder others{publishing.source};

  // Takes the next marked tag. `line` becomes its line.
  Result<Call> enter(const Node& tag, std::uint32_t& line);
};

// Gives an error the line that it is about.
template <typename T>
Result<T> at_line(std::uint32_t line, Result<T> result) {
  if (!result) return refuse_at(line, result.error().message);
  return result;
}

// Fails on a parameter that is not one of `keys`.
Result<> check_keys(const Call& call, std::initializer_list<std::string_view> keys);

Result<> unspell_inlines(std::vector<Node>& inlines, Unspelling& unspelling);

}  // namespace markproof::confluence
