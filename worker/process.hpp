// Child processes that cannot outlive their parent, and the signals that ask a process to stop.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace markproof::worker {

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

// A forked child and a socket to it. The child holds no other descriptor of its parent beyond the standard three.
class Child {
 public:
  enum class Group : std::uint8_t {
    Parents,
    Own,  // whatever the child starts is killed with it; a process may have one such child, and no other
  };

  // `body` gets the child's end of the socket and gives the exit code.
  static Result<Child> start(Group group, const std::function<int(int socket)>& body);

  Child(Child&& other) noexcept;
  Child& operator=(Child&& other) noexcept;
  ~Child() { kill(); }

  [[nodiscard]] int socket() const { return socket_; }
  void signal(int number) const;
  // Whether it has been paused by a signal.
  [[nodiscard]] bool paused() const;
  // Whether it has ended, or does so within the time.
  bool ends_within(double seconds) const;
  // Kills it unless it has ended, and gives its wait status.
  int kill();

 private:
  Child(pid_t pid, int socket, Group group) : pid_(pid), socket_(socket), group_(group) {}

  pid_t pid_ = 0;
  int socket_ = -1;
  Group group_ = Group::Parents;
};

// Length-prefixed frames on a child's socket. Both fail only when the other end has gone.
bool write_frame(int socket, std::string_view frame);
std::optional<std::string> read_frame(int socket);

// The processor time of this process, of the children that it has waited for and of its living descendants.
double family_cpu_seconds();

// The cores that this process may use.
std::size_t usable_cores();

}  // namespace markproof::worker
