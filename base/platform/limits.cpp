#include "base/platform/limits.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace markproof {

namespace {

// The limit that the process had before it set any.
const rlimit& outside_memory_limit() {
  static rlimit limit{};
  [[maybe_unused]] static const int read = getrlimit(RLIMIT_DATA, &limit);
  return limit;
}

}  // namespace

void forbid_core_dumps() {
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
}

void allow_many_descriptors() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 65536));
  setrlimit(RLIMIT_NOFILE, &files);
}

bool limit_memory_growth(std::uint64_t mib) {
  rlim_t pages = 0;
  std::ifstream usage("/proc/self/statm");
  for (int field = 0; field < 6; ++field) usage >> pages;
  const rlim_t wanted = pages * sysconf(_SC_PAGESIZE) + (std::min<rlim_t>(mib, RLIM_INFINITY >> 22) << 20);
  rlimit limit = outside_memory_limit();
  limit.rlim_cur = std::min(limit.rlim_cur, wanted);
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return setrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur == wanted && address_space.rlim_cur == RLIM_INFINITY;
}

void lift_memory_limit() { setrlimit(RLIMIT_DATA, &outside_memory_limit()); }

}  // namespace markproof
