#include "codec/markdown/syntax/tags.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "codec/document/json.hpp"

namespace markproof::markdown {

namespace {

using namespace std::string_view_literals;

constexpr std::array kBlockTags{"div"sv,        "table"sv,   "thead"sv,   "tbody"sv,   "tfoot"sv,     "tr"sv,
                                "td"sv,         "th"sv,      "caption"sv, "details"sv, "summary"sv,   "figure"sv,
                                "figcaption"sv, "section"sv, "center"sv,  "p"sv,       "ul"sv,        "ol"sv,
                                "li"sv,         "dl"sv,      "dt"sv,      "dd"sv,      "h1"sv,        "h2"sv,
                                "h3"sv,         "h4"sv,      "h5"sv,      "h6"sv,      "blockquote"sv};
constexpr std::array kInlineTags{"u"sv,    "sub"sv,  "sup"sv, "span"sv, "ins"sv,    "s"sv,   "b"sv,    "i"sv,
                                 "kbd"sv,  "samp"sv, "var"sv, "mark"sv, "small"sv,  "big"sv, "time"sv, "abbr"sv,
                                 "cite"sv, "q"sv,    "tt"sv,  "em"sv,   "strong"sv, "del"sv, "code"sv, kCallout};
constexpr std::array<std::pair<Kind, std::string_view>, 4> kMarkTags{
    {{Kind::Emphasis, "em"}, {Kind::Strong, "strong"}, {Kind::Strikethrough, "del"}, {Kind::Code, "code"}}};
constexpr std::array<std::pair<char, std::string_view>, 6> kValueEntities{
    {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\n', "&#10;"}, {'\r', "&#13;"}}};

// Reads up to and past the closing quote.
std::optional<std::string> take_tag_value(std::string_view& text) {
  std::string value;
  while (!text.empty() && text[0] != '"') {
    const auto* entity = std::ranges::find_if(kValueEntities, [&](auto& row) { return text.starts_with(row.second); });
    if (entity != kValueEntities.end()) {
      value += entity->first;
      text.remove_prefix(entity->second.size());
    } else if (std::ranges::count(kValueEntities, text[0], &std::pair<char, std::string_view>::first) == 0) {
      value += text[0];
      text.remove_prefix(1);
    } else {
      return std::nullopt;
    }
  }
  if (text.empty()) return std::nullopt;
  text.remove_prefix(1);
  return value;
}

}  // namespace

std::optional<Tag> read_tag(std::string_view text) {
  if (!text.starts_with('<') || !text.ends_with('>')) return std::nullopt;
  Tag tag{.closing = text[1] == '/'};
  text.remove_prefix(tag.closing ? 2 : 1);
  tag.name = {text.begin(), std::ranges::find_if_not(text, is_alnum)};
  text.remove_prefix(tag.name.size());
  while (!tag.closing && text.starts_with(' ') && tag.attributes.size() < kMaxAttributes) {
    const std::size_t equals = text.find("=\"");
    if (equals == std::string_view::npos) return std::nullopt;
    const std::string_view name = text.substr(1, equals - 1);
    text.remove_prefix(equals + 2);
    const auto value = take_tag_value(text);
    if (!value || !is_attribute_name(name) || tag.attributes.has(name)) return std::nullopt;
    tag.attributes.set(name, *value);
  }
  if (text != ">") return std::nullopt;
  return tag;
}

std::optional<Tag> read_block_tag(std::string_view text) {
  auto tag = read_tag(text);
  if (tag && !is_block_tag(tag->name)) tag.reset();
  return tag;
}

std::optional<Tag> read_inline_tag(std::string_view text) {
  auto tag = read_tag(text);
  if (tag && !is_inline_tag(tag->name)) tag.reset();
  return tag;
}

std::string open_tag(std::string_view name, const Attributes& attributes) {
  std::string tag = "<";
  tag += name;
  for (const auto& [key, value] : attributes) {
    tag.append(" ").append(key).append("=\"");
    for (const char c : value) {
      const auto* entity = std::ranges::find(kValueEntities, c, &std::pair<char, std::string_view>::first);
      tag += entity != kValueEntities.end() ? entity->second : std::string_view(&c, 1);
    }
    tag += '"';
  }
  tag += '>';
  return tag;
}

std::string close_tag(std::string_view name) {
  std::string tag = "</";
  tag.append(name) += '>';
  return tag;
}

bool is_block_tag(std::string_view name) { return std::ranges::find(kBlockTags, name) != kBlockTags.end(); }

bool is_inline_tag(std::string_view name) { return std::ranges::find(kInlineTags, name) != kInlineTags.end(); }

std::span<const std::string_view> block_tags() { return kBlockTags; }

std::span<const std::string_view> inline_tags() { return kInlineTags; }

bool is_break_tag(std::string_view text) {
  if (text.size() < 4 || text[0] != '<' || (text[1] | 0x20) != 'b' || (text[2] | 0x20) != 'r') return false;
  text.remove_prefix(3);
  return text == ">" || text == "/>" || text == " />";
}

bool is_attribute_name(std::string_view name) {
  return !name.empty() && (is_alpha(name[0]) || name[0] == '_') &&
         std::ranges::all_of(name, [](char c) { return is_alnum(c) || "_:.-"sv.contains(c); });
}

bool are_spellable(const Attributes& attributes) {
  return attributes.size() <= kMaxAttributes && std::ranges::all_of(attributes, is_attribute_name, &Attribute::name);
}

std::string_view tag_for(Kind kind) {
  return std::ranges::find(kMarkTags, kind, &std::pair<Kind, std::string_view>::first)->second;
}

std::optional<Kind> kind_for_tag(std::string_view name) {
  const auto* row = std::ranges::find(kMarkTags, name, &std::pair<Kind, std::string_view>::second);
  return row != kMarkTags.end() ? std::optional(row->first) : std::nullopt;
}

std::string open_carrier(const Node& node) {
  Node document;
  if (is_inline(node.kind)) {
    document.children.push_back({.kind = Kind::Paragraph, .children = {{node.kind, node.text, node.attributes}}});
  } else {
    document.children.push_back(node);
  }
  return open_tag(is_inline(node.kind) ? "span" : "div", {{std::string(kNodeAttribute), write_json(document)}});
}

std::optional<Node> carried_node(const Tag& tag) {
  const std::string* json = tag.attributes.find(kNodeAttribute);
  if (json == nullptr || tag.attributes.size() != 1) return std::nullopt;
  auto document = read_json(*json);
  if (!document || document->children.size() != 1) return std::nullopt;
  Node& block = document->children[0];
  if (tag.name == "div") return std::move(block);
  if (tag.name != "span" || block.kind != Kind::Paragraph || block.children.size() != 1) return std::nullopt;
  if (!block.children[0].children.empty() || block.children[0].kind == Kind::Text) return std::nullopt;
  return std::move(block.children[0]);
}

}  // namespace markproof::markdown
