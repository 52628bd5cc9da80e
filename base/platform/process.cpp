#include "base/platform/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "base/platform/limits.hpp"
#include "base/text.hpp"

namespace markproof::external {

namespace {

constexpr std::size_t kConsoleBytes = 8192;
constexpr int kFirstFreeDescriptor = 5;

void close_descriptor(int& descriptor) {
  if (descriptor >= 0) close(descriptor);
  descriptor = -1;
}

struct ChildEnds {
  int input;
  int output;
  int console;
};

void place_descriptors(ChildEnds ends, bool own) {
  // Move them out of the way first: any of them may already have one of the numbers that are wanted.
  const auto lifted = [](int descriptor) { return fcntl(descriptor, F_DUPFD, kFirstFreeDescriptor); };
  const int input = lifted(ends.input);
  const int output = lifted(ends.output);
  const int console = lifted(ends.console);
  const int nothing = lifted(open("/dev/null", O_RDONLY | O_CLOEXEC));
  dup2(own ? nothing : input, STDIN_FILENO);
  dup2(own ? console : output, STDOUT_FILENO);
  dup2(console, STDERR_FILENO);
  if (own) {
    dup2(input, 3);
    dup2(output, 4);
  }
  closefrom(own ? kFirstFreeDescriptor : 3);
}

[[noreturn]] void become_child(const Launch& launch, char* const* argv, ChildEnds ends, pid_t parent) noexcept {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const int number : {SIGPIPE, SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  forbid_core_dumps();
  // RLIMIT_DATA, unlike RLIMIT_AS, leaves out the address space that V8, Go and GHC reserve and never touch.
  const rlimit memory{launch.memory_mib << 20, launch.memory_mib << 20};
  if (launch.memory_mib > 0) setrlimit(RLIMIT_DATA, &memory);
  place_descriptors(ends, launch.own_descriptors);
  if (launch.body) _exit(launch.body());
  execvp(argv[0], argv);
  dprintf(STDERR_FILENO, "cannot run %s: %s\n", argv[0], strerrordesc_np(errno));
  _exit(127);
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

void reap(pid_t pid, int* status) {
  while (waitpid(pid, status, 0) < 0 && errno == EINTR) continue;
}

}  // namespace

Result<std::unique_ptr<Process>> Process::start(const Launch& launch) {
  std::vector<char*> argv;
  argv.reserve(launch.argv.size() + 1);
  for (const std::string& word : launch.argv) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);

  // The input is a socket so that writing to a dead child is an error code, not SIGPIPE.
  std::array input{-1, -1};
  std::array output{-1, -1};
  std::array console{-1, -1};
  std::unique_ptr<Process> process(new Process);
  const pid_t parent = getpid();
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input.data()) == 0 && pipe2(output.data(), O_CLOEXEC) == 0 &&
      pipe2(console.data(), O_CLOEXEC) == 0) {
    process->pid_ = fork();
  }
  if (process->pid_ == 0) become_child(launch, argv.data(), {input[1], output[1], console[1]}, parent);
  const int cause = errno;
  process->input_ = input[0];
  process->output_ = output[0];
  process->console_fd_ = console[0];
  for (int* theirs : {&input[1], &output[1], &console[1]}) close_descriptor(*theirs);
  if (process->pid_ < 0) return fail("cannot start a process: {}", std::strerror(cause));
  setpgid(process->pid_, process->pid_);
  process->sweeper_ = launch.body ? -1 : fork();
  if (process->sweeper_ == 0) become_sweeper(process->pid_, parent);
  fcntl(process->console_fd_, F_SETFL, O_NONBLOCK);
  return process;
}

Process::~Process() { end(std::chrono::milliseconds(500)); }

std::expected<std::string_view, Process::Stop> Process::receive(std::chrono::duration<double> patience) {
  for (Clock::time_point deadline;;) {
    const std::size_t newline = incoming_.find('\n', scanned_);
    if (std::min(newline, incoming_.size()) - taken_ > kMaxLineBytes) return std::unexpected(Stop::TooLong);
    if (newline != std::string::npos) {
      const std::string_view line(incoming_.data() + taken_, newline - taken_);
      taken_ = scanned_ = newline + 1;
      return line;
    }
    incoming_.erase(0, taken_);
    taken_ = 0;
    scanned_ = incoming_.size();
    if (output_ < 0) return std::unexpected(Stop::Closed);
    if (deadline == Clock::time_point()) {
      const auto bounded = std::min<std::chrono::duration<double>>(patience, std::chrono::days(20));
      deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(bounded);
    }
    if (!pump(deadline)) return std::unexpected(Stop::Late);
  }
}

// Waits for the child once and moves what bytes it can. False if the deadline has passed.
bool Process::pump(Clock::time_point deadline) {
  write_some();
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
  if (left <= 0) return false;
  std::array<pollfd, 3> watched{
      {{output_, POLLIN, 0}, {console_fd_, POLLIN, 0}, {outgoing_.empty() ? -1 : input_, POLLOUT, 0}}};
  if (poll(watched.data(), watched.size(), static_cast<int>(left)) <= 0) return true;
  if (watched[0].revents != 0) read_some();
  if (watched[1].revents != 0) read_console();
  return true;
}

void Process::write_some() {
  if (outgoing_.empty()) return;
  const ssize_t sent =
      ::send(input_, outgoing_.data() + written_, outgoing_.size() - written_, MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent < 0 && (errno == EAGAIN || errno == EINTR)) return;
  // A child that has stopped reading shows itself by ending or by falling silent.
  written_ = sent < 0 ? outgoing_.size() : written_ + sent;
  if (written_ < outgoing_.size()) return;
  outgoing_.clear();
  written_ = 0;
}

void Process::read_some() {
  std::array<char, 65536> buffer;
  const ssize_t count = read(output_, buffer.data(), buffer.size());
  if (count > 0) {
    incoming_.append(buffer.data(), count);
  } else if (count == 0 || errno != EINTR) {
    close_descriptor(output_);
  }
}

bool Process::read_console() {
  std::array<char, 65536> buffer;
  const ssize_t count = read(console_fd_, buffer.data(), buffer.size());
  if (count == 0) close_descriptor(console_fd_);
  if (count > 0) add_to_console({buffer.data(), static_cast<std::size_t>(count)});
  return count > 0;
}

void Process::add_to_console(std::string_view text) {
  static const bool shown = std::getenv("MARKPROOF_CODEC_LOG") != nullptr;
  if (shown) std::fputs(printable(text).c_str(), stderr);
  console_ += text;
  if (console_.size() > 2 * kConsoleBytes) console_.erase(0, console_.size() - kConsoleBytes);
}

int Process::end(std::chrono::milliseconds grace) {
  close_descriptor(input_);
  outgoing_.clear();
  if (pid_ > 0) {
    const auto deadline = Clock::now() + grace;
    while (output_ >= 0 && pump(deadline)) incoming_.resize(scanned_);
    // Look without reaping, so that the group's number cannot be reused before it is killed.
    for (siginfo_t info{}; waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == 0;) {
      if (Clock::now() >= deadline) break;
      std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
    kill(-pid_, SIGKILL);
    reap(pid_, &status_);
    if (sweeper_ > 0) {
      kill(sweeper_, SIGKILL);
      reap(sweeper_, nullptr);
    }
    if (console_fd_ >= 0) read_console();
    pid_ = -1;
  }
  close_descriptor(output_);
  close_descriptor(console_fd_);
  return status_;
}

std::string describe_status(int status) {
  if (!WIFSIGNALED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  const char* name = sigabbrev_np(WTERMSIG(status));
  return name != nullptr ? fmt::format("was killed by SIG{}", name) : "was killed by a signal";
}

}  // namespace markproof::external
