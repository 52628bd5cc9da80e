// Who is at the other end of a connection.
#pragma once

#include <optional>
#include <set>
#include <string>

namespace markproof {

// The TCP connections that this user's processes hold, as the kernel lists them at the first question.
class OwnConnections {
 public:
  // Whether the other end of this connected socket is one of them.
  bool include_peer_of(int socket);

 private:
  std::optional<std::set<std::string>> ends_;
};

// Whether the host's name has an IPv6 address, and no IPv4 one.
bool has_only_ipv6(const std::string& host);

}  // namespace markproof
