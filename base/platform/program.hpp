// Another program that is spoken to in lines, under a deadline and a memory limit.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/platform/child.hpp"
#include "base/platform/system.hpp"

namespace markproof {

// The longest line that a child may send.
inline constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20;

struct Launch {
  std::vector<std::string> argv;  // the program is looked up on PATH
  std::function<int()> body;      // if set, a fork of this process runs it in place of a program
  std::string folder;             // where it runs; empty for here
  std::vector<std::pair<std::string, std::string>> environment;  // added to this process's
  // Lines travel on descriptors 3 (in) and 4 (out), which leaves standard output free to be written to.
  bool own_descriptors = false;
  std::uint64_t memory_mib = 0;  // for it and what it starts; 0 for no limit
};

class Program {
 public:
  enum class Stop : std::uint8_t { Closed, Late, TooLong, OutOfMemory };

  static Result<std::unique_ptr<Program>> start(const Launch& launch);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  // Queues bytes. They are written while receive() waits, so that neither side blocks the other.
  void send(std::string_view bytes) { outgoing_ += bytes; }
  // Lets the child read the end of its input, after what little is queued.
  void hang_up();
  // The next line, without its newline, valid until the next call. The deadline is in monotonic_seconds().
  std::expected<std::string_view, Stop> receive(double deadline);
  // What the child sent after its last newline.
  [[nodiscard]] std::string_view unfinished_line() const { return std::string_view(incoming_).substr(taken_); }

  [[nodiscard]] double cpu_seconds() const { return family_cpu_seconds(child_.pid()); }

  // Closes the child's input, gives it some time to exit, kills its group and returns the wait status.
  int end(double grace_seconds);

  // The last few kilobytes that the child wrote beside its lines. MARKPROOF_CODEC_LOG=1 shows all on standard error.
  [[nodiscard]] const std::string& console() const { return console_; }
  void add_to_console(std::string_view text);

 private:
  Program(Child child, int output, int console) : child_(std::move(child)), output_(output), console_fd_(console) {}
  bool has_outgrown_its_limit();
  bool pump(double deadline);
  void write_some();
  void read_some();
  bool read_console();

  Child child_;
  int output_;
  int console_fd_;
  std::uint64_t memory_mib_ = 0;
  double next_weighing_ = 0;
  std::optional<int> status_;
  std::string outgoing_;
  std::size_t written_ = 0;
  std::string incoming_;
  std::size_t taken_ = 0;    // where the next line starts
  std::size_t scanned_ = 0;  // no newline lies between taken_ and here
  std::string console_;
};

struct ProgramOutput {
  int status = 0;  // the wait status
  std::string output;
  std::string console;
};

// Runs a program to its end, or kills it after so many seconds.
Result<ProgramOutput> run_program(const Launch& launch, double seconds, std::string_view input = "");

// The same at the least cost, for the body of a Program: that one's group, deadline and memory limit then hold for it.
Result<ProgramOutput> filter_through(const std::vector<std::string>& argv, std::string_view input);

}  // namespace markproof
