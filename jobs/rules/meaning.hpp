// markdown-meaning: a reference parser reads a source and its serialized form alike.
#pragma once

#include <string_view>

#include "jobs/rules/judge.hpp"

namespace markproof {

// Adds a failure to the verdict, or counts the source under "meaning_unjudged", or passes it.
void judge_meaning(Judge& judge, std::string_view source, std::string_view serialized, Verdict& verdict);

}  // namespace markproof
