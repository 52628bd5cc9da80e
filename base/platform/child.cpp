#include "base/platform/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstring>
#include <utility>
#include <vector>

#include "base/platform/system.hpp"

namespace markproof {

namespace {

void keep_only(std::vector<int> descriptors) {
  const int first_free = Child::kSocket + static_cast<int>(descriptors.size());
  // Move them out of the way first: any of them may already have one of the numbers that are wanted.
  for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD, first_free);
  for (int number = Child::kSocket; const int descriptor : descriptors) dup2(descriptor, number++);
  closefrom(first_free);
}

// The kernel kills only the child when its parent dies. This process joins its group, and then kills what it started.
[[noreturn]] void become_sweeper(pid_t group, pid_t parent) noexcept {
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  if (setpgid(0, group) != 0) _exit(1);
  closefrom(0);
  prctl(PR_SET_PDEATHSIG, SIGHUP);
  while (getppid() == parent) sigwaitinfo(&signals, nullptr);
  kill(0, SIGKILL);
  _exit(1);
}

// _exit, because the parent's buffers and destructors are not ours to run.
[[noreturn]] void exit_with(const std::function<int(int)>& body) noexcept { _exit(body(Child::kSocket)); }

int reap(pid_t pid) {
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

// Looks without reaping, so that the group's number cannot be reused before the group is killed.
bool has_changed(pid_t pid, int change) {
  siginfo_t info{};
  return waitid(P_PID, pid, &info, change | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0;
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

}  // namespace

Result<Child> Child::start(Group group, const std::function<int(int)>& body, std::initializer_list<int> passed) {
  int ends[2] = {-1, -1};
  const pid_t parent = getpid();
  const pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
  if (pid == 0) {
    if (group == Group::Own) {
      setpgid(0, 0);
      // Outside the terminal's foreground group, writing to it could otherwise pause the process.
      std::signal(SIGTTOU, SIG_IGN);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    std::vector<int> kept = passed;
    kept.insert(kept.begin(), ends[1]);
    keep_only(std::move(kept));
    exit_with(body);
  }
  const int cause = errno;
  for (const int unused : {ends[1], pid < 0 ? ends[0] : -1}) close(unused);
  if (pid < 0) return fail("cannot start a process: {}", std::strerror(cause));
  Child child;
  child.pid_ = pid;
  child.socket_ = ends[0];
  if (group == Group::Own) {
    setpgid(pid, pid);
    child.sweeper_ = fork();
    if (child.sweeper_ == 0) become_sweeper(pid, parent);
  }
  return child;
}

Child& Child::operator=(Child&& other) noexcept {
  std::swap(pid_, other.pid_);
  std::swap(sweeper_, other.sweeper_);
  std::swap(socket_, other.socket_);
  return *this;
}

void Child::signal(int number) const {
  if (pid_ != 0) ::kill(pid_, number);
}

bool Child::paused() const { return has_changed(pid_, WSTOPPED); }

bool Child::speaks_within(double seconds) const {
  const double deadline = monotonic_seconds() + seconds;
  pollfd readable{.fd = socket_, .events = POLLIN};
  do {
    const double left = std::clamp(deadline - monotonic_seconds(), 0.0, 3600.0);
    if (poll(&readable, 1, static_cast<int>(std::ceil(left * 1000))) > 0) return true;
  } while (monotonic_seconds() < deadline);
  return false;
}

bool Child::ends_within(double seconds) const {
  for (const double deadline = monotonic_seconds() + seconds; !has_changed(pid_, WEXITED); usleep(500)) {
    if (monotonic_seconds() >= deadline) return false;
  }
  return true;
}

void Child::hang_up() const { shutdown(socket_, SHUT_WR); }

int Child::kill() {
  if (pid_ == 0) return 0;
  ::kill(sweeper_ != 0 ? -pid_ : pid_, SIGKILL);
  if (sweeper_ > 0 && ::kill(sweeper_, SIGKILL) == 0) reap(sweeper_);
  close(std::exchange(socket_, -1));
  return reap(std::exchange(pid_, 0));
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

std::string describe_status(int status) {
  if (!WIFSIGNALED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  const char* name = sigabbrev_np(WTERMSIG(status));
  return name != nullptr ? fmt::format("was killed by SIG{}", name) : "was killed by a signal";
}

void adopt_orphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

void reap_orphans() {
  pid_t reaped = 0;
  for (int waits = 0; waits < 100 && (reaped = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (reaped == 0) waits += 1 + poll(nullptr, 0, 2);
  }
}

}  // namespace markproof
