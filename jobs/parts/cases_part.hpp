// The part whose cases are listed in a file, such as those that a search has found.
#pragma once

#include <set>

#include "jobs/parts/part_kinds.hpp"
#include "jobs/space/space.hpp"
#include "jobs/space/standard/chooser.hpp"

namespace markproof {

std::unique_ptr<Space> make_listed_space(CaseKind kind, std::shared_ptr<const std::vector<ChosenCase>> cases);

// Those of its cases that are Markdown.
Result<std::set<std::string>> sources_in_cases_file(const InputFile& file);
// The text of a file that lists these as round trips.
std::string cases_file_of(std::vector<std::string> sources);

// Adds those that it lacks to a file of cases, which need not exist yet, and says how many they were.
Result<std::size_t> add_to_cases_file(const std::filesystem::path& path, std::span<const Case> cases,
                                      std::filesystem::perms most);

Result<std::vector<InputFile>> load_cases_part(const Settings& settings, const std::filesystem::path& folder);
Result<std::unique_ptr<Workload>> make_cases_part(const Settings& settings, const Part& part, const Job& job);

}  // namespace markproof
