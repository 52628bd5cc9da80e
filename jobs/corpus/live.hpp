// Refreshing a folder of pages from Confluence Cloud's REST API v2. It only ever reads from the site.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace markproof::corpus {

struct LiveSource {
  std::string site;  // https://example.atlassian.net, with or without /wiki
  std::string email;
  std::string token;
  std::string space;               // a space's key, or empty
  std::vector<std::string> pages;  // page ids
  // Where a scoped token is taken, if the site refuses it. For a site at atlassian.net, that is Atlassian's gateway.
  std::optional<std::string> gateway;
};

struct Refreshed {
  std::size_t pages = 0;
  std::size_t changed = 0;
  std::size_t left_over = 0;  // ID.xhtml files of pages that the space no longer has; they are not deleted
};

// Writes each page as `folder`/ID.xhtml. It says on standard error when it has to wait.
Result<Refreshed> refresh(const LiveSource& source, const std::filesystem::path& folder);

}  // namespace markproof::corpus
