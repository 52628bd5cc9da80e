#include "worker/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "schema/messages.hpp"

namespace markproof::worker {

namespace {

constexpr int kStopSignals[] = {SIGINT, SIGTERM, SIGHUP};
constexpr int kChildSocket = 3;

volatile std::sig_atomic_t stop_asked = 0;

void bind_to_parent(pid_t parent, Child::Group group) {
  if (group == Child::Group::Own) {
    setpgid(0, 0);
    // Outside the terminal's foreground group, writing to it could otherwise pause the process.
    std::signal(SIGTTOU, SIG_IGN);
    // When the parent dies, the kernel signals this process alone, which must pass that on.
    for (const int number : kStopSignals) std::signal(number, [](int) { ::kill(0, SIGKILL); });
  }
  prctl(PR_SET_PDEATHSIG, group == Child::Group::Own ? SIGTERM : SIGKILL);
  if (getppid() != parent) _exit(1);
}

[[noreturn]] void be_the_child(int socket, const std::function<int(int)>& body) noexcept {
  dup2(socket, kChildSocket);
  closefrom(kChildSocket + 1);
  fcntl(kChildSocket, F_SETFD, FD_CLOEXEC);
  // _exit, because the parent's buffers and destructors are not ours to run.
  _exit(body(kChildSocket));
}

// They die with the child that started them, a moment later.
void reap_orphans() {
  for (int waits = 0; waits < 100;) {
    const pid_t reaped = waitpid(-1, nullptr, WNOHANG);
    if (reaped < 0) return;
    if (reaped > 0) continue;
    poll(nullptr, 0, 2);
    ++waits;
  }
}

bool transfer(auto call, int socket, auto* data, std::size_t size, int flags) {
  while (size > 0) {
    const ssize_t moved = call(socket, data, size, flags);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    data += moved;
    size -= moved;
  }
  return true;
}

double cpu_seconds_under(pid_t pid) {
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

  std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", pid));
  for (pid_t child = 0; children >> child;) seconds += cpu_seconds_under(child);
  return seconds;
}

}  // namespace

StopSignals::StopSignals() {
  struct sigaction action{};
  action.sa_handler = [](int) { stop_asked = 1; };
  action.sa_flags = SA_RESTART;
  for (const int number : kStopSignals) {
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

Result<Child> Child::start(Group group, const std::function<int(int)>& body) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    return fail("cannot start a worker process: {}", std::strerror(errno));
  }
  // Orphans of the group then come to us, to be waited for, even in a container that has no init.
  if (group == Group::Own) prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t parent = getpid();
  const pid_t pid = fork();
  if (pid == 0) {
    bind_to_parent(parent, group);
    be_the_child(ends[1], body);
  }
  const int cause = errno;
  close(ends[1]);
  if (pid < 0) {
    close(ends[0]);
    return fail("cannot start a worker process: {}", std::strerror(cause));
  }
  if (group == Group::Own) setpgid(pid, pid);
  return Child(pid, ends[0], group);
}

Child::Child(Child&& other) noexcept { *this = std::move(other); }

Child& Child::operator=(Child&& other) noexcept {
  std::swap(pid_, other.pid_);
  std::swap(socket_, other.socket_);
  std::swap(group_, other.group_);
  return *this;
}

void Child::signal(int number) const {
  if (pid_ != 0) ::kill(pid_, number);
}

bool Child::paused() const {
  siginfo_t info{};
  return waitid(P_PID, pid_, &info, WSTOPPED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0;
}

bool Child::ends_within(double seconds) const {
  const double deadline = wire::monotonic_seconds() + seconds;
  pollfd hang_up{.fd = socket_, .events = 0};
  do {
    const double left = std::max(0.0, deadline - wire::monotonic_seconds());
    if (poll(&hang_up, 1, static_cast<int>(std::ceil(left * 1000))) > 0) return true;
  } while (wire::monotonic_seconds() < deadline);
  return false;
}

int Child::kill() {
  if (pid_ == 0) return 0;
  const pid_t pid = std::exchange(pid_, 0);
  ::kill(group_ == Group::Own ? -pid : pid, SIGKILL);
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
  if (group_ == Group::Own) reap_orphans();
  close(std::exchange(socket_, -1));
  return status;
}

bool write_frame(int socket, std::string_view frame) {
  const std::uint64_t size = frame.size();
  return transfer(send, socket, reinterpret_cast<const char*>(&size), sizeof size, MSG_NOSIGNAL) &&
         transfer(send, socket, frame.data(), frame.size(), MSG_NOSIGNAL);
}

std::optional<std::string> read_frame(int socket) {
  std::uint64_t size = 0;
  if (!transfer(recv, socket, reinterpret_cast<char*>(&size), sizeof size, 0)) return std::nullopt;
  std::string frame(size, '\0');
  if (!transfer(recv, socket, frame.data(), frame.size(), 0)) return std::nullopt;
  return frame;
}

double family_cpu_seconds() { return cpu_seconds_under(getpid()); }

std::size_t usable_cores() {
  cpu_set_t allowed;
  std::size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
  // A container sees all of its host's cores, whatever its quota.
  if (double quota = 0, period = 0; std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period) {
    cores = std::min(cores, static_cast<std::size_t>(std::ceil(quota / period)));
  }
  return std::max<std::size_t>(cores, 1);
}

}  // namespace markproof::worker
