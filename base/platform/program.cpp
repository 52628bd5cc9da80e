#include "base/platform/program.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/platform/limits.hpp"
#include "base/platform/system.hpp"
#include "base/text.hpp"

namespace markproof {

namespace {

constexpr std::size_t kConsoleBytes = 8192;

void close_descriptor(int& descriptor) {
  if (descriptor >= 0) close(descriptor);
  descriptor = -1;
}

// Runs in the child, which has its input, its output and its console as descriptors 3, 4 and 5.
int become_program(const Launch& launch, char* const* argv) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const int number : {SIGPIPE, SIGINT, SIGTERM, SIGTTOU}) std::signal(number, SIG_DFL);
  forbid_core_dumps();
  // RLIMIT_DATA, unlike RLIMIT_AS, leaves out the address space that V8, Go and GHC reserve and never touch.
  const rlimit memory{launch.memory_mib << 20, launch.memory_mib << 20};
  if (launch.memory_mib > 0) setrlimit(RLIMIT_DATA, &memory);
  dup2(launch.own_descriptors ? open("/dev/null", O_RDONLY) : 3, STDIN_FILENO);
  dup2(launch.own_descriptors ? 5 : 4, STDOUT_FILENO);
  dup2(5, STDERR_FILENO);
  closefrom(launch.own_descriptors ? 5 : 3);
  execvp(argv[0], argv);
  dprintf(STDERR_FILENO, "cannot run %s: %s\n", argv[0], strerrordesc_np(errno));
  return 127;
}

}  // namespace

Result<std::unique_ptr<Program>> Program::start(const Launch& launch) {
  std::vector<char*> argv;
  argv.reserve(launch.argv.size() + 1);
  for (const std::string& word : launch.argv) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);

  // The input is the child's socket, so that writing to a dead child is an error code, not SIGPIPE.
  std::array output{-1, -1};
  std::array console{-1, -1};
  auto child = pipe2(output.data(), O_CLOEXEC) == 0 && pipe2(console.data(), O_CLOEXEC) == 0
                   ? Child::start(Child::Group::Own, [&](int) { return become_program(launch, argv.data()); },
                                  {output[1], console[1]})
                   : fail("cannot start a process: {}", std::strerror(errno));
  for (const int unused : {output[1], console[1], child ? -1 : output[0], child ? -1 : console[0]}) close(unused);
  fcntl(console[0], F_SETFL, O_NONBLOCK);
  return std::unique_ptr<Program>(new Program(TRY(std::move(child)), output[0], console[0]));
}

Program::~Program() { end(0.5); }

std::expected<std::string_view, Program::Stop> Program::receive(double deadline) {
  while (true) {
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
    if (!pump(deadline)) return std::unexpected(Stop::Late);
  }
}

// Waits for the child once and moves what bytes it can. False if the deadline has passed.
bool Program::pump(double deadline) {
  write_some();
  const double left = std::ceil(std::min(deadline - monotonic_seconds(), 3600.0) * 1000);
  if (left <= 0) return false;
  std::array<pollfd, 3> watched{
      {{output_, POLLIN, 0}, {console_fd_, POLLIN, 0}, {outgoing_.empty() ? -1 : child_.socket(), POLLOUT, 0}}};
  if (poll(watched.data(), watched.size(), static_cast<int>(left)) <= 0) return true;
  if (watched[0].revents != 0) read_some();
  if (watched[1].revents != 0) read_console();
  return true;
}

void Program::write_some() {
  if (outgoing_.empty()) return;
  const ssize_t sent =
      ::send(child_.socket(), outgoing_.data() + written_, outgoing_.size() - written_, MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent < 0 && (errno == EAGAIN || errno == EINTR)) return;
  // A child that has stopped reading shows itself by ending or by falling silent.
  written_ = sent < 0 ? outgoing_.size() : written_ + sent;
  if (written_ < outgoing_.size()) return;
  outgoing_.clear();
  written_ = 0;
}

void Program::read_some() {
  std::array<char, 65536> buffer;
  const ssize_t count = read(output_, buffer.data(), buffer.size());
  if (count > 0) {
    incoming_.append(buffer.data(), count);
  } else if (count == 0 || errno != EINTR) {
    close_descriptor(output_);
  }
}

bool Program::read_console() {
  std::array<char, 65536> buffer;
  const ssize_t count = read(console_fd_, buffer.data(), buffer.size());
  if (count == 0) close_descriptor(console_fd_);
  if (count > 0) add_to_console({buffer.data(), static_cast<std::size_t>(count)});
  return count > 0;
}

void Program::add_to_console(std::string_view text) {
  static const bool shown = std::getenv("MARKPROOF_CODEC_LOG") != nullptr;
  if (shown) std::fputs(printable(text).c_str(), stderr);
  console_ += text;
  if (console_.size() > 2 * kConsoleBytes) console_.erase(0, console_.size() - kConsoleBytes);
}

int Program::end(double grace_seconds) {
  if (status_) return *status_;
  child_.hang_up();
  outgoing_.clear();
  const double deadline = monotonic_seconds() + grace_seconds;
  while (output_ >= 0 && pump(deadline)) incoming_.resize(scanned_);
  child_.ends_within(deadline - monotonic_seconds());
  status_ = child_.kill();
  if (console_fd_ >= 0) read_console();
  close_descriptor(output_);
  close_descriptor(console_fd_);
  return *status_;
}

Result<ProgramOutput> run_program(const Launch& launch, double seconds) {
  const auto process = TRY(Program::start(launch));
  const double deadline = monotonic_seconds() + seconds;
  std::string output;
  while (const auto line = process->receive(deadline)) output.append(*line).push_back('\n');
  output += process->unfinished_line();
  return ProgramOutput{process->end(deadline - monotonic_seconds()), std::move(output), process->console()};
}

}  // namespace markproof
