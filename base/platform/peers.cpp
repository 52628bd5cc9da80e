#include "base/platform/peers.hpp"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/in.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

namespace markproof {

namespace {

// "0100007F:15B3". Of an IPv6 address, the last four bytes are enough to tell apart the addresses of loopback, and
// are the same as those of the IPv4 address that it may stand for.
constexpr std::size_t kEndBytes = 13;

std::string end_of(int socket, int (*name)(int, sockaddr*, socklen_t*)) {
  sockaddr_in6 address{};
  socklen_t size = sizeof address;
  if (name(socket, reinterpret_cast<sockaddr*>(&address), &size) != 0) return "";
  const std::size_t offset =
      address.sin6_family == AF_INET ? offsetof(sockaddr_in, sin_addr) : offsetof(sockaddr_in6, sin6_addr) + 12;
  std::uint32_t host = 0;
  std::memcpy(&host, reinterpret_cast<const char*>(&address) + offset, sizeof host);
  return fmt::format("{:08X}:{:04X}", host, ntohs(address.sin6_port));
}

std::set<std::string> read_own_ends() {
  constexpr std::string_view kEstablished = "01";
  std::set<std::string> ends;
  for (const char* table : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    std::ifstream rows(table);
    for (std::string row; std::getline(rows, row);) {
      std::string skipped, local, remote, state;
      uid_t user = 0;
      std::istringstream fields(row);
      if (!(fields >> skipped >> local >> remote >> state >> skipped >> skipped >> skipped >> user)) continue;
      if (state != kEstablished || user != geteuid()) continue;
      ends.insert(local.substr(local.size() - kEndBytes) + remote.substr(remote.size() - kEndBytes));
    }
  }
  return ends;
}

bool resolves(const std::string& host, int family) {
  const addrinfo wanted{.ai_family = family, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &wanted, &found) != 0) return false;
  freeaddrinfo(found);
  return true;
}

}  // namespace

bool OwnConnections::include_peer_of(int socket) {
  // The connection may be newer than the last reading, and a reading may skip rows while others come and go.
  constexpr int kReadings = 3;
  const std::string peer = end_of(socket, getpeername) + end_of(socket, getsockname);
  for (int reading = 0; !ends_ || !ends_->contains(peer); ++reading) {
    if (reading == kReadings) return false;
    ends_ = read_own_ends();
  }
  return true;
}

bool has_only_ipv6(const std::string& host) { return !resolves(host, AF_INET) && resolves(host, AF_INET6); }

}  // namespace markproof
