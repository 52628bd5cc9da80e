// The rules of the corpus and storage jobs, as rows of the registry. docs/corpus.md states each.
#pragma once

#include "jobs/rules/engine/rule.hpp"

// clang-format off
#define MARKPROOF_STORAGE_RULES(ROW) \
  ROW(kCorpusRead)     ROW(kCorpusThrows)   \
  ROW(kR1Preserving)   ROW(kR1Normalising)  \
  ROW(kR2Preserving)   ROW(kR2Normalising)  \
  ROW(kR3Preserving)   ROW(kR3Normalising)  ROW(kR3NoBase) \
  ROW(kR4Preserving)   ROW(kR4Normalising)  ROW(kR4Publish) ROW(kR4Merge) \
  ROW(kCorpusFallback) ROW(kCorpusCoverage) ROW(kCorpusBenchmark)
// clang-format on

namespace markproof {

#define MARKPROOF_DECLARE_STORAGE_RULE(record) extern const Rule record;
MARKPROOF_STORAGE_RULES(MARKPROOF_DECLARE_STORAGE_RULE)

}  // namespace markproof
