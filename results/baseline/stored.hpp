// Fetching a baseline from the working tree or from Git.
#pragma once

#include <optional>
#include <string>

#include "results/baseline/baseline.hpp"

namespace markproof {

// Both yield nothing if there is no such file.
Result<std::optional<Baseline>> read_baseline(const std::string& file);
Result<std::optional<Baseline>> read_baseline_at(const std::string& file, const std::string& git_ref);

// Every baseline that the ref has, anywhere in the repository that `file` is in, by its path.
Result<std::map<std::string, Baseline>> read_all_baselines_at(const std::string& file, const std::string& git_ref);

}  // namespace markproof
