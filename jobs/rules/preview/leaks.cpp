// markdown-preview-leaks: a preview shows nothing that the end will not, such as raw markers or half an address.
#include "base/text.hpp"
#include "jobs/rules/preview/film.hpp"

namespace markproof {

extern const Rule kPreviewLeaks;

namespace {

// What follows the last letter may be the start of any marker.
std::string without_trailing_markers(const reference::View& view) {
  std::vector<reference::Letter> shown = letters_of(view);
  while (!shown.empty() && letters_in(shown.back().text).empty()) shown.pop_back();
  std::string text;
  for (const reference::Letter& letter : shown) text += letter.text;
  return text;
}

std::vector<std::string> link_targets(const reference::View& view) {
  constexpr std::string_view kOpening = R"(<a href=")";
  const std::string html = html_of(view);
  std::vector<std::string> targets;
  for (std::size_t at = html.find(kOpening); at != std::string::npos; at = html.find(kOpening, at)) {
    at += kOpening.size();
    targets.push_back(html.substr(at, html.find('"', at) - at));
  }
  return targets;
}

// An address that stands in the text is a link to as much of it as shows.
bool has_half_link(const reference::View& preview, const std::vector<std::string>& final_targets) {
  return std::ranges::any_of(link_targets(preview), [&](const std::string& target) {
    const auto continues = [&](const std::string& whole) { return whole.starts_with(target); };
    const std::string_view address = std::string_view(target).substr(target.find_last_of(":/") + 1);
    return !target.empty() && std::ranges::count(final_targets, target) == 0 &&
           std::ranges::any_of(final_targets, continues) &&
           (address.empty() || !text_of(preview).contains(address) || !target.contains('.'));
  });
}

// The worst leak is reported, not the first: nearly every link leaks a bracket before it leaks its address.
void find_leak(Trial& trial, const Film& film) {
  if (film.ending == nullptr) return;
  const std::string final_text = text_of(*film.ending);
  const std::vector<std::string> final_targets = link_targets(*film.ending);
  const auto report = [&](const Film::Still& still, std::string signature) {
    const std::string detail =
        fmt::format("shows {}, and the end {}", excerpt(html_of(*still.view)), excerpt(html_of(*film.ending)));
    report_at(trial, film, still, seen_failure(kPreviewLeaks, std::move(signature), detail, *film.ending, *still.view));
  };
  for (const Film::Still& still : film.stills) {
    if (has_half_link(*still.view, final_targets)) return report(still, "half a link is live");
    if (!survives_in(letters_in(text_of(*still.view)), final_text))
      return report(still, "letters show that the end does not");
  }
  for (const Film::Still& still : film.stills) {
    const std::string shown = without_trailing_markers(*still.view);
    if (survives_in(shown, final_text)) continue;
    const auto marker = std::ranges::find_if(shown, [&](char c) { return is_marker(c) && !final_text.contains(c); });
    return report(still,
                  marker == shown.end() ? "text shows that the end does not" : fmt::format("a raw {} shows", *marker));
  }
}

}  // namespace

const Rule kPreviewLeaks{
    .name = "markdown-preview-leaks",
    .cases = {CaseKind::Stream},
    .needs = {kStreaming, kShowing},
    .by_default = Default::Off,
    .check = check_each_film<find_leak>,
};

}  // namespace markproof
