// Concluding a run whose job holds a corpus.
#pragma once

#include "jobs/corpus/corpus_settings.hpp"
#include "results/report/conclude.hpp"

namespace markproof::corpus {

// The words of `markproof corpus` start with this flag, which `check` does not have.
inline constexpr std::string_view kJobFlag = "--job=";

inline bool is_corpus_run(const Job& job) { return corpus_part_of(job) != nullptr; }

// As `conclude`, for such a job. It adds the rules on the corpus as a whole, and the ir-* outputs.
Result<Conclusion> conclude_corpus(const FinishedRun& run, const Job& job, ConcludeOptions options);

}  // namespace markproof::corpus
