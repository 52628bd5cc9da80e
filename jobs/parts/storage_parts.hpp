// The kinds of part that apply R1 to R4: files, a space of pages, and a space of Markdown to publish.
#pragma once

#include "jobs/parts/part_kinds.hpp"

namespace markproof::corpus {

Result<std::vector<InputFile>> load_corpus_part(const Settings& settings, const std::filesystem::path& folder);
Result<std::unique_ptr<Workload>> make_corpus_part(const Settings& settings, const Part& part, const Job& job);

// For the kinds "storage" and "publish".
Result<std::vector<InputFile>> load_storage_part(const Settings& settings, const std::filesystem::path& folder);
Result<std::unique_ptr<Workload>> make_storage_part(const Settings& settings, const Part& part, const Job& job);

}  // namespace markproof::corpus
