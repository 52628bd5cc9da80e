// The part that checks the user's own Markdown files, one index each.
#pragma once

#include <functional>
#include <span>

#include "jobs/parts/part_kinds.hpp"

namespace markproof {

// The longest file that can be given every chunking. The work grows with the square of the length.
inline constexpr std::size_t kMaxAllChunkingsBytes = std::size_t{256} << 10;

// The files, and the Markdown files under the folders, each once. Their names are relative to `folder`, as `paths` are.
// They are read and checked, but their contents stay on disk, so that there may be any amount of them.
Result<std::vector<InputFile>> read_markdown_files(std::span<const std::filesystem::path> paths,
                                                   const std::filesystem::path& folder);

// From the job if it carries the file, else from disk. Fails if the file is no longer what it was.
Result<std::string> content_of(const InputFile& file);
// Has the job carry all of its files, as it must for workers on other machines.
Result<> carry_files(Job& job);
// For a stored job: it carries the user's files that are wanted, as far as its limit allows, and forgets the others.
// Its fingerprint stays the same.
void keep_only_files(Job& job, const std::function<bool(const std::string& name)>& wanted);

Result<std::vector<InputFile>> load_files_part(const Settings& settings, const std::filesystem::path& folder);
Result<std::unique_ptr<Workload>> make_files_part(const Settings& settings, const Part& part, const Job& job);

}  // namespace markproof
