#include "codec/markdown/fences.hpp"

#include <algorithm>
#include <bitset>

#include "base/text.hpp"
#include "codec/markdown/char_set.hpp"
#include "codec/markdown/cmark.hpp"
#include "codec/markdown/lines.hpp"

namespace markproof::markdown {

namespace {

// cmark-gfm counts no further.
constexpr std::size_t kLongestFence = 255;
constexpr std::size_t kLongestCodeSpanFence = 80;

std::string fence_of(char mark, std::string_view code) {
  std::size_t length = 3;
  if (code.contains(mark)) {
    for_each_line(code, [&](std::string_view line) {
      line = trim(line);
      length = std::max(length, std::min(line.find_first_not_of(mark), line.size()) + 1);
    });
  }
  std::string fence(length <= kLongestFence ? length : 0, mark);
  return fence;
}

}  // namespace

std::string fence_for(const Node& block) {
  if (block.text.contains('\r')) return "";
  if (block.kind == Kind::MathBlock) {
    bool closes = false;
    for_each_line(block.text, [&](std::string_view line) { closes = closes || trim(line).ends_with("$$"); });
    return closes ? "" : "$$";
  }
  const std::string_view info = block.attributes.get("info");
  const bool padded = !info.empty() && (cmark_isspace(info.front()) != 0 || cmark_isspace(info.back()) != 0);
  if (padded || (block.attributes.has("blank") && !block.text.empty())) return "";
  const std::string backticks = info.contains('`') ? "" : fence_of('`', block.text);
  return backticks.empty() ? fence_of('~', block.text) : backticks;
}

std::string spell_code_span(std::string_view text) {
  if (text.empty() || has_any(text, "\n\r")) return "";
  std::bitset<kLongestCodeSpanFence + 2> taken(1);
  for (std::size_t at = 0; (at = text.find('`', at)) != std::string_view::npos;) {
    const std::size_t end = std::min(text.find_first_not_of('`', at), text.size());
    if (end - at <= kLongestCodeSpanFence) taken.set(end - at);
    at = end;
  }
  std::size_t length = 1;
  while (taken[length]) ++length;
  if (length > kLongestCodeSpanFence) return "";
  // A reader takes one space off each end, if both have one.
  const bool spaced =
      text.front() == ' ' && text.back() == ' ' && text.find_first_not_of(' ') != std::string_view::npos;
  const std::size_t padding = spaced || text.front() == '`' || text.back() == '`' ? 1 : 0;
  std::string span(length, '`');
  span.append(padding, ' ').append(text).append(padding, ' ').append(length, '`');
  return span;
}

}  // namespace markproof::markdown
