#include "jobs/dialect/usage.hpp"

#include <algorithm>

namespace markproof {

namespace {

void add_features(const Node& node, Dialect& used) {
  const auto add = [&](Feature feature) { used.set(feature, true); };
  switch (node.kind) {
    case Kind::Html:
    case Kind::HtmlBlock: return add(Feature::Html);
    case Kind::Span:
    case Kind::Element: return add(node.text == "callout" ? Feature::Confluence : Feature::Html);
    case Kind::Table: return add(Feature::Tables);
    case Kind::Item: return node.attributes.has("checked") ? add(Feature::Tasks) : void();
    case Kind::Strikethrough: return add(Feature::Strikethrough);
    case Kind::Link: return node.attributes.has("bare") ? add(Feature::Autolinks) : void();
    case Kind::FootnoteDefinition:
    case Kind::FootnoteReference: return add(Feature::Footnotes);
    case Kind::Math:
    case Kind::MathBlock: return add(Feature::Math);
    case Kind::FrontMatter: return add(Feature::FrontMatter);
    case Kind::Emoji: return add(Feature::Emoji);
    case Kind::Container: return add(Feature::Directives);
    case Kind::Macro: return add(Feature::Confluence);
    default: return;
  }
}

bool has_lone_cr(std::string_view source) {
  for (std::size_t at = source.find('\r'); at != std::string_view::npos; at = source.find('\r', at + 1)) {
    if (!source.substr(at).starts_with("\r\n")) return true;
  }
  return false;
}

}  // namespace

bool has_tag_for_a_node(std::string_view source) {
  constexpr std::array<std::string_view, 6> kTags{"<br", "<em>", "<strong>", "<del>", "<code>", "<p>"};
  return source.contains('<') && std::ranges::any_of(kTags, [&](std::string_view tag) { return source.contains(tag); });
}

Dialect features_of(const Node& document) {
  Dialect used;
  for_each_node(document, [&](const Node& node) { add_features(node, used); });
  return used;
}

Dialect features_of(std::string_view source, const Node& document) {
  Dialect used = features_of(document);
  if (has_tag_for_a_node(source)) used.set(Feature::Html, true);
  used.set(Feature::LoneCr, has_lone_cr(source));
  return used;
}

}  // namespace markproof
