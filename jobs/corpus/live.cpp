#include "jobs/corpus/live.hpp"

#include <simdjson.h>

#include <algorithm>
#include <cstdio>
#include <random>
#include <set>
#include <thread>

#include "base/files.hpp"
#include "base/http/http.hpp"
#include "base/text.hpp"

namespace markproof::corpus {

namespace {

namespace fs = std::filesystem;
using Json = simdjson::dom::element;

constexpr std::string_view kApi = "/wiki/api/v2/";
constexpr std::string_view kAtlassianGateway = "https://api.atlassian.com";
constexpr int kMaxRetries = 6;
constexpr long kLongestWaitSeconds = 3600;
constexpr double kLongestBackoffSeconds = 30;

bool is_page_id(std::string_view text) {
  return !text.empty() && text.size() <= 20 && std::ranges::all_of(text, is_digit);
}

bool is_loopback_host(std::string_view authority) {
  return std::ranges::any_of(std::array{"127.0.0.1", "localhost", "[::1]"}, [&](std::string_view host) {
    return authority == host ||
           (authority.starts_with(std::string(host) + ":") && is_page_id(authority.substr(host.size() + 1)));
  });
}

// The site up to, not including, /wiki. The token is sent in the clear only to this machine.
Result<std::string> site_root(std::string_view flag, std::string_view site) {
  if (site.find_first_of("@?#\\ ") != std::string_view::npos) return fail("{} takes no user, query or fragment", flag);
  while (site.ends_with('/')) site.remove_suffix(1);
  if (site.ends_with("/wiki")) site.remove_suffix(5);
  const std::size_t host_at = std::min(site.find("://"), site.size()) + 3;
  const std::string scheme = ascii_lower(site.substr(0, host_at));
  const std::string_view rest = site.substr(std::min(host_at, site.size()));
  const std::string_view host = rest.substr(0, rest.find('/'));
  if (host.empty() || (scheme != "https://" && (scheme != "http://" || !is_loopback_host(host)))) {
    return fail("{}: expected an address such as https://example.atlassian.net; the token needs https", flag);
  }
  return scheme + std::string(rest);
}

std::string query_value(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    encoded += is_alnum(c) ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

// `Link: </wiki/api/v2/pages?cursor=a>; rel="next", <https://example.atlassian.net/wiki>; rel="base"`
std::string_view next_in_link_header(std::string_view header) {
  const std::size_t relation = header.find("rel=\"next\"");
  if (relation == std::string_view::npos) return "";
  const std::size_t open = header.rfind('<', relation);
  const std::size_t close = header.find('>', open);
  return close < relation ? header.substr(open + 1, close - open - 1) : "";
}

// Never sooner than the server says. The jitter keeps clients that were refused together from returning together.
double seconds_to_wait(const http::Response& response, int retry) {
  static std::minstd_rand random(std::random_device{}());
  const double least = response.retry_after_seconds > 0 ? static_cast<double>(response.retry_after_seconds)
                                                        : std::min((1 << retry) / 2.0, kLongestBackoffSeconds);
  return least * std::uniform_real_distribution(1.0, 1.3)(random);
}

std::string_view advice_on(long status) {
  if (status == 401) return "; check CONFLUENCE_EMAIL and CONFLUENCE_API_TOKEN";
  if (status == 403 || status == 404) return "; it does not exist, or this account may not read it";
  if (status == 429) return "; the site's rate limit did not lift";
  return status / 100 == 3 ? "; no redirect is followed, since the token goes only to --site" : "";
}

class SiteReader {
 public:
  SiteReader(const LiveSource& source, std::string site, std::string root, fs::path folder)
      : source_(source), site_(std::move(site)), root_(std::move(root)), folder_(std::move(folder)) {}

  // Whether `refresh` failed as it does with a token that the site does not take: some sites answer 401, and others
  // treat the request as a stranger's, to whom they show nothing.
  [[nodiscard]] bool was_turned_away() const { return turned_away_ && saved_.empty(); }

  // The id by which the gateway knows the site. Anyone may ask for it, so no token is sent.
  Result<std::string> cloud_id() {
    asked_ = root_ + "/_edge/tenant_info";
    const http::Response response = TRY(fetch({.url = asked_}));
    std::string_view id;
    const auto is_plain = [](char c) { return is_alnum(c) || c == '-'; };
    if (parser_.parse(response.body)["cloudId"].get(id) != simdjson::SUCCESS || !std::ranges::all_of(id, is_plain))
      return fail("{} gave no cloud id", asked_);
    return std::string(id);
  }

  Result<Refreshed> refresh() {
    if (!source_.space.empty()) TRY(save_space());
    for (const std::string& id : source_.pages) {
      const Json page = TRY(get("pages/" + id + "?body-format=storage"));
      TRY(save_page(page));
    }
    if (saved_.empty()) return fail("the space {} has no page that this account may read", source_.space);
    done_.pages = saved_.size();
    if (source_.space.empty()) return done_;
    for (const fs::path& path : TRY(find_files(folder_, {".xhtml"}))) {
      done_.left_over += is_page_id(path.stem().native()) && !saved_.contains(path.stem()) ? 1 : 0;
    }
    return done_;
  }

 private:
  // No message quotes a response, which could repeat the token.
  Result<http::Response> fetch(http::Request request) {
    request.headers = {"Accept: application/json"};
    request.direct = root_.starts_with("http://");
    for (int retry = 0;; ++retry) {
      auto response = http::send(request);
      // A connection that fails at the very first request is a wrong address, more likely than a passing fault.
      if (!response && (!has_answered_ || retry == kMaxRetries))
        return fail("cannot get {}: {}", asked_, response.error().message);
      if (!response) response = http::Response{};
      has_answered_ = true;
      const long status = response->status;
      if (status == 200) return response;
      turned_away_ = status == 401 || status == 403 || status == 404;
      const bool may_retry = status == 0 || status == 429 || (status >= 500 && status != 501);
      if (!may_retry || retry == kMaxRetries)
        return fail("cannot get {}: HTTP {}{}", asked_, status, advice_on(status));
      if (response->retry_after_seconds > kLongestWaitSeconds) {
        return fail("cannot get {}: the site asks for a wait of {} seconds", asked_, response->retry_after_seconds);
      }
      const double seconds = seconds_to_wait(*response, retry);
      fmt::print(stderr, "markproof: {}; trying again in {:.1f} s\n",
                 status == 0 ? "the connection failed" : fmt::format("HTTP {}", status), seconds);
      std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    }
  }

  // The value is valid until the next call.
  Result<Json> get(const std::string& path) {
    asked_ = root_ + std::string(kApi) + path.substr(0, path.find('?'));
    http::Response response =
        TRY(fetch({.url = root_ + std::string(kApi) + path, .user = source_.email, .password = source_.token}));
    Json json;
    if (parser_.parse(response.body).get(json) != simdjson::SUCCESS) return fail("{} did not answer with JSON", asked_);
    next_ = next_in_link_header(response.headers["link"]);
    if (std::string_view next; next_.empty() && json.at_pointer("/_links/next").get(next) == simdjson::SUCCESS) {
      next_ = next;
    }
    return json;
  }

  Result<std::string> id_of(Json item) const {
    std::string_view id;
    if (item["id"].get(id) != simdjson::SUCCESS || !is_page_id(id))
      return fail("{} gave an id that is no number", asked_);
    return std::string(id);
  }

  Result<simdjson::dom::array> get_results(const std::string& path) {
    const Json answer = TRY(get(path));
    simdjson::dom::array results;
    if (answer["results"].get(results) != simdjson::SUCCESS) return fail("{} gave no list of results", asked_);
    return results;
  }

  // What follows the API's root in the link to the next results. Whatever else the link says, requests go to the site.
  Result<std::string> next_path() const {
    const std::string root_path = root_.substr(std::min(root_.find('/', root_.find("//") + 2), root_.size()));
    for (const std::string& root : {std::string(), root_, root_path, site_}) {
      if (next_.starts_with(root + std::string(kApi))) return next_.substr(root.size() + kApi.size());
    }
    return fail("{} says that its next results are outside the site's API", asked_);
  }

  Result<> save_space() {
    const auto spaces = TRY(get_results("spaces?keys=" + query_value(source_.space)));
    turned_away_ = spaces.size() == 0;
    if (turned_away_) return fail("the site has no space {} that this account may read", source_.space);
    std::string path =
        fmt::format("spaces/{}/pages?body-format=storage&status=current&limit=100", TRY(id_of(*spaces.begin())));
    for (std::set<std::string> asked;; path = TRY(next_path())) {
      if (!asked.insert(path).second) return fail("the results of {} go round in a circle", asked_);
      for (const Json page : TRY(get_results(path))) TRY(save_page(page));
      if (next_.empty()) return {};
    }
  }

  Result<> save_page(Json page) {
    const std::string id = TRY(id_of(page));
    std::string_view storage;
    if (page.at_pointer("/body/storage/value").get(storage) != simdjson::SUCCESS) {
      return fail("{} gave page {} without a body in storage format", asked_, id);
    }
    saved_.insert(id);
    const fs::path path = folder_ / (id + ".xhtml");
    if (const auto old = read_file(path); old && *old == storage) return {};
    ++done_.changed;
    return write_file(path, storage);
  }

  const LiveSource& source_;
  std::string site_;
  std::string root_;  // where requests go: the site, or its place at the gateway
  fs::path folder_;
  simdjson::dom::parser parser_;
  std::string asked_;  // the address being read, for messages
  std::string next_;
  std::set<std::string> saved_;
  bool has_answered_ = false;
  bool turned_away_ = false;
  Refreshed done_;
};

}  // namespace

Result<Refreshed> refresh(const LiveSource& source, const fs::path& folder) {
  for (const std::string& id : source.pages) {
    if (!is_page_id(id)) return fail("--pages: a page id is a number, not {}", json_quote(id));
  }
  const std::string site = TRY(site_root("--site", source.site));
  const bool is_atlassians = site.ends_with(".atlassian.net") && std::ranges::count(site, '/') == 2;
  const std::string gateway = source.gateway ? TRY(site_root("--gateway", *source.gateway))
                                             : std::string(is_atlassians ? kAtlassianGateway : "");
  SiteReader direct(source, site, site, folder);
  Result<Refreshed> done = direct.refresh();
  if (done || gateway.empty() || !direct.was_turned_away()) return done;
  // A scoped token works only at the gateway, and looks like any other.
  const Result<std::string> id = direct.cloud_id();
  if (!id) return done;
  Result<Refreshed> scoped = SiteReader(source, site, gateway + "/ex/confluence/" + *id, folder).refresh();
  if (scoped) return scoped;
  return fail("{}. As a scoped token, which needs read:space:confluence and read:page:confluence: {}",
              done.error().message, scoped.error().message);
}

}  // namespace markproof::corpus
