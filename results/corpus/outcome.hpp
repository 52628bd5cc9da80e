// Concluding a run whose job may hold a corpus.
#pragma once

#include "results/report/conclude.hpp"

namespace markproof::corpus {

// The words of `markproof corpus` start with this flag, which `check` does not have.
inline constexpr std::string_view kJobFlag = "--job=";

// As `conclude`. For a job with a corpus part it adds the gates on the corpus as a whole, and the ir-* outputs.
Result<Conclusion> conclude_with_gates(const FinishedRun& run, ConcludeOptions options);

}  // namespace markproof::corpus
