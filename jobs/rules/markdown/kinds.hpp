// Which node kinds a run's cases produced.
#pragma once

#include <span>

#include "jobs/rules/engine/judge.hpp"

namespace markproof {

// Adds one to "kinds.TYPE" for each document that holds a node of that type.
void count_kinds(Judge& judge, std::span<const DocumentPtr> documents);

}  // namespace markproof
