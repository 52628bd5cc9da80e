// What `check --coverage` shows: the codec's functions and branches that no case reached.
#pragma once

#include <optional>

#include "codec/coverage.hpp"
#include "jobs/job.hpp"

namespace markproof::cli {

// Prints them on standard error, by file, and writes coverage.lcov into `out`. It opens the job's codec for its source.
Result<> report_coverage(const Job& job, const CodeSet& reached, const std::optional<std::string>& out);

}  // namespace markproof::cli
