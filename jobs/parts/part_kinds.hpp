// The kinds of part that a job may list. To add one, add a row to the table in part_kinds.cpp.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "jobs/job.hpp"
#include "jobs/settings.hpp"

namespace markproof {

struct PartKind {
  std::string_view name;
  // Runs once, where the job file is. It checks the part's table (`kind` is one of its keys) and reads every file that
  // the table names, relative to `folder`.
  Result<std::vector<InputFile>> (*load)(const Settings& settings, const std::filesystem::path& folder);
  // Runs in every process, on the same table and those files. It opens none. `part` and `job` outlive the workload,
  // which must itself honour job.half, job.case_filter and job.rules.
  Result<std::unique_ptr<Workload>> (*make)(const Settings& settings, const Part& part, const Job& job);
  std::vector<std::string_view> bounds;  // the keys of [bound] that it reads
};

const std::vector<PartKind>& part_kinds();
Result<const PartKind*> part_kind_named(std::string_view name);

// A path that ends in .toml or has a slash is relative to `folder`. Any other name is a shipped file in `shipped`.
Result<std::filesystem::path> find_toml(const std::string& name, const std::filesystem::path& folder,
                                        const std::filesystem::path& shipped);

}  // namespace markproof
