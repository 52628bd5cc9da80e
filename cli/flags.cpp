#include "cli/flags.hpp"

#include "base/platform/system.hpp"

namespace markproof::cli {

namespace {

constexpr std::uint64_t kMaxJobs = 1024;

}  // namespace

std::vector<Flag> join(std::initializer_list<std::vector<Flag>> groups) {
  std::vector<Flag> all;
  for (const auto& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

Result<std::size_t> worker_count(std::optional<std::uint64_t> jobs) {
  if (!jobs) return usable_cores();
  if (*jobs < 1 || *jobs > kMaxJobs) return fail("--jobs: expected 1 to {}, but got {}", kMaxJobs, *jobs);
  return *jobs;
}

Result<> check_seconds(std::string_view flag, std::optional<double> seconds) {
  if (seconds && *seconds <= 0) return fail("{}: expected more than 0 seconds", flag);
  return {};
}

}  // namespace markproof::cli
