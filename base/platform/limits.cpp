#include "base/platform/limits.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace markproof {

namespace {

void lower_limit(auto resource, rlim_t most) {
  rlimit now{};
  getrlimit(resource, &now);
  now.rlim_cur = std::min(now.rlim_cur, most);
  setrlimit(resource, &now);
}

}  // namespace

void forbid_core_dumps() { lower_limit(RLIMIT_CORE, 0); }

void allow_many_descriptors() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 65536));
  setrlimit(RLIMIT_NOFILE, &files);
}

void limit_memory_growth(std::uint64_t mib) {
  rlim_t pages = 0;
  std::ifstream usage("/proc/self/statm");
  for (int field = 0; field < 6; ++field) usage >> pages;
  lower_limit(RLIMIT_DATA, pages * sysconf(_SC_PAGESIZE) + (std::min<rlim_t>(mib, RLIM_INFINITY >> 21) << 20));
}

}  // namespace markproof
