#include "codec/confluence/model/address.hpp"

#include <array>
#include <charconv>

#include "base/text.hpp"
#include "codec/confluence/model/vocabulary.hpp"

namespace markproof::confluence {

namespace {

struct Scheme {
  std::string_view name;
  std::string_view tag;
  std::string_view target;  // the attribute that the URI's path stands for
};
constexpr std::array<Scheme, 9> kSchemes{{
    {"page", "ri:page", "ri:content-title"},
    {"attachment", "ri:attachment", "ri:filename"},
    {"user", "ri:user", "ri:account-id"},
    {"blogpost", "ri:blog-post", "ri:content-title"},
    {"space", "ri:space", "ri:space-key"},
    {"shortcut", "ri:shortcut", "ri:key"},
    {"content", "ri:content-entity", "ri:content-id"},
    {"image-url", "ri:url", "ri:value"},
    {"anchor", "", "ac:anchor"},
}};
constexpr std::string_view kSchemePrefix = "confluence-";
// What an attachment can belong to.
constexpr std::array<std::string_view, 3> kOwners{"page", "blogpost", "content"};

const Scheme* scheme_by(std::string_view Scheme::* field, std::string_view value) {
  const auto* found = std::ranges::find(kSchemes, value, field);
  return found == kSchemes.end() ? nullptr : found;
}

bool is_resource_key(std::string_view key) {
  return is_one_of(key, {"space-key", "posting-day", "parameter", "userkey", "username", "content-id"});
}

// "page" for `page` and `page-space-key`; "" for a key that is not about an attachment's owner.
std::string_view owner_of(std::string_view key) {
  for (const std::string_view owner : kOwners) {
    if (!key.starts_with(owner)) continue;
    const std::string_view rest = key.substr(owner.size());
    if (rest.empty() || (rest.starts_with('-') && is_resource_key(rest.substr(1)))) return owner;
  }
  return {};
}

bool is_hidden_key(std::string_view key) {
  return is_one_of(key, {"local-id", "macro-id", "version-at-save", "card-appearance", "layout", "original-height",
                         "original-width", "custom-width", "title", "tooltip"});
}

constexpr std::string_view kKeyMark = "ac-";

bool is_known_key(std::string_view key) {
  return is_resource_key(key) || is_hidden_key(key) || !owner_of(key).empty() ||
         is_one_of(key, {"anchor", "alt", "align", "border", "class", "height", "hspace", "queryparams", "src", "style",
                         "thumbnail", "vspace", "width"});
}

// Slashes are harmless except in a page's title, and dates and URLs read better with them.
std::string encode_value(std::string_view text) { return replace_all(percent_encode(text), "%2F", "/"); }

// Reads `SPACE/My+Page`, as mdd's documentation spells a page, or a plain title.
std::string read_title(std::string_view path, const std::string& space_key, Address& address) {
  const std::size_t slash = path.find('/');
  if (slash == 0 || slash == std::string_view::npos) return percent_decode(path);
  address.parameters.emplace(space_key, percent_decode(path.substr(0, slash)));
  return percent_decode(replace_all(path.substr(slash + 1), "+", " "));
}

void read_parameter(std::string_view parameter, Address& address) {
  const std::size_t equals = std::min(parameter.find('='), parameter.size());
  const std::string key(parameter.substr(0, equals));
  const std::string_view value = parameter.substr(std::min(equals + 1, parameter.size()));
  if (!is_plain_name(key) || is_hidden_key(key) || address.parameters.size() >= kMaxAttributes / 2) return;
  std::string decoded = key == "page" ? read_title(value, "page-space-key", address) : percent_decode(value);
  address.parameters[key] = std::move(decoded);
}

// Leaves one spelling of each address: no parameter repeats the target, and an attachment has one owner.
void drop_redundant(Address& address, const Scheme& scheme) {
  if (const auto same = address.parameters.find(scheme.target.substr(3)); same != address.parameters.end()) {
    if (scheme.name == "anchor" || is_resource_key(same->first)) {
      if (address.target.empty()) address.target = same->second;
      address.parameters.erase(same);
    }
  }
  const auto* owner = std::ranges::find_if(kOwners, [&](auto name) { return address.parameters.contains(name); });
  const std::string_view kept = scheme.name == "attachment" && owner != kOwners.end() ? *owner : "";
  std::erase_if(address.parameters, [&](const auto& parameter) {
    const std::string& key = parameter.first;
    if (is_resource_key(key)) return scheme.name == "anchor";
    return !owner_of(key).empty() && (owner_of(key) != kept || key == "content-content-id");
  });
}

void append_resource(std::string& out, const Scheme& scheme, std::string_view target, const Address& address,
                     std::string_view prefix) {
  out.append("<").append(scheme.tag);
  for (const auto& [key, value] : address.parameters) {
    if (key.starts_with(prefix) && is_resource_key(std::string_view(key).substr(prefix.size()))) {
      append_xml_attribute(out, "ri:" + key.substr(prefix.size()), value);
    }
  }
  if (!target.empty()) append_xml_attribute(out, scheme.target, target);
}

}  // namespace

std::string percent_encode(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x80 || is_alnum(c) || std::string_view("-._~:,@!'").contains(c)) {
      out += c;
    } else {
      constexpr std::string_view kDigits = "0123456789ABCDEF";
      out.append({'%', kDigits[byte / 16], kDigits[byte % 16]});
    }
  }
  return out;
}

std::string percent_decode(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned byte = 0;
    const char* digits = text.data() + at + 1;
    if (text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      out += static_cast<char>(byte);
      at += 2;
    } else {
      out += text[at];
    }
  }
  return check_utf8(out) && find_forbidden_character(out) == std::string::npos ? out : std::string(text);
}

std::optional<Address> parse_address(std::string_view url) {
  const std::size_t colon = url.find(':');
  if (!url.starts_with(kSchemePrefix) || colon == std::string_view::npos) return std::nullopt;
  const Scheme* scheme = scheme_by(&Scheme::name, url.substr(kSchemePrefix.size(), colon - kSchemePrefix.size()));
  if (scheme == nullptr) return std::nullopt;
  Address address{.scheme = std::string(scheme->name)};
  std::string_view rest = url.substr(colon + 1);
  std::string_view path = rest.substr(0, rest.find(';'));
  rest.remove_prefix(path.size());
  const bool titled = scheme->target == "ri:content-title";
  if (const std::size_t hash = path.find('#'); titled && hash != std::string_view::npos) {
    address.parameters["anchor"] = percent_decode(path.substr(hash + 1));
    path = path.substr(0, hash);
  }
  address.target = titled ? read_title(path, "space-key", address) : percent_decode(path);
  while (!rest.empty()) {
    const std::string_view parameter = rest.substr(1, rest.find(';', 1) - 1);
    read_parameter(parameter, address);
    rest.remove_prefix(parameter.size() + 1);
  }
  drop_redundant(address, *scheme);
  return address;
}

std::string to_url(const Address& address) {
  const auto encode = address.scheme == "image-url" ? encode_value : percent_encode;
  std::string url = concat({kSchemePrefix, address.scheme, ":", encode(address.target)});
  for (const auto& [key, value] : address.parameters) {
    url += concat({";", key, "=", key == "page" ? percent_encode(value) : encode_value(value)});
  }
  return url;
}

std::string unknown_key(std::string_view url) {
  for (std::size_t at = 0; (at = url.find(';', at)) != std::string_view::npos;) {
    ++at;
    const std::string_view key = url.substr(at, url.find_first_of("=;", at) - at);
    if (!is_known_key(key) && !key.starts_with(kKeyMark)) return std::string(key);
  }
  return {};
}

std::string with_marked_keys(const Address& address) {
  Address marked{address.scheme, address.target};
  for (const auto& [key, value] : address.parameters)
    marked.parameters[is_known_key(key) ? key : concat({kKeyMark, key})] = value;
  return to_url(marked);
}

std::string without_marked_keys(std::string_view url) { return replace_all(url, concat({";", kKeyMark}), ";"); }

std::optional<Address> read_resource(const XmlNode& resource) {
  const Scheme* scheme = resource.is_element() ? scheme_by(&Scheme::tag, resource.name) : nullptr;
  if (scheme == nullptr) return std::nullopt;
  Address address{.scheme = std::string(scheme->name), .target = resource.get(scheme->target)};
  for (const XmlAttribute& attribute : resource.attributes) {
    if (attribute.name != scheme->target && attribute.name.starts_with("ri:") &&
        is_resource_key(attribute.name.substr(3))) {
      address.parameters.emplace(attribute.name.substr(3), attribute.value());
    }
  }
  bool may_have_owner = scheme->name == "attachment";
  for (const XmlNode& child : resource.children()) {
    if (child.is_blank()) continue;
    const auto owner = std::exchange(may_have_owner, false) ? read_resource(child) : std::nullopt;
    if (!owner || owner_of(owner->scheme).empty()) return std::nullopt;
    address.parameters[owner->scheme] = owner->target;
    for (const auto& [key, value] : owner->parameters) address.parameters[owner->scheme + "-" + key] = value;
  }
  return address;
}

bool shows_host_attribute(std::string_view name) {
  if (!name.starts_with("ac:")) return false;
  const std::string_view key = name.substr(3);
  return is_plain_name(key) && key != "alt" && !is_hidden_key(key) && !is_resource_key(key) && owner_of(key).empty();
}

void read_host_attributes(const XmlNode& host, Address& address) {
  for (const XmlAttribute& attribute : host.attributes) {
    if (address.scheme == "anchor" && attribute.name == "ac:anchor") {
      address.target = attribute.value();
    } else if (shows_host_attribute(attribute.name) && address.parameters.size() < kMaxAttributes / 2) {
      address.parameters.emplace(attribute.name.substr(3), attribute.value());
    }
  }
}

std::string resource_xml(const Address& address) {
  const Scheme* scheme = scheme_by(&Scheme::name, address.scheme);
  std::string out;
  if (scheme == nullptr || scheme->tag.empty()) return out;
  append_resource(out, *scheme, address.target, address, "");
  for (const std::string_view owner : kOwners) {
    const auto found = address.parameters.find(owner);
    if (found == address.parameters.end()) continue;
    out += '>';
    append_resource(out, *scheme_by(&Scheme::name, owner), found->second, address, concat({owner, "-"}));
    return concat({out, " /></", scheme->tag, ">"});
  }
  return out + " />";
}

Address resource_part(Address address) {
  std::erase_if(address.parameters, [](const auto& parameter) {
    return !is_resource_key(parameter.first) && owner_of(parameter.first).empty();
  });
  return address;
}

Attributes host_attributes(const Address& address) {
  Attributes attributes;
  if (address.scheme == "anchor" && !address.target.empty()) attributes.set("ac:anchor", address.target);
  for (const auto& [key, value] : address.parameters) {
    if (const std::string name = "ac:" + key; shows_host_attribute(name)) attributes.set(name, value);
  }
  return attributes;
}

}  // namespace markproof::confluence
