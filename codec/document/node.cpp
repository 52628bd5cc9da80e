#include "codec/document/node.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace markproof {

namespace {

constexpr std::array<KindInfo, kKindCount> kKinds{{
    {"document", Content::Blocks, ""},
    {"frontMatter", Content::None, "text"},
    {"paragraph", Content::Inlines, ""},
    {"heading", Content::Inlines, ""},
    {"thematicBreak", Content::None, ""},
    {"quote", Content::Blocks, ""},
    {"list", Content::Items, ""},
    {"item", Content::Blocks, ""},
    {"codeBlock", Content::None, "text"},
    {"mathBlock", Content::None, "text"},
    {"htmlBlock", Content::None, "text"},
    {"table", Content::Rows, ""},
    {"row", Content::Cells, ""},
    {"cell", Content::Inlines, ""},
    {"definition", Content::None, ""},
    {"footnoteDefinition", Content::Blocks, ""},
    {"container", Content::Blocks, "name"},
    {"element", Content::Blocks, "name"},
    {"text", Content::None, "text"},
    {"emphasis", Content::Inlines, ""},
    {"strong", Content::Inlines, ""},
    {"strikethrough", Content::Inlines, ""},
    {"code", Content::None, "text"},
    {"math", Content::None, "text"},
    {"break", Content::None, ""},
    {"link", Content::Inlines, ""},
    {"image", Content::Inlines, ""},
    {"linkReference", Content::Inlines, ""},
    {"imageReference", Content::Inlines, ""},
    {"footnoteReference", Content::None, ""},
    {"emoji", Content::None, "name"},
    {"span", Content::Inlines, "name"},
    {"macro", Content::None, "name"},
    {"html", Content::None, "text"},
}};

}  // namespace

const KindInfo& info(Kind kind) { return kKinds[static_cast<std::size_t>(kind)]; }

std::optional<Kind> kind_named(std::string_view name) {
  const auto* found = std::ranges::find(kKinds, name, &KindInfo::name);
  if (found == kKinds.end()) return std::nullopt;
  return static_cast<Kind>(found - kKinds.begin());
}

const std::string* Attributes::find(std::string_view name) const {
  const auto found = std::ranges::find(items_, name, &Attribute::name);
  return found == items_.end() ? nullptr : &found->value;
}

std::string_view Attributes::get(std::string_view name) const {
  const std::string* value = find(name);
  return value != nullptr ? std::string_view(*value) : std::string_view();
}

void Attributes::set(std::string_view name, std::string_view value) {
  const auto found = std::ranges::find(items_, name, &Attribute::name);
  if (found == items_.end()) {
    items_.push_back({std::string(name), std::string(value)});
  } else {
    found->value = value;
  }
}

void Attributes::erase(std::string_view name) {
  std::erase_if(items_, [&](const Attribute& item) { return item.name == name; });
}

bool Attributes::operator==(const Attributes& other) const {
  return items_ == other.items_ || std::is_permutation(begin(), end(), other.begin(), other.end());
}

void append_text(std::vector<Node>& inlines, std::string_view text) {
  if (text.empty()) return;
  if (inlines.empty() || inlines.back().kind != Kind::Text) inlines.emplace_back().kind = Kind::Text;
  inlines.back().text += text;
}

std::uint64_t shallow_digest(const Node& node) {
  auto seed = static_cast<std::uint64_t>(node.kind);
  for (const auto& [name, value] : node.attributes) seed += hash_text(value, hash_text(name));
  return hash_text(node.text, seed);
}

std::uint64_t digest(const Node& node) {
  std::uint64_t hash = shallow_digest(node);
  for (const Node& child : node.children) {
    const std::uint64_t part = digest(child);
    hash = hash_text({reinterpret_cast<const char*>(&part), sizeof part}, hash);
  }
  return hash;
}

}  // namespace markproof
