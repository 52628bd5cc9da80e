// Child processes that cannot outlive their parent. Workers, adapters, shrinking and git all start here.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace markproof {

// A fork of this process, and a socket to it. It is killed when the thread that started it ends.
class Child {
 public:
  enum class Group : std::uint8_t {
    Parents,
    Own,  // the terminal's signals do not reach it, and whatever it starts is killed with it
  };
  static constexpr int kSocket = 3;

  // `body` gets the child's end of the socket and gives the exit code. The child holds the three standard descriptors,
  // the socket, then those of `passed` under the next numbers, and no other.
  static Result<Child> start(Group group, const std::function<int(int socket)>& body,
                             std::initializer_list<int> passed = {});

  Child(Child&& other) noexcept { *this = std::move(other); }
  Child& operator=(Child&& other) noexcept;
  ~Child() { kill(); }

  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] int socket() const { return socket_; }
  void signal(int number) const;
  // Whether it has been paused by a signal.
  [[nodiscard]] bool paused() const;
  // Whether it writes to its socket, or closes it, within the time.
  [[nodiscard]] bool speaks_within(double seconds) const;
  // Whether it has ended, or does so within the time.
  bool ends_within(double seconds) const;
  // Lets the child read the end of its input.
  void hang_up() const;
  // Kills it unless it has ended, and gives its wait status.
  int kill();

 private:
  Child() = default;

  pid_t pid_ = 0;
  pid_t sweeper_ = 0;
  int socket_ = -1;
};

// Length-prefixed frames on a child's socket. Both fail only when the other end has gone.
bool write_frame(int socket, std::string_view frame);
std::optional<std::string> read_frame(int socket);

// "exited with status 3", "was killed by SIGSEGV".
std::string describe_status(int status);

// Makes this process the parent of its descendants' orphans, as init would be; a container may have no init.
void adopt_orphans();
// Waits for those that are dying. Only for a process that has no Child at the moment.
void reap_orphans();

}  // namespace markproof
