#include "jobs/rules/meaning.hpp"

#include "codec/stock/reference.hpp"
#include "codec/support/clipped.hpp"
#include "codec/support/text.hpp"
#include "jobs/rules/difference.hpp"

namespace markproof {

namespace {

constexpr std::size_t kShownRenderingBytes = 80;

bool has_twice(std::string_view text, std::string_view first, std::string_view second) {
  const auto at = text.find(first);
  return at != std::string_view::npos && text.find(second, at + first.size()) != std::string_view::npos;
}

bool has_front_matter(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const std::string_view fence = text.substr(0, 3);
  return (fence == "---" || fence == "+++") && text.find(fence, 4) != std::string_view::npos;
}

// Common syntax that the reference does not know, by its name; or "". Inside it the reference sees Markdown where a
// codec rightly sees none, so a difference there says nothing.
std::string_view foreign_syntax(std::string_view source) {
  if (has_twice(source, "$", "$")) return "math";
  if (source.contains(":::")) return "container";
  if (has_twice(source, "{{", "}}")) return "macro";
  if (source.contains("<callout")) return "callout";
  return has_front_matter(source) ? "front_matter" : "";
}

// cmark-gfm misses a task whose marker is not the first on its line, and ticks a box if `[x]` is anywhere on the line.
// `shared` is the part of the rendering before the difference.
bool misreads_task(std::string_view source, std::string_view shared, std::string_view rest) {
  if (rest.starts_with("<li done>")) {
    const std::string_view line = source.substr(std::min(source.find("[ ] "), source.size()));
    return ascii_lower(line.substr(0, line.find('\n'))).contains("[x]");
  }
  std::string_view item = shared.substr(std::min(shared.rfind("<li"), shared.size()));
  if (!item.starts_with("<li>") || item.contains("</li>")) return false;
  item.remove_prefix(item.starts_with("<li><p>") ? 7 : 4);
  return item.starts_with("[ ] ") || item.starts_with("[x] ") || item.starts_with("[X] ");
}

// Where two renderings part, or the start of the tag or character in which they do.
std::size_t parting_of(std::string_view a, std::string_view b) {
  std::size_t at = std::ranges::mismatch(a, b).in1 - a.begin();
  const auto bracket = a.substr(0, at).find_last_of("<>");
  if (bracket != std::string_view::npos && a[bracket] == '<') return bracket;
  while (at > 0 && at < a.size() && is_continuation(a[at])) --at;
  return at;
}

// What the rest of a rendering starts with: "<em>", "</p>", "text"...
std::string next_in(std::string_view rest) {
  if (rest.empty()) return "the end";
  if (!rest.starts_with('<')) return is_space(rest.front()) ? "a space" : "text";
  const std::string_view name = rest.substr(1, rest.find_first_of(" >") - 1);
  return stock::is_rendered_tag(name.starts_with('/') ? name.substr(1) : name) ? fmt::format("<{}>", name) : "HTML";
}

}  // namespace

void judge_meaning(Judge& judge, std::string_view source, std::string_view serialized, Verdict& verdict) {
  // A newline that only ends the last line means nothing.
  if (!source.ends_with('\n') && serialized.starts_with(source) && serialized.substr(source.size()) == "\n") return;
  const auto before = stock::render_meaning(source);
  const auto after = stock::render_meaning(serialized);
  if (before && after && *before == *after) return;
  const std::string_view unjudged = !before || !after ? "past_reference" : foreign_syntax(source);
  if (!unjudged.empty()) return judge.count(fmt::format("meaning_unjudged.{}", unjudged));

  const std::size_t at = parting_of(*before, *after);
  if (misreads_task(source, std::string_view(*before).substr(0, at), std::string_view(*before).substr(at))) {
    return judge.count("meaning_unjudged.task");
  }
  const std::string lost = next_in(std::string_view(*before).substr(at));
  const std::string gained = next_in(std::string_view(*after).substr(at));
  const auto shown = [&](std::string_view rendering) {
    return json_quote(clipped(rendering.substr(at), kShownRenderingBytes));
  };
  verdict.add({.rule = Rule::Meaning,
               .signature = lost == gained ? lost + " changed" : fmt::format("{} became {}", lost, gained),
               .detail = fmt::format("serialized as {}; cmark-gfm's reading differs at byte {}: expected {}, got {}",
                                     excerpt(serialized), at, shown(*before), shown(*after)),
               .serialized = std::string(serialized),
               .expected = json_quote(*before),
               .actual = json_quote(*after)});
}

}  // namespace markproof
