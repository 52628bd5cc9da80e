// What the cases of one round of a search are made from.
#pragma once

#include <string>
#include <vector>

#include "codec/coverage.hpp"
#include "jobs/finding.hpp"

namespace markproof {

// The round's indexes hold, in this order: seeds, `direct`, mutants that are saved, and mutants that are streamed.
struct RoundSheet {
  Range indexes;
  Range seeds;                      // by their numbers among the search's seeds
  std::vector<std::string> direct;  // sources that try out the codec's tokens
  std::uint64_t streams = 0;
  std::vector<std::string> parents;  // of the mutants
  std::vector<std::string> tokens;   // from the codec's source
  CodeSet known;                     // the codec's code that earlier rounds reached

  [[nodiscard]] std::string encode() const;
  static Result<RoundSheet> decode(std::string_view text);
};

// What a worker learns from a case, as the bytes of a Discovery.
struct Lesson {
  CodeSet code;                     // that it reached, and no earlier case that the worker knows of
  std::vector<std::string> tokens;  // of the codec's source; they come with the first case

  [[nodiscard]] std::string encode() const;
  static Result<Lesson> decode(std::string_view text);
};

}  // namespace markproof
