#include "base/platform/program.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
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
// How often the child's memory is looked at. A limit of the kernel's would count what it only reserves.
constexpr double kWeighingSeconds = 0.025;

void close_descriptor(int& descriptor) {
  if (descriptor >= 0) close(descriptor);
  descriptor = -1;
}

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](const std::string& it) { return const_cast<char*>(it.c_str()); });
  return pointers;
}

// Reads both pipes to their ends, or until they have given more than any line may hold.
void drain(std::array<pollfd, 2> pipes, ProgramOutput& into) {
  std::array<char, 65536> buffer;
  while ((pipes[0].fd >= 0 || pipes[1].fd >= 0) && into.output.size() <= kMaxLineBytes) {
    if (poll(pipes.data(), pipes.size(), -1) <= 0) continue;
    for (auto [pipe, text] : {std::pair(&pipes[0], &into.output), std::pair(&pipes[1], &into.console)}) {
      if (pipe->revents == 0) continue;
      const ssize_t count = read(pipe->fd, buffer.data(), buffer.size());
      if (count > 0 && text->size() <= kMaxLineBytes) text->append(buffer.data(), count);
      if (count == 0) pipe->fd = -1;
    }
  }
}

// Runs in the child, which has its input, its output and its console as descriptors 3, 4 and 5.
int become_program(const Launch& launch, char* const* argv) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const int number : {SIGPIPE, SIGINT, SIGTERM, SIGTTOU, SIGXFSZ}) std::signal(number, SIG_DFL);
  forbid_core_dumps();
  dup2(launch.own_descriptors ? open("/dev/null", O_RDONLY) : 3, STDIN_FILENO);
  dup2(launch.own_descriptors ? 5 : 4, STDOUT_FILENO);
  dup2(5, STDERR_FILENO);
  closefrom(launch.own_descriptors ? 5 : 3);
  if (!launch.folder.empty() && chdir(launch.folder.c_str()) != 0) {
    dprintf(STDERR_FILENO, "cannot enter %s: %s\n", launch.folder.c_str(), strerrordesc_np(errno));
    return 127;
  }
  for (const auto& [name, value] : launch.environment) setenv(name.c_str(), value.c_str(), 1);
  if (launch.body) return launch.body();
  execvp(argv[0], argv);
  dprintf(STDERR_FILENO, "cannot run %s: %s\n", argv[0], strerrordesc_np(errno));
  return 127;
}

}  // namespace

Result<std::unique_ptr<Program>> Program::start(const Launch& launch) {
  const std::vector<char*> argv = pointers_to(launch.argv);
  // The input is the child's socket, so that writing to a dead child is an error code, not SIGPIPE.
  std::array output{-1, -1};
  std::array console{-1, -1};
  auto child = pipe2(output.data(), O_CLOEXEC) == 0 && pipe2(console.data(), O_CLOEXEC) == 0
                   ? Child::start(Child::Group::Own, [&](int) { return become_program(launch, argv.data()); },
                                  {output[1], console[1]})
                   : fail("cannot start a process: {}", std::strerror(errno));
  for (const int unused : {output[1], console[1], child ? -1 : output[0], child ? -1 : console[0]}) close(unused);
  fcntl(console[0], F_SETFL, O_NONBLOCK);
  Child started = TRY(std::move(child));
  std::unique_ptr<Program> program(new Program(std::move(started), output[0], console[0]));
  program->memory_mib_ = launch.memory_mib;
  return program;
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
    if (has_outgrown_its_limit()) return std::unexpected(Stop::OutOfMemory);
    if (!pump(deadline)) return std::unexpected(Stop::Late);
  }
}

bool Program::has_outgrown_its_limit() {
  if (memory_mib_ == 0 || monotonic_seconds() < next_weighing_) return false;
  next_weighing_ = monotonic_seconds() + kWeighingSeconds;
  return family_memory_bytes(child_.pid()) >> 20 > memory_mib_;
}

void Program::hang_up() {
  write_some();
  outgoing_.clear();
  child_.hang_up();
}

// Waits for the child once and moves what bytes it can. False if the deadline has passed.
bool Program::pump(double deadline) {
  write_some();
  const double left = std::ceil(std::min(deadline - monotonic_seconds(), kWeighingSeconds) * 1000);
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
  hang_up();
  const double deadline = monotonic_seconds() + grace_seconds;
  while (output_ >= 0 && pump(deadline)) incoming_.resize(scanned_);
  child_.ends_within(deadline - monotonic_seconds());
  status_ = child_.kill();
  if (console_fd_ >= 0) read_console();
  close_descriptor(output_);
  close_descriptor(console_fd_);
  return *status_;
}

Result<ProgramOutput> run_program(const Launch& launch, double seconds, std::string_view input) {
  const auto process = TRY(Program::start(launch));
  process->send(input);
  process->hang_up();
  const double deadline = monotonic_seconds() + seconds;
  std::string output;
  while (const auto line = process->receive(deadline)) output.append(*line).push_back('\n');
  output += process->unfinished_line();
  return ProgramOutput{process->end(deadline - monotonic_seconds()), std::move(output), process->console()};
}

Result<ProgramOutput> filter_through(const std::vector<std::string>& argv, std::string_view input) {
  // The input is a file in memory: it needs no feeding, and the program may open it again as /dev/stdin.
  const int source = memfd_create("input", MFD_CLOEXEC);
  std::array output{-1, -1};
  std::array console{-1, -1};
  const bool ready = pwrite(source, input.data(), input.size(), 0) == std::ssize(input) &&
                     pipe2(output.data(), O_CLOEXEC) == 0 && pipe2(console.data(), O_CLOEXEC) == 0;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; const int descriptor : {source, output[1], console[1]}) {
    posix_spawn_file_actions_adddup2(&actions, descriptor, number++);
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, 3);
  pid_t pid = 0;
  const int error =
      ready ? posix_spawnp(&pid, argv[0].c_str(), &actions, nullptr, pointers_to(argv).data(), environ) : errno;
  posix_spawn_file_actions_destroy(&actions);
  for (const int theirs : {source, output[1], console[1]}) close(theirs);
  ProgramOutput ran;
  if (error == 0) drain({{{output[0], POLLIN, 0}, {console[0], POLLIN, 0}}}, ran);
  for (const int ours : {output[0], console[0]}) close(ours);
  if (error != 0) return fail("cannot run {}: {}", argv[0], std::strerror(error));
  while (waitpid(pid, &ran.status, 0) < 0 && errno == EINTR) continue;
  return ran;
}

}  // namespace markproof
