// The part that checks the user's own Markdown files, one index each.
#pragma once

#include <span>

#include "jobs/parts/part_kinds.hpp"

namespace markproof {

// The longest file that can be given every chunking. The work grows with the square of the length.
inline constexpr std::size_t kMaxAllChunkingsBytes = std::size_t{256} << 10;

// The files, and the Markdown files under the folders, each once. Their names are relative to `folder`, as `paths` are.
Result<std::vector<InputFile>> read_markdown_files(std::span<const std::filesystem::path> paths,
                                                   const std::filesystem::path& folder);

Result<std::vector<InputFile>> load_files_part(const Settings& settings, const std::filesystem::path& folder);
Result<std::unique_ptr<Workload>> make_files_part(const Settings& settings, const Part& part, const Job& job);

}  // namespace markproof
