// Where a page's Markdown file stands among those of other pages. Without it, links between pages keep their addresses.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace markproof::confluence {

// Confluence's name for each place in a page that a `#fragment` can name.
using Anchors = std::map<std::string, std::string, std::less<>>;

struct LinkedPage {
  std::string title;
  Anchors anchors;
};

// Paths are relative to the folder of the Markdown file, and not percent-encoded.
struct Site {
  std::string page;   // where the page is among the exported ones, without an extension; or ""
  std::string title;  // of the page, if that is not the last part of `page`
  std::function<std::optional<std::string>(const std::string& title)> path_to;
  // Null if no page is there. What it points to outlives the conversion.
  std::function<const LinkedPage*(const std::string& path)> page_at;
};

}  // namespace markproof::confluence
