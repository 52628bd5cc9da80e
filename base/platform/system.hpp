// What this process can learn about itself and its machine.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <cstdint>
#include <string>
#include <vector>

namespace markproof {

// Seconds on a clock that only moves forward.
double monotonic_seconds();

// The processor time of this process, of the children that it has waited for and of its living descendants.
double family_cpu_seconds();

// Likewise for another process.
double family_cpu_seconds(pid_t pid);

// The memory that a process and its descendants have written to. Address space that is only reserved, of which a JVM,
// V8 and Go take gigabytes, does not count.
std::uint64_t family_memory_bytes(pid_t pid);

// The cores that this process may use.
std::size_t usable_cores();

// Differs between any two builds of the running program.
std::uint64_t program_hash();

// The path of a Unix socket that leaves no file behind, as ZeroMQ writes it.
std::string fileless_socket_path(std::string_view name);

// While one exists, SIGINT, SIGTERM and SIGHUP set a flag in place of ending the process.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  static bool received();

 private:
  std::vector<std::pair<int, struct sigaction>> replaced_;
};

}  // namespace markproof
