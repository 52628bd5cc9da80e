// The report files in the folder that --out names. Other files there are someone else's.
#pragma once

#include <filesystem>

#include "base/result.hpp"

namespace markproof {

// Fails if a file there has the name of a report, but markproof did not write it.
Result<> check_out_folder(const std::filesystem::path& folder);

// Removes the reports of an earlier run, which would seem to be the next one's.
Result<> remove_reports(const std::filesystem::path& folder);

}  // namespace markproof
