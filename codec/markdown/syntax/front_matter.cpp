#include "codec/markdown/syntax/front_matter.hpp"

#include "base/text.hpp"
#include "codec/markdown/syntax/char_set.hpp"
#include "codec/markdown/syntax/lines.hpp"

namespace markproof::markdown {

namespace {

bool is_yaml_key(std::string_view line) {
  const char first = line[0];
  if (!is_alnum(first) && (first & 0x80) == 0 && !std::string_view("_\"'$").contains(first)) return false;
  return line.ends_with(':') || line.contains(": ") || line.contains(":\t");
}

}  // namespace

FrontMatter read_front_matter(std::string_view source) {
  if (!may_have_front_matter(source)) return {};
  Line line = line_at(source, 0);
  const std::string_view fence = without_trailing(line.text, " \t");
  if (fence.size() != 3) return {};
  const bool toml = fence == "+++";
  bool keyed = toml;
  Node node{Kind::FrontMatter};
  if (toml) node.attributes.set("format", "toml");
  for (std::size_t lines = 2; line.next < source.size(); ++lines) {
    line = line_at(source, line.next);
    const std::string_view text = without_trailing(line.text, " \t");
    if (text == fence || (keyed && !toml && text == "...")) {
      if (!keyed && lines > 2) return {.decided = line.complete};
      if (!node.text.empty()) node.text.pop_back();
      node.text = replace_all(node.text, std::string_view("\0", 1), "\uFFFD");
      return {std::move(node), line.next, lines, line.complete};
    }
    if (!keyed && !text.empty() && text[0] != '#') {
      if (!is_yaml_key(text)) return {.decided = line.complete};
      keyed = true;
    }
    node.text.append(line.text) += '\n';
  }
  return {.decided = false};
}

std::optional<std::string> spell_front_matter(const Node& node) {
  const std::string fence = node.attributes.has("format") ? "+++" : "---";
  std::string text = fence + "\n" + node.text + (node.text.empty() ? "" : "\n") + fence;
  if (read_front_matter(text).node != node) return std::nullopt;
  return text;
}

}  // namespace markproof::markdown
