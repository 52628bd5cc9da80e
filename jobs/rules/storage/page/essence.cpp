#include "jobs/rules/storage/page/essence.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/clipped.hpp"
#include "base/text.hpp"

namespace markproof::storage {

namespace {

constexpr std::size_t kQuotedBytes = 80;

std::string quoted_start(std::string_view text) { return json_quote(clipped(text, kQuotedBytes)); }

// From the start of the line or word in which they part.
std::string parting_of(std::string_view before, std::string_view after, char separator) {
  const std::size_t same = std::ranges::mismatch(before, after).in1 - before.begin();
  const std::size_t start = before.substr(0, same).rfind(separator) + 1;
  return fmt::format("{} became {}", quoted_start(before.substr(start)), quoted_start(after.substr(start)));
}

bool is_target_key(std::string_view key) {
  const std::string_view name = key.substr(key.rfind(' ') + 1);
  return name.starts_with("ri:") || is_any(name, {"href", "ac:anchor", "datetime"});
}

}  // namespace

void Essence::add(const Node& node) {
  const bool is_block = node.kind != Kind::Text && (node.kind != Kind::Element || !node.children.empty());
  has_space_ = has_space_ || is_block;
  const std::size_t begin = text_.size();
  if (node.kind == Kind::Text || node.kind == Kind::CodeBlock) add_text(node.text);
  if (node.kind == Kind::CodeBlock && !trim(node.text).empty()) code_.push_back(node.text);
  std::set<std::string> target;
  std::set<std::string> marks;
  for (const auto& [key, value] : node.attributes) {
    if (is_target_key(key)) target.insert(fmt::format("{}={}", key, json_quote(value)));
    if (node.kind == Kind::Text && is_any(key, {"strong", "em", "code", "s", "u", "sub", "sup"})) marks.insert(key);
  }
  add_stretch(targets_, fmt::format("{}", fmt::join(target, " ")), begin);
  add_stretch(marks_, fmt::format("{}", fmt::join(marks, " and ")), begin);
  if (const std::string* title = node.attributes.find("parameter title"))
    add(Node{Kind::Paragraph, "", {}, {{Kind::Text, *title}}});
  for (const Node& child : node.children) add(child);
  has_space_ = has_space_ || is_block;
}

void Essence::add_text(std::string_view text) {
  for (const char c : text) {
    if (!is_space(c) && has_space_ && !text_.empty()) text_ += ' ';
    if (!is_space(c)) text_ += c;
    has_space_ = is_space(c);
  }
}

// One that goes on where an equal one ended is part of it: a mark does not end at a link within it.
void Essence::add_stretch(std::vector<Stretch>& stretches, std::string name, std::size_t begin) const {
  if (name.empty()) return;
  if (!stretches.empty() && stretches.back().name == name && stretches.back().end == begin && begin < text_.size()) {
    stretches.back().end = text_.size();
  } else {
    stretches.push_back({std::move(name), begin, text_.size()});
  }
}

std::optional<Essence::Change> Essence::change_in(const Essence& other, bool allow_other_text) const {
  const bool same_text = text_ == other.text_;
  if (!same_text && !allow_other_text) return Change{"text", parting_of(text_, other.text_, ' ')};
  if (same_text && code_ != other.code_) {
    const auto lines = [](const Essence& page) { return fmt::format("{}", fmt::join(page.code_, "\n\n")); };
    return Change{"code", parting_of(lines(*this), lines(other), '\n')};
  }
  for (const auto& [what, member] : {std::pair{"targets", &Essence::targets_}, {"marks", &Essence::marks_}}) {
    const auto [was, is] = std::ranges::mismatch(this->*member, other.*member, [&](const auto& a, const auto& b) {
      return same_text ? a == b : a.name == b.name;
    });
    const auto shown = [list = member](const Essence& page, auto stretch) -> std::string {
      if (stretch == (page.*list).end()) return "nothing";
      const std::string_view on =
          trim(std::string_view(page.text_).substr(stretch->begin, stretch->end - stretch->begin));
      return on.empty() ? stretch->name : fmt::format("{} on {}", stretch->name, quoted_start(on));
    };
    if (was != (this->*member).end() || is != (other.*member).end())
      return Change{what, fmt::format("{} became {}", shown(*this, was), shown(other, is))};
  }
  return std::nullopt;
}

}  // namespace markproof::storage
