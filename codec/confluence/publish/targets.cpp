#include "codec/confluence/publish/targets.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "codec/confluence/model/macro.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/publish/publishing.hpp"
#include "codec/confluence/read/fragments.hpp"

namespace markproof::confluence {

namespace {

// As GitHub makes it: in lower case, with letters, marks, digits, `_` and `-`, and a `-` for each space.
std::string slug_of(std::string_view text) {
  std::string slug;
  while (!text.empty()) {
    const auto c = static_cast<utf8proc_int32_t>(take_character(text));
    const utf8proc_category_t category = utf8proc_category(c);
    const bool is_word =
        category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_PC && category != UTF8PROC_CATEGORY_NO;
    if (c == ' ' || c == '-') slug += '-';
    if (is_word) append_utf8(slug, static_cast<char32_t>(utf8proc_tolower(c)));
  }
  return slug;
}

// Confluence's editors differ in how they spell a heading in an anchor, and file systems in what a name may hold.
std::string letters_of(std::string_view text) {
  std::string letters = slug_of(text);
  std::erase_if(letters, [](char c) { return c == '-' || c == '_'; });
  return letters;
}

bool is_relative_url(std::string_view url) {
  const std::size_t stop = url.find_first_of(":/?#");
  return !url.empty() && url != "#" &&
         (stop == std::string_view::npos || url[stop] == '#' || (stop > 0 && url[stop] != ':'));
}

std::string_view file_name_in(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// In lower case; "" if the name has none.
std::string suffix_of(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos || dot == 0 ? "" : ascii_lower(name.substr(dot + 1));
}

bool names_markdown(std::string_view name) { return is_one_of(suffix_of(name), {"md", "markdown"}); }

bool can_be_attached(std::string_view name, bool is_image) {
  if (is_one_of(name, {"", ".", ".."}) || name.contains('/')) return false;
  return is_image || (!suffix_of(name).empty() && !names_markdown(name));
}

std::string encode_path(std::string_view path) {
  return replace_all(replace_all(percent_encode(path), "%2F", "/"), ":", "%3A");
}

void add_parameters(std::string_view parameters, Address& address) {
  if (!parameters.empty())
    address.parameters.merge(parse_address(concat({"confluence-page:;", parameters})).value_or(Address()).parameters);
  address.parameters.erase("alt");
}

// Whether any link leads to a place in the page itself. Only then are its headings worth naming.
bool links_within(const Node& node) {
  const std::string_view url = node.kind == Kind::Link ? node.attributes.get("url") : "";
  return url.starts_with('#') || url.starts_with("confluence-anchor:") ||
         std::ranges::any_of(node.children, links_within);
}

bool drop_stand_in(Node& link) {
  if (link.children.size() != 1 || !link.children.front().attributes.has(kStandIn)) return false;
  link.children = std::exchange(link.children.front().children, {});
  if (without_spaces(plain_text(link.children)) == without_spaces(name_of_target(link.attributes.get("url"))))
    link.children.clear();
  return true;
}

class TargetPublisher {
 public:
  TargetPublisher(const Node& document, const Publishing& publishing)
      : publishing_(publishing), lines_(publishing.source) {
    if (!links_within(document)) return;
    anchors_ = anchors_of(document);
    if (publishing.base.page != nullptr) former_anchors_ = anchors_of(*publishing.base.page);
    for (const auto& [fragment, name] : anchors_) places_.insert(letters_of(name));
    for (const auto& [fragment, name] : former_anchors_) former_places_.insert(letters_of(name));
  }

  // Gives whether the node has changed.
  bool publish(Node& node) {
    const bool is_image = node.kind == Kind::Image;
    const std::string url(node.attributes.get("url"));
    if (!is_image && !url.starts_with("confluence-") && !is_relative_url(url)) return drop_stand_in(node);
    Address address = parse_address(url).value_or(Address{is_image ? "image-url" : "", url});
    const bool is_plain = address.scheme.empty() || address.scheme == "image-url";
    if (is_plain && address.target.starts_with(kLiteralUrl)) {
      address.target.erase(0, kLiteralUrl.size());
    } else if (is_plain && needs_resolving(address.target, is_image) &&
               (publishing_.recorded || !publishing_.base.urls.contains(address.target))) {
      line_ = lines_.next(address.target);
      resolve(address, is_image);
    }
    if (address.scheme == "anchor") check_anchor(address.target, url);
    if (is_image) node.attributes.set("url", make_image(address, "", "").attributes.get("url"));
    if (!is_image) node.attributes.set("url", address.scheme.empty() ? address.target : to_url(address));
    return drop_stand_in(node) || node.attributes.get("url") != url;
  }

 private:
  void resolve(Address& address, bool is_image) {
    const std::string url = address.target;
    const std::size_t hash = std::min(url.find('#'), url.size());
    const std::string_view parameters = parameters_in_fragment(url, is_image);
    const std::string fragment = parameters.empty() ? percent_decode(url.substr(std::min(hash + 1, url.size()))) : "";
    const std::string path = percent_decode(url.substr(0, std::min(hash, url.find('?'))));
    std::optional<Address> found;
    if (!is_relative_url(url)) {
      found = Address{"image-url", url.substr(0, hash)};
    } else if (can_be_attached(file_name_in(path), is_image)) {
      found = attachment_at(path, is_image ? "" : fragment);
    } else if (!is_image && path.empty()) {
      found = anchor_for(fragment);
    } else if (!is_image && names_markdown(path)) {
      found = page_at(path, fragment);
    }
    if (!found)
      return publishing_.raise(
          EventKind::Unresolved, line_,
          fmt::format("{} names no page, heading or file, and is kept as a plain URL", json_quote(url)));
    found->parameters.merge(address.parameters);
    add_parameters(parameters, *found);
    address = *std::move(found);
  }

  Address attachment_at(const std::string& path, const std::string& fragment) {
    Address address{"attachment", std::string(file_name_in(path))};
    if (!fragment.empty()) address.parameters["anchor"] = fragment;
    const auto [known, is_first] = files_.emplace(address.target, path);
    if (known->second != path && known->second != "./" + path && "./" + known->second != path) {
      publishing_.raise(EventKind::Unresolved, line_,
                        fmt::format("{} and {} would be the same attachment; rename one", json_quote(known->second),
                                    json_quote(path)));
    } else if (is_first && !publishing_.base.attachments.contains(address.target)) {
      publishing_.raise(
          EventKind::Attachment, line_,
          fmt::format("the page needs {} as its attachment {}", json_quote(path), json_quote(address.target)));
    }
    return address;
  }

  // A link to a heading that the edit has renamed keeps its anchor, and check_anchor tells of it.
  [[nodiscard]] std::optional<Address> anchor_for(const std::string& fragment) const {
    for (const Anchors* anchors : {&anchors_, &former_anchors_}) {
      for (const std::string& key : {fragment, slug_of(fragment)}) {
        if (const auto found = anchors->find(key); found != anchors->end()) return Address{"anchor", found->second};
      }
    }
    return std::nullopt;
  }

  // Where the file is not at hand, a page of that name that the base links to is the one that is meant.
  [[nodiscard]] std::optional<Address> page_at(const std::string& path, const std::string& fragment) {
    if (titles_.empty()) {
      for (const std::string& title : publishing_.base.titles) titles_.emplace(letters_of(title), title);
    }
    const LinkedPage* page = publishing_.site.page_at ? publishing_.site.page_at(path) : nullptr;
    const std::string_view name = file_name_in(path);
    const auto linked = titles_.find(letters_of(name.substr(0, name.rfind('.'))));
    if (page == nullptr && linked == titles_.end()) return std::nullopt;
    Address address{"page", page != nullptr ? page->title : linked->second};
    if (fragment.empty()) return address;
    const bool known = page != nullptr && page->anchors.contains(fragment);
    if (!known)
      publishing_.raise(EventKind::Unresolved, line_,
                        fmt::format("no heading #{} is known in {}", fragment, json_quote(path)));
    address.parameters["anchor"] = known ? page->anchors.at(fragment) : fragment;
    return address;
  }

  void check_anchor(const std::string& name, std::string_view url) {
    const std::string letters = letters_of(name);
    if (places_.contains(letters) || !former_places_.contains(letters)) return;
    publishing_.raise(
        EventKind::LinkBroken, url.starts_with('#') ? line_ : lines_.next(url),
        fmt::format("the link to {} has lost its target: that heading or anchor is renamed or gone", json_quote(name)));
  }

  const Publishing& publishing_;
  Anchors anchors_;
  Anchors former_anchors_;
  std::set<std::string> places_;  // the letters of the page's headings and anchors; and of the base's
  std::set<std::string> former_places_;
  std::map<std::string, std::string> titles_;  // by their letters
  std::map<std::string, std::string> files_;   // the path of each attachment
  LineFinder lines_;
  std::uint32_t line_ = 0;
};

}  // namespace

Anchors anchors_of(const Node& document) {
  Anchors anchors;
  std::map<std::string, std::size_t> slugs;
  std::map<std::string, std::size_t> names;
  // GitHub numbers repeated headings as `steps-1`, and Confluence as `Steps.1`.
  const auto numbered = [](const std::string& text, char mark, std::size_t& seen) {
    return seen++ == 0 ? text : fmt::format("{}{}{}", text, mark, seen - 1);
  };
  for_each_node(document, [&](const Node& node) {
    if (node.kind == Kind::Macro && node.text == "confluence:anchor" && !node.attributes.get("_").empty())
      anchors[std::string(node.attributes.get("_"))] = node.attributes.get("_");
    if (node.kind != Kind::Heading) return;
    const std::string name = plain_text(node.children);
    const std::string slug = slug_of(name);
    if (!slug.empty()) anchors.emplace(numbered(slug, '-', slugs[slug]), numbered(name, '.', names[name]));
  });
  return anchors;
}

std::string_view parameters_in_fragment(std::string_view url, bool is_image) {
  const std::size_t hash = url.find('#');
  const std::string_view fragment = hash != std::string_view::npos ? url.substr(hash + 1) : "";
  if (!fragment.contains('=')) return {};
  if (!is_image) return is_relative_url(url) && names_markdown(url.substr(0, hash)) ? fragment : "";
  return is_relative_url(url) || unknown_key(concat({";", fragment})).empty() ? fragment : "";
}

std::string name_of_target(std::string_view url) {
  const std::optional<Address> address = parse_address(url);
  std::string name = one_line(address ? address->target : url);
  if (name.empty() && address && !address->parameters.empty()) name = one_line(address->parameters.begin()->second);
  if (address && address->scheme == "user") return "@" + name;
  return name.empty() ? "link" : name;
}

bool needs_resolving(std::string_view url, bool is_image) {
  return is_relative_url(url) || !parameters_in_fragment(url, is_image).empty();
}

RelativeUrls::RelativeUrls(const Node& document, const Site& site)
    : site_(site), attachments_(site.page.empty() ? "" : concat({file_name_in(site.page), "/"})) {
  if (!links_within(document)) return;
  for (const auto& [fragment, name] : anchors_of(document)) fragments_.emplace(name, fragment);
}

std::optional<std::string> RelativeUrls::of(const Address& address, bool is_image) const {
  const std::string url = to_url(address);
  if (!resource_part(address).parameters.empty() || !unknown_key(url).empty()) return std::nullopt;
  const std::string fragment = address.parameters.empty() ? "" : "#" + url.substr(url.find(';') + 1);
  if (address.scheme == "attachment" && can_be_attached(address.target, is_image) && (is_image || fragment.empty()))
    return encode_path(attachments_ + address.target) + fragment;
  if (is_image) {
    const bool absolute =
        address.scheme == "image-url" && address.target.starts_with("http") && !is_relative_url(address.target);
    return absolute && !address.target.contains('#') ? std::optional(address.target + fragment) : std::nullopt;
  }
  if (const auto found = fragments_.find(address.target);
      address.scheme == "anchor" && fragment.empty() && found != fragments_.end())
    return "#" + percent_encode(found->second);
  const auto path = address.scheme == "page" && site_.path_to ? site_.path_to(address.target) : std::nullopt;
  return path ? std::optional(encode_path(*path) + fragment) : std::nullopt;
}

bool publish_targets(Node& document, const Publishing& publishing) {
  std::optional<TargetPublisher> publisher;
  bool changed = false;
  for_each_node(document, [&](Node& node) {
    if (node.kind != Kind::Link && node.kind != Kind::Image) return;
    if (!publisher) publisher.emplace(document, publishing);
    changed = publisher->publish(node) || changed;
  });
  return changed;
}

}  // namespace markproof::confluence
