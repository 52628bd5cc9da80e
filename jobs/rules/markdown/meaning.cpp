// markdown-meaning: a reference parser reads a source and its serialized form alike.
#include "base/clipped.hpp"
#include "base/text.hpp"
#include "jobs/reference/reference.hpp"
#include "jobs/rules/engine/difference.hpp"
#include "jobs/rules/markdown/trip.hpp"

namespace markproof {

extern const Rule kMeaning;

namespace {

constexpr std::size_t kShownRenderingBytes = 80;
constexpr std::size_t kNearBytes = 200;

bool has_twice(std::string_view text, std::string_view first, std::string_view second) {
  const auto at = text.find(first);
  return at != std::string_view::npos && text.find(second, at + first.size()) != std::string_view::npos;
}

// 0 if the text has none.
std::size_t front_matter_bytes(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const std::string_view fence = text.substr(0, 3);
  const std::size_t close = fence == "---" || fence == "+++" ? text.find(fence, 4) : std::string_view::npos;
  return close == std::string_view::npos ? 0 : close + fence.size();
}

bool is_in_math_block(std::string_view head) {
  bool inside = false;
  for (auto at = head.find("$$"); at != std::string_view::npos; at = head.find("$$", at + 2)) inside = !inside;
  return inside;
}

// Common syntax that the reference does not know, by its name; or "". In and beside it the reference sees Markdown
// where a codec rightly sees none, so a difference there, at byte `at` of the rendering, says nothing.
std::string_view foreign_syntax(std::string_view source, std::string_view rendering, std::size_t at) {
  const std::string_view near = rendering.substr(at - std::min(at, kNearBytes), std::min(at, kNearBytes) + kNearBytes);
  // In a short source the reference may have made syntax of the very characters, or dropped them.
  const auto is_near = [&](std::string_view mark) { return source.size() <= kNearBytes || near.contains(mark); };
  if (has_twice(source, "$", "$") && (is_near("$") || is_in_math_block(rendering.substr(0, at)))) return "math";
  if (source.contains(":::") && is_near(":::")) return "container";
  if (has_twice(source, "{{", "}}") && (is_near("{{") || is_near("}}"))) return "macro";
  if (source.contains("<callout") && is_near("callout")) return "callout";
  const std::size_t front_matter = front_matter_bytes(source);
  return front_matter > 0 && at < front_matter + kNearBytes ? "front_matter" : "";
}

// cmark-gfm misses a task whose marker is not the first on its line, and ticks a box if `[x]` is anywhere on the line.
// The difference is at byte `at` of the rendering.
bool misreads_task(std::string_view source, std::string_view rendering, std::size_t at) {
  if (rendering.substr(at).starts_with("<li done>")) {
    const std::string_view line = source.substr(std::min(source.find("[ ] "), source.size()));
    return ascii_lower(line.substr(0, line.find('\n'))).contains("[x]");
  }
  const std::size_t item = rendering.substr(0, at).rfind("<li>");
  if (item == std::string_view::npos || rendering.find("</li>", item) < at) return false;
  std::string_view text = rendering.substr(item + 4);
  if (text.starts_with("<p>") || text.starts_with("<h")) text.remove_prefix(text.find('>') + 1);
  return std::ranges::any_of(std::array{"[ ]", "[x]", "[X]"}, [&](std::string_view box) {
    return text.starts_with(box) && source.contains(fmt::format(" {} ", box));
  });
}

// Where two renderings part, or the start of the tag or character in which they do.
std::size_t parting_of(std::string_view a, std::string_view b) {
  std::size_t at = std::ranges::mismatch(a, b).in1 - a.begin();
  const auto bracket = a.substr(0, at).find_last_of("<>");
  if (bracket != std::string_view::npos && a[bracket] == '<') return bracket;
  while (at > 0 && at < a.size() && is_continuation(a[at])) --at;
  return at;
}

// What the rest of a rendering opens: "<em>", "<table>", "HTML"; or "" for text, a closing tag or the end.
std::string opened_by(std::string_view rest) {
  if (!rest.starts_with('<') || rest.starts_with("</")) return "";
  const std::string_view name = rest.substr(1, rest.find_first_of(" >") - 1);
  return reference::is_rendered_tag(name) ? fmt::format("<{}>", name) : "HTML";
}

// It names one thing. What stands in the place of a lost tag is whatever happened to follow it.
std::string signature_of(std::string_view shared, std::string_view before, std::string_view after) {
  const std::string lost = opened_by(before);
  const std::string added = opened_by(after);
  if (lost == added) return (lost.empty() ? "text" : lost) + " changed";
  const bool opens_item = shared.ends_with("<li>") || shared.ends_with(" to-do>") || shared.ends_with(" done>");
  if (opens_item && (lost == "<p>" || added == "<p>")) return "an item's spacing changed";
  return lost.empty() || (lost == "<p>" && !added.empty()) ? added + " is added" : lost + " is lost";
}

// Adds a failure to the result, or counts the source under "meaning_unjudged", or passes it.
void judge_meaning(Judge& judge, std::string_view source, std::string_view serialized, CaseResult& result) {
  // A newline that only ends the last line means nothing.
  if (!source.ends_with('\n') && serialized.starts_with(source) && serialized.substr(source.size()) == "\n") return;
  const auto before = reference::render_meaning(source);
  const auto after = reference::render_meaning(serialized);
  if (!before || !after) return judge.count("meaning_unjudged.past_reference");
  if (*before == *after) return;

  const std::string_view meant = *before;
  const std::size_t at = parting_of(meant, *after);
  const std::string_view unjudged = misreads_task(source, meant, at) ? "task" : foreign_syntax(source, meant, at);
  if (!unjudged.empty()) return judge.count(std::string("meaning_unjudged.").append(unjudged));
  const auto shown = [&](std::string_view rendering) {
    return json_quote(clipped(rendering.substr(at), kShownRenderingBytes));
  };
  result.add({.rule = &kMeaning,
              .signature = signature_of(meant.substr(0, at), meant.substr(at), std::string_view(*after).substr(at)),
              .detail = fmt::format("serialized as {}; cmark-gfm's reading differs at byte {}: expected {}, got {}",
                                    excerpt(serialized), at, shown(*before), shown(*after)),
              .serialized = std::string(serialized),
              .expected = json_quote(*before),
              .actual = json_quote(*after)});
}

Result<> check_meaning(Trial& trial) {
  for (const Reopened::Trip& trip : TRY(trial.step<Reopened>())->trips) {
    judge_meaning(trial.judge, trial.sources[trip.at], trip.saved, trial.results[trip.at]);
  }
  return {};
}

}  // namespace

const Rule kMeaning{
    .name = "markdown-meaning",
    .cases = {CaseKind::RoundTrip, CaseKind::File},
    .needs = {{Call::Parse}, {Call::Serialize}},
    .by_default = Default::Off,
    .check = check_meaning,
};

}  // namespace markproof
