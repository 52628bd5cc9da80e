#include "base/platform/system.hpp"

#include <link.h>
#include <sched.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <fstream>
#include <iterator>
#include <span>
#include <sstream>

#include "base/files.hpp"
#include "base/text.hpp"

namespace markproof {

namespace {

volatile std::sig_atomic_t stop_asked = 0;

std::vector<pid_t> children_of(pid_t pid) {
  std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", pid));
  return {std::istream_iterator<pid_t>(children), {}};
}

// Hashes the program's notes, among which is the build id: the linker's own hash of the whole binary.
int hash_notes(dl_phdr_info* program, std::size_t /*size*/, void* hash) {
  auto& total = *static_cast<std::uint64_t*>(hash);
  for (const auto& header : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
    if (header.p_type != PT_NOTE) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
    total = hash_text({reinterpret_cast<const char*>(program->dlpi_addr + header.p_vaddr), header.p_memsz}, total);
  }
  return 1;  // the program comes first, and its libraries are not wanted
}

}  // namespace

double monotonic_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double family_cpu_seconds() { return family_cpu_seconds(getpid()); }

double family_cpu_seconds(pid_t pid) {
  clockid_t clock{};
  timespec own{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &own) != 0) return 0;
  double seconds = own.tv_sec + own.tv_nsec * 1e-9;

  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", pid)), line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string skipped;
  for (int field = 3; field < 16; ++field) fields >> skipped;  // 16 and 17 are cutime and cstime; see proc(5)
  if (long user = 0, system = 0; fields >> user >> system) seconds += double(user + system) / sysconf(_SC_CLK_TCK);

  for (const pid_t child : children_of(pid)) seconds += family_cpu_seconds(child);
  return seconds;
}

std::uint64_t family_memory_bytes(pid_t pid) {
  std::uint64_t size = 0;
  std::uint64_t resident = 0;
  std::uint64_t from_files = 0;
  std::ifstream(fmt::format("/proc/{}/statm", pid)) >> size >> resident >> from_files;
  std::uint64_t bytes = (resident - std::min(resident, from_files)) * sysconf(_SC_PAGESIZE);
  for (const pid_t child : children_of(pid)) bytes += family_memory_bytes(child);
  return bytes;
}

std::size_t usable_cores() {
  cpu_set_t allowed;
  std::size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
  // A container sees all of its host's cores, whatever its quota.
  double quota = 0;
  double period = 0;
  // Version 2 of control groups, then version 1, in which no quota is -1.
  const bool limited = std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period ||
                       (std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota &&
                        std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period);
  if (limited && quota > 0 && period > 0) cores = std::min(cores, static_cast<std::size_t>(std::ceil(quota / period)));
  return std::max<std::size_t>(cores, 1);
}

// Declared in files.hpp.
std::filesystem::path shipped_path(const std::filesystem::path& relative) {
  std::error_code error;
  const auto home = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
  const auto built = home / "share/markproof";
  return (std::filesystem::exists(built, error) ? built : home.parent_path() / "share/markproof") / relative;
}

std::uint64_t program_hash() {
  std::uint64_t hash = 0;
  dl_iterate_phdr(hash_notes, &hash);
  return hash;
}

std::string fileless_socket_path(std::string_view name) { return concat({"@", name}); }

StopSignals::StopSignals() {
  struct sigaction action{};
  action.sa_handler = [](int) { stop_asked = 1; };
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction old{};
    sigaction(number, nullptr, &old);
    if (number == SIGHUP && old.sa_handler == SIG_IGN) continue;  // nohup
    sigaction(number, &action, nullptr);
    replaced_.emplace_back(number, old);
  }
}

StopSignals::~StopSignals() {
  for (const auto& [number, old] : replaced_) sigaction(number, &old, nullptr);
}

bool StopSignals::received() { return stop_asked != 0; }

}  // namespace markproof
