#include "jobs/rules/markdown/kinds.hpp"

#include <bit>

#include "jobs/rules/engine/difference.hpp"

namespace markproof {

namespace {

std::uint64_t kinds_in(const Node& node) {
  static_assert(kKindCount <= 64);
  std::uint64_t kinds = std::uint64_t{1} << static_cast<unsigned>(node.kind);
  for (const Node& child : node.children) kinds |= kinds_in(child);
  return kinds;
}

// Inside a JSON string a quote is escaped, so the pattern matches only keys.
void count_types_in(Judge& judge, std::string_view json) {
  constexpr std::string_view kKey = R"("type":)";
  std::vector<std::string_view> seen;
  for (auto at = json.find(kKey); at != std::string_view::npos; at = json.find(kKey)) {
    json.remove_prefix(at + kKey.size());
    if (json.starts_with(' ')) json.remove_prefix(1);
    if (!json.starts_with('"')) continue;
    const std::string_view type = json.substr(1, json.find('"', 1) - 1);
    if (!is_type_name(type) || std::ranges::count(seen, type) > 0) continue;
    seen.push_back(type);
    judge.count(std::string("kinds.").append(type));
  }
}

}  // namespace

void count_kinds(Judge& judge, std::span<const DocumentPtr> documents) {
  std::array<std::uint64_t, kKindCount> counts{};
  for (const DocumentPtr& document : documents) {
    const Node* tree = document->tree();
    if (tree == nullptr) {
      count_types_in(judge, document->json());
      continue;
    }
    for (std::uint64_t kinds = kinds_in(*tree); kinds != 0; kinds &= kinds - 1) ++counts[std::countr_zero(kinds)];
  }
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    if (counts[kind] > 0) judge.count(std::string("kinds.").append(info(static_cast<Kind>(kind)).name), counts[kind]);
  }
}

}  // namespace markproof
