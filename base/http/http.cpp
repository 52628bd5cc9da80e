#include "base/http/http.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/files.hpp"
#include "base/text.hpp"

namespace markproof::http {

namespace {

std::size_t keep_body(char* data, std::size_t /*one*/, std::size_t size, void* response) {
  std::string& body = static_cast<Response*>(response)->body;
  return body.append(data, size).size() <= kMaxFileBytes ? size : 0;
}

std::size_t keep_header(char* data, std::size_t /*one*/, std::size_t size, void* response) {
  const std::string_view line(data, size);
  if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
    std::string& value = static_cast<Response*>(response)->headers[ascii_lower(line.substr(0, colon))];
    value.append(value.empty() ? "" : ", ").append(trim(line.substr(colon + 1)));
  }
  return size;
}

// The file of the authorities that TLS trusts. libcurl knows only the place that it was built for, and the portable
// build runs on any distribution, or where there is no such file.
std::string authorities_file() {
  if (const char* chosen = std::getenv("SSL_CERT_FILE"); chosen != nullptr && *chosen != '\0') return chosen;
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Alpine, Arch
                           "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, Red Hat, Amazon Linux
                           "/etc/ssl/ca-bundle.pem"}) {                          // SUSE
    if (std::error_code error; std::filesystem::exists(path, error)) return path;
  }
  return shipped_path("ca-certificates.crt");
}

void describe_request(CURL* handle, const Request& request, curl_slist* headers) {
  curl_easy_setopt(handle, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "markproof");
  curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout_seconds * 1000));
  const std::string authorities = authorities_file();
  curl_easy_setopt(handle, CURLOPT_CAINFO, authorities.c_str());
  curl_easy_setopt(handle, CURLOPT_PROXY_CAINFO, authorities.c_str());
  if (request.direct) curl_easy_setopt(handle, CURLOPT_PROXY, "");
  if (!request.user.empty()) {
    curl_easy_setopt(handle, CURLOPT_USERNAME, request.user.c_str());
    curl_easy_setopt(handle, CURLOPT_PASSWORD, request.password.c_str());
  }
  if (request.body) {
    curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request.body->data());
    curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body->size()));
  }
}

}  // namespace

Result<Response> send(const Request& request) {
  static CURL* const handle = curl_easy_init();  // kept, so that requests to one host share a connection
  if (handle == nullptr) return fail("cannot start libcurl");
  curl_slist* headers = nullptr;
  for (const std::string& header : request.headers) headers = curl_slist_append(headers, header.c_str());
  Response response;
  describe_request(handle, request, headers);
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, keep_body);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &response);
  curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, keep_header);
  curl_easy_setopt(handle, CURLOPT_HEADERDATA, &response);
  const CURLcode code = curl_easy_perform(handle);
  curl_off_t wait = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &response.status);
  curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &wait);
  response.retry_after_seconds = std::max<long>(wait, 0);
  curl_easy_reset(handle);
  curl_slist_free_all(headers);
  if (code == CURLE_WRITE_ERROR) return fail("the response is larger than {} MiB", kMaxFileBytes >> 20);
  if (code != CURLE_OK) return fail("{}", curl_easy_strerror(code));
  return response;
}

}  // namespace markproof::http
