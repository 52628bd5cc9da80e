#include "codec/confluence/publish/publishing.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "codec/confluence/model/address.hpp"
#include "codec/confluence/model/macro.hpp"
#include "codec/confluence/model/vocabulary.hpp"

namespace markproof::confluence {

std::uint32_t LineFinder::next(std::string_view text) {
  if (budget_ == 0) return 0;
  std::size_t found = source_.find(text, at_);
  if (found == std::string_view::npos) {
    budget_ -= std::min(budget_, source_.size());
    found = source_.find(text);
    if (found == std::string_view::npos) return 0;
    at_ = 0;
    line_ = 1;
  }
  line_ += static_cast<std::uint32_t>(std::count(source_.begin() + at_, source_.begin() + found + 1, '\n'));
  at_ = found + 1;
  return line_;
}

std::uint32_t LineFinder::peek(std::string_view text) const {
  LineFinder copy = *this;
  copy.budget_ = 1;
  return copy.next(text);
}

Precedents::Precedents(const Node& base) : page(&base), loose_layout(!has_regular_layout(base)) {
  for_each_node(base, [&](const Node& node) {
    if (node.kind == Kind::Emoji) emoji.insert(node.text);
    if (node.kind == Kind::CodeBlock) languages.emplace(call_of(node).parameters.get("language"));
    if (node.kind != Kind::Link && node.kind != Kind::Image) return;
    const std::optional<Address> address = parse_address(node.attributes.get("url"));
    if (!address) return static_cast<void>(urls.emplace(node.attributes.get("url")));
    if (address->scheme == "image-url") urls.insert(address->target);
    if (address->scheme == "attachment") attachments.insert(address->target);
    if (address->scheme == "page") titles.insert(address->target);
    for (const auto& [key, value] : address->parameters) keys.insert(key);
  });
}

}  // namespace markproof::confluence
