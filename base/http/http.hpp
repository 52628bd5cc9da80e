// One HTTP request through libcurl.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace markproof::http {

struct Request {
  std::string method = "GET";
  std::string url;  // http or https
  std::vector<std::string> headers;
  std::optional<std::string> body;
  std::string user;  // with the password, for basic authentication
  std::string password;
  bool direct = false;  // through no proxy, whatever the environment says
  double timeout_seconds = 120;
};

struct Response {
  long status = 0;
  std::map<std::string, std::string> headers;  // by lower-case name; repeated ones are joined by commas
  std::string body;
  long retry_after_seconds = 0;  // 0 if the server names no wait
};

// Follows no redirect. Fails if there is no whole response; its message holds neither the URL nor the password.
Result<Response> send(const Request& request);

}  // namespace markproof::http
