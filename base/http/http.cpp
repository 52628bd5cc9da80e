#include "base/http/http.hpp"

#include <curl/curl.h>
#include <dlfcn.h>

#include <memory>

#include "base/files.hpp"
#include "base/text.hpp"

namespace markproof::http {

namespace {

struct Curl {
  decltype(&curl_easy_init) init = nullptr;
  decltype(&curl_easy_setopt) set = nullptr;
  decltype(&curl_easy_perform) perform = nullptr;
  decltype(&curl_easy_getinfo) info = nullptr;
  decltype(&curl_easy_reset) reset = nullptr;
  decltype(&curl_easy_strerror) message = nullptr;
  decltype(&curl_slist_append) append = nullptr;
  decltype(&curl_slist_free_all) free_list = nullptr;
  CURL* handle = nullptr;  // kept, so that requests to one host share a connection
};

Result<Curl> load_curl() {
  void* library = dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return fail("cannot load libcurl: {}", dlerror());
  const auto bind = [library]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
    return function != nullptr;
  };
  Curl curl;
  const bool bound = bind(curl.init, "curl_easy_init") && bind(curl.set, "curl_easy_setopt") &&
                     bind(curl.perform, "curl_easy_perform") && bind(curl.info, "curl_easy_getinfo") &&
                     bind(curl.reset, "curl_easy_reset") && bind(curl.message, "curl_easy_strerror") &&
                     bind(curl.append, "curl_slist_append") && bind(curl.free_list, "curl_slist_free_all");
  curl.handle = bound ? curl.init() : nullptr;
  if (curl.handle == nullptr) return fail("cannot start libcurl");
  return curl;
}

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

void describe_request(const Curl& curl, const Request& request, curl_slist* headers) {
  CURL* handle = curl.handle;
  curl.set(handle, CURLOPT_URL, request.url.c_str());
  curl.set(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  curl.set(handle, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl.set(handle, CURLOPT_HTTPHEADER, headers);
  curl.set(handle, CURLOPT_USERAGENT, "markproof");
  curl.set(handle, CURLOPT_ACCEPT_ENCODING, "");
  curl.set(handle, CURLOPT_NOSIGNAL, 1L);
  curl.set(handle, CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout_seconds * 1000));
  if (request.direct) curl.set(handle, CURLOPT_PROXY, "");
  if (!request.user.empty()) {
    curl.set(handle, CURLOPT_USERNAME, request.user.c_str());
    curl.set(handle, CURLOPT_PASSWORD, request.password.c_str());
  }
  if (request.body) {
    curl.set(handle, CURLOPT_POSTFIELDS, request.body->data());
    curl.set(handle, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body->size()));
  }
}

}  // namespace

Result<Response> send(const Request& request) {
  static const Result<Curl> loaded = load_curl();
  const Curl curl = TRY(loaded);
  curl_slist* headers = nullptr;
  for (const std::string& header : request.headers) headers = curl.append(headers, header.c_str());
  Response response;
  describe_request(curl, request, headers);
  curl.set(curl.handle, CURLOPT_WRITEFUNCTION, keep_body);
  curl.set(curl.handle, CURLOPT_WRITEDATA, &response);
  curl.set(curl.handle, CURLOPT_HEADERFUNCTION, keep_header);
  curl.set(curl.handle, CURLOPT_HEADERDATA, &response);
  const CURLcode code = curl.perform(curl.handle);
  curl_off_t wait = 0;
  curl.info(curl.handle, CURLINFO_RESPONSE_CODE, &response.status);
  curl.info(curl.handle, CURLINFO_RETRY_AFTER, &wait);
  response.retry_after_seconds = std::max<long>(wait, 0);
  curl.reset(curl.handle);
  curl.free_list(headers);
  if (code == CURLE_WRITE_ERROR) return fail("the response is larger than {} MiB", kMaxFileBytes >> 20);
  if (code != CURLE_OK) return fail("{}", curl.message(code));
  return response;
}

}  // namespace markproof::http
