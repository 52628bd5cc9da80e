// Relative paths and fragments, and the pages, attachments and anchors that they stand for.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "codec/confluence/model/address.hpp"
#include "codec/confluence/model/site.hpp"

namespace markproof::confluence {

// Before a URL that is to be published as it stands. Publishing takes it off.
inline constexpr std::string_view kLiteralUrl = "confluence-literal:";

// An attribute on a span around all of a link's text: it is the name of the link's target, or was, and no text of the
// link's own. Publishing takes the span off, and with it the text if that is still the name.
inline constexpr std::string_view kStandIn = "data-confluence-stand-in";
std::string name_of_target(std::string_view url);

// The page's headings under the names that GitHub gives them, and its anchor macros.
Anchors anchors_of(const Node& document);

// Whether publishing would take this URL of a link or an image for something else than itself.
bool needs_resolving(std::string_view url, bool is_image);
// What follows `#` in `a.png#width=400;align=center` or `other.md#anchor=Top`, if the URL has that form; or "".
std::string_view parameters_in_fragment(std::string_view url, bool is_image);

// Gives the addresses of one page the forms that work on GitHub.
class RelativeUrls {
 public:
  RelativeUrls(const Node& document, const Site& site);
  // A URL that publishing resolves to this very address, if there is one.
  [[nodiscard]] std::optional<std::string> of(const Address& address, bool is_image) const;

 private:
  const Site& site_;
  std::string attachments_;  // among several pages, each has a folder of its own name for them
  Anchors fragments_;        // by Confluence's name
};

}  // namespace markproof::confluence
