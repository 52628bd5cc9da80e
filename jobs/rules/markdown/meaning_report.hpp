// From what the reference readings say of a case to a failure or a count. docs/meaning.md describes both.
#pragma once

#include <functional>
#include <string_view>

#include "jobs/reference/comparison.hpp"
#include "jobs/rules/engine/trial.hpp"

namespace markproof {

// The dialect that the references read.
Dialect dialect_of(const Job& job);

// What the codec made of a case, and how: `serialized`, `formatted` or `rendered`.
struct CodecOutput {
  std::string_view made;
  std::string_view text;
};

// Compares in the job's dialect. Reports a difference as a failure of `rule`, and counts a doubt under
// "meaning_unjudged". If the job has no dialect, a difference must hold in all features, in GFM and in CommonMark.
void judge_output(Trial& trial, std::size_t at, const Rule& rule, const CodecOutput& output,
                  const std::function<reference::Comparison(Dialect)>& compare);

}  // namespace markproof
