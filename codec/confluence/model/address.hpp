// Confluence's resources as URIs: `confluence-page:My%20Page;anchor=top;space-key=DOC`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "codec/confluence/xml/xml.hpp"

namespace markproof::confluence {

struct Address {
  std::string scheme;  // "page", "attachment", "user"...; "anchor" for a link without a resource
  std::string target;  // the page's title, the file's name...
  // Attributes of the resource, of its container (`page`, `page-space-key`) and of the link or image around it
  // (`anchor`, `width`), without their prefixes.
  std::map<std::string, std::string, std::less<>> parameters;

  bool operator==(const Address&) const = default;
};

// Nothing if the URL has none of Confluence's schemes. It takes mdd's spellings too, and drops what Markdown does
// not show, such as ids. `alt`, which mdd repeats in the URI, is kept for the caller to take.
std::optional<Address> parse_address(std::string_view url);
std::string to_url(const Address& address);

// The first key of an address that Confluence is not known to have, or "". An attribute that has such a name on a
// page is written `ac-NAME`.
std::string unknown_key(std::string_view url);
// The URL with that prefix on each such key, and the reverse.
std::string with_marked_keys(const Address& address);
std::string without_marked_keys(std::string_view url);

std::string percent_encode(std::string_view text);
std::string percent_decode(std::string_view text);

// The address of an `ri:` element, or nothing if it holds more than an address can say.
std::optional<Address> read_resource(const XmlNode& resource);
// Adds the attributes of an `ac:link` or `ac:image` that Markdown shows.
void read_host_attributes(const XmlNode& host, Address& address);

// The `ri:` element, or "" for an anchor.
std::string resource_xml(const Address& address);
// The address without the parameters that belong to the link or image.
Address resource_part(Address address);
// Those parameters, as `ac:` attributes.
Attributes host_attributes(const Address& address);
bool shows_host_attribute(std::string_view name);

}  // namespace markproof::confluence
