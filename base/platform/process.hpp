// A child process that is spoken to in lines, under a deadline and a memory limit.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace markproof::external {

// The longest line that a child may send.
inline constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20;

struct Launch {
  std::vector<std::string> argv;  // the program is looked up on PATH
  std::function<int()> body;      // if set, a fork of this process runs it in place of a program, and exits with it
  // Lines travel on descriptors 3 (in) and 4 (out), which leaves standard output free to be written to.
  bool own_descriptors = false;
  std::uint64_t memory_mib = 0;  // 0 for no limit
};

class Process {
 public:
  using Clock = std::chrono::steady_clock;
  enum class Stop : std::uint8_t { Closed, Late, TooLong };

  // The child leads its own process group, and is killed if the calling thread ends. So is the group, if this process
  // does.
  static Result<std::unique_ptr<Process>> start(const Launch& launch);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Queues bytes. They are written while receive() waits, so that neither side blocks the other.
  void send(std::string_view bytes) { outgoing_ += bytes; }
  // The next line, without its newline, valid until the next call. `patience` counts from now.
  std::expected<std::string_view, Stop> receive(std::chrono::duration<double> patience);
  // What the child sent after its last newline.
  [[nodiscard]] std::string_view unfinished_line() const { return std::string_view(incoming_).substr(taken_); }

  // Closes the child's input, gives it `grace` to exit, kills its group and returns the wait status.
  int end(std::chrono::milliseconds grace);

  // The last few kilobytes that the child wrote beside its lines. MARKPROOF_CODEC_LOG=1 shows all on standard error.
  [[nodiscard]] const std::string& console() const { return console_; }
  void add_to_console(std::string_view text);

 private:
  Process() = default;
  bool pump(Clock::time_point deadline);
  void write_some();
  void read_some();
  bool read_console();

  pid_t pid_ = -1;
  pid_t sweeper_ = -1;
  int status_ = 0;
  int input_ = -1;
  int output_ = -1;
  int console_fd_ = -1;
  std::string outgoing_;
  std::size_t written_ = 0;
  std::string incoming_;
  std::size_t taken_ = 0;    // where the next line starts
  std::size_t scanned_ = 0;  // no newline lies between taken_ and here
  std::string console_;
};

// "exited with status 3", "was killed by SIGSEGV".
std::string describe_status(int status);

}  // namespace markproof::external
