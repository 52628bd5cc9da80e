// The parts whose cases come from a space: classic, wide and documents.
#pragma once

#include "jobs/parts/part_kinds.hpp"
#include "jobs/space/space.hpp"

namespace markproof {

// Reads the files of `spaces`, each of which adds to those before it. The default is the shipped space of that kind.
Result<std::vector<InputFile>> read_space_files(const Settings& settings, const std::filesystem::path& folder);
Result<std::vector<Settings>> parse_space_files(const Part& part);

// The spaces, end to end. `fingerprint` stands for whatever their cases depend on beyond the job.
Result<std::unique_ptr<Workload>> make_part_of(Spaces spaces, const Job& job, std::string fingerprint = "");

Result<std::vector<InputFile>> load_space_part(const Settings& settings, const std::filesystem::path& folder);
Result<std::unique_ptr<Workload>> make_classic_part(const Settings& settings, const Part& part, const Job& job);
Result<std::unique_ptr<Workload>> make_grammar_part(const Settings& settings, const Part& part, const Job& job);

}  // namespace markproof
