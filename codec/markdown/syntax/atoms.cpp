#include "codec/markdown/syntax/atoms.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "codec/markdown/syntax/char_set.hpp"
#include "codec/markdown/syntax/tags.hpp"

namespace markproof::markdown {

namespace {

using namespace std::string_view_literals;

char char_at(std::string_view text, std::size_t at) { return at < text.size() ? text[at] : '\n'; }

template <typename Predicate>
std::string_view take_while(std::string_view& text, Predicate predicate) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, predicate));
  text.remove_prefix(taken.size());
  return taken;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

void skip_blanks(std::string_view& text) { text = without_leading(text, " \t"); }

bool is_name_char(char c) { return is_alnum(c) || c == '_' || c == '-'; }

// `$a$` hugs its content and stands apart from words, so that prices and shell variables stay text.
std::size_t math_length(std::string_view text) {
  const std::size_t fence = text.starts_with("$$") ? 2 : 1;
  std::size_t end = fence;
  while (end < text.size() && text[end] != '$') end += text[end] == '\\' ? 2 : 1;
  if (end >= text.size() || end == fence) return 0;
  const std::string_view content = text.substr(fence, end - fence);
  // A backtick may belong to a code span, which outranks math, except in GitHub's $`a`$.
  const bool quoted = content.size() > 2 && content.front() == '`' && content.find('`', 1) == content.size() - 1;
  if (!quoted && content.contains('`')) return 0;
  if (fence == 2) return char_at(text, end + 1) == '$' && !trim(content).empty() ? end + 2 : 0;
  return is_space(content.front()) || is_space(content.back()) || is_alnum(char_at(text, end + 1)) ? 0 : end + 1;
}

std::size_t emoji_length(std::string_view text) {
  std::string_view rest = text.substr(1);
  const std::string_view name = take_while(rest, [](char c) { return is_name_char(c) || c == '+'; });
  if (name.empty() || name.front() == '_' || !is_alnum(name.back())) return 0;
  return rest.starts_with(':') && !rest.starts_with("://") && !is_alnum(char_at(rest, 1)) ? name.size() + 2 : 0;
}

constexpr std::string_view kEscapedInValue = "\\\"\n\r";
constexpr std::string_view kValueEscapes = "\\\"nr";

// Reads `key="value"` pairs up to whatever is not one.
bool take_attributes(std::string_view& text, Attributes& attributes) {
  for (skip_blanks(text); !text.empty() && text[0] != '}'; skip_blanks(text)) {
    const std::string_view name = take_while(text, [](char c) { return is_name_char(c) || c == ':' || c == '.'; });
    if (!is_attribute_name(name) || attributes.has(name) || attributes.size() == kMaxAttributes) return false;
    if (!take_prefix(text, "=\"")) return false;
    std::string value;
    for (; !take_prefix(text, "\""); text.remove_prefix(1)) {
      if (char_at(text, 0) == '\n') return false;
      const std::size_t escape = text[0] == '\\' ? kValueEscapes.find(char_at(text, 1)) : std::string_view::npos;
      if (escape != std::string_view::npos) text.remove_prefix(1);
      value += escape != std::string_view::npos ? kEscapedInValue[escape] : text[0];
    }
    attributes.set(name, value);
  }
  return true;
}

std::string spell_attributes(const Attributes& attributes) {
  std::string out;
  for (const auto& [name, value] : attributes) {
    out.append(out.empty() ? "" : " ").append(name).append("=\"");
    for (const char c : value) {
      const std::size_t escape = kEscapedInValue.find(c);
      if (escape != std::string_view::npos) out += '\\';
      out += escape != std::string_view::npos ? kValueEscapes[escape] : c;
    }
    out += '"';
  }
  return out;
}

std::optional<Node> take_macro(std::string_view& text) {
  if (!text.starts_with("{{confluence:") && !text.starts_with("{{confluence-raw:")) return std::nullopt;
  text.remove_prefix(2);
  const std::string_view name = take_while(text, [](char c) { return is_name_char(c) || ":.+/="sv.contains(c); });
  Node macro{Kind::Macro, std::string(name)};
  if (!take_attributes(text, macro.attributes) || !take_prefix(text, "}}")) return std::nullopt;
  return macro;
}

}  // namespace

std::size_t atom_length(std::string_view text, char before) {
  switch (text[0]) {
    case '$': return is_alnum(before) ? 0 : math_length(text);
    case ':': return is_alnum(before) ? 0 : emoji_length(text);
    default: {
      std::string_view rest = text;
      return take_macro(rest) ? text.size() - rest.size() : 0;
    }
  }
}

Node read_atom(std::string_view text) {
  if (text[0] == '{') return *take_macro(text);
  if (text[0] == ':') return {Kind::Emoji, std::string(text.substr(1, text.size() - 2))};
  if (!text.starts_with("$$")) return {Kind::Math, unindent(text.substr(1, text.size() - 2))};
  return {Kind::Math, unindent(text.substr(2, text.size() - 4)), {{"display", "true"}}};
}

std::optional<std::string> spell_atom(const Node& node) {
  std::string text;
  if (node.kind == Kind::Macro) {
    text = "{{" + node.text + (node.attributes.empty() ? "" : " ") + spell_attributes(node.attributes) + "}}";
  } else {
    const std::string_view fence = node.kind == Kind::Emoji ? ":" : node.attributes.has("display") ? "$$" : "$";
    text.append(fence).append(node.text).append(fence);
  }
  if (atom_length(text, ' ') != text.size() || read_atom(text) != node) return std::nullopt;
  return text;
}

std::optional<Node> read_container_opener(std::string_view line) {
  if (take_while(line, [](char c) { return c == ':'; }).size() < 3 || !is_alpha(char_at(line, 0))) return std::nullopt;
  Node container{Kind::Container, std::string(take_while(line, is_name_char))};
  skip_blanks(line);
  const bool braces = take_prefix(line, "{");
  if (!take_attributes(line, container.attributes) || line != (braces ? "}" : "")) return std::nullopt;
  return container;
}

bool is_container_closer(std::string_view line) {
  return line.size() >= 3 && line.find_first_not_of(':') == std::string_view::npos;
}

bool is_spellable_container(const Node& container) {
  return is_alpha(char_at(container.text, 0)) && std::ranges::all_of(container.text, is_name_char) &&
         are_spellable(container.attributes);
}

std::string spell_container_head(const Node& container) {
  if (container.attributes.empty()) return container.text;
  // mdd reads this one container's attributes only without braces.
  if (container.text == "layout-section") return container.text + " " + spell_attributes(container.attributes);
  return container.text + " {" + spell_attributes(container.attributes) + "}";
}

std::string unindent(std::string_view text) {
  std::string out;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; skip_blanks(text)) {
    out.append(text, 0, end + 1);
    text.remove_prefix(end + 1);
  }
  out += text;
  return out;
}

}  // namespace markproof::markdown
