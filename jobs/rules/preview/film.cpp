#include "jobs/rules/preview/film.hpp"

#include <unordered_map>

#include "base/text.hpp"
#include "jobs/rules/stream/streamer.hpp"

namespace markproof {

namespace {

// Leaves out x, which ticks a task, and z, which is the settling text.
constexpr std::string_view kSpareLetters = "bcdefghijklmnopqrstuvwyBCDEFGHIJKLMNOPQRSTUVWY";

std::vector<std::string> looks_in(std::string_view text, const Job& job) {
  std::vector<std::string> looks;
  if (const auto view = agreed_view(text, job)) {
    for (reference::Letter& letter : letters_of(*view)) looks.push_back(std::move(letter.look));
  }
  return looks;
}

// Only a letter that is a word by itself is replaced: a longer word may be a tag, a scheme or an entity.
std::string with_distinct_letters(std::string_view source, const Job& job) {
  std::string text(source);
  std::string_view spare = kSpareLetters;
  for (std::size_t at = 1; at < text.size(); ++at) {
    const bool is_word = is_alpha(text[at]) && !is_alpha(text[at - 1]) && !is_alpha(text[at + 1]);
    if (!is_word || text[at] == 'x' || source.find(text[at]) == at) continue;
    while (!spare.empty() && source.contains(spare.front())) spare.remove_prefix(1);
    if (spare.empty()) break;
    text[at] = spare.front();
    spare.remove_prefix(1);
  }
  if (text == source) return text;
  const std::vector<std::string> looks = looks_in(source, job);
  return !looks.empty() && looks == looks_in(text, job) ? text : std::string(source);
}

Result<> shoot(Trial& trial, Films::Reel& reel) {
  const Capabilities& codec = trial.judge.capabilities();
  std::unordered_map<std::string_view, std::size_t> numbers;
  std::vector<std::string_view> prefixes;
  std::vector<std::string_view> ended;
  for (Film& film : reel.films) {
    for (std::size_t cut = 1; cut <= film.text.size(); ++cut) {
      if (!can_cut(codec, film.text, cut)) continue;
      const std::string_view prefix = film.stills.emplace_back(film.text.substr(0, cut)).prefix;
      if (numbers.try_emplace(prefix, prefixes.size()).second) prefixes.push_back(prefix);
    }
    if (film.uses_every_marker) ended.push_back(film.text);
  }
  reel.previews = TRY(reel.previewer.see_previews(prefixes));
  reel.endings = TRY(reel.previewer.see_finished(ended));

  auto next_ending = reel.endings.begin();
  for (Film& film : reel.films) {
    for (Film::Still& still : film.stills) {
      const auto& preview = reel.previews[numbers.at(still.prefix)];
      if (gave(trial, film.at, "a preview", still.prefix, preview)) still.view = &*preview;
    }
    std::erase_if(film.stills, [](const Film::Still& still) { return still.view == nullptr; });
    if (!film.uses_every_marker) continue;
    const auto& ending = *next_ending++;
    if (gave(trial, film.at, "a strict parse", film.text, ending)) film.ending = &*ending;
  }
  return {};
}

}  // namespace

bool uses_every_marker(std::string_view source, const Job& job) {
  if (source.find_first_of("<&") != std::string_view::npos || source.contains("]:") || source.contains("[^"))
    return false;
  const auto view = agreed_view(source, job);
  const auto is_unused_marker = [](const reference::Letter& letter) {
    return letter.text.find_first_of("*_~`[]|\\$") != std::string::npos && !letter.look.ends_with("code") &&
           !letter.look.ends_with("pre");
  };
  return view && std::ranges::none_of(letters_of(*view), is_unused_marker);
}

Result<Films> Films::make(Trial& trial) {
  const Job& job = trial.judge.job();
  Films all;
  // Films point into the texts and the reels, which therefore must not move.
  all.texts.reserve(trial.sources.size());
  std::vector<Film> blank;
  for (std::size_t at = 0; at < trial.sources.size(); ++at) {
    const std::string& text = all.texts.emplace_back(with_distinct_letters(trial.sources[at], job));
    if (!trial.results[at].refused) blank.push_back({at, text, uses_every_marker(text, job)});
  }
  const std::vector<Previewer> previewers = Previewer::visible_of(trial.judge);
  all.reels.reserve(previewers.size());
  for (const Previewer& previewer : previewers) {
    all.reels.push_back({.previewer = previewer, .films = blank});
    TRY(shoot(trial, all.reels.back()));
  }
  trial.judge.count("previews_followed", std::ranges::count(blank, true, &Film::uses_every_marker));
  return all;
}

void report_at(Trial& trial, const Film& film, const Film::Still& still, Failure failure) {
  failure.detail = fmt::format("the preview of {} {}", excerpt(still.prefix), failure.detail);
  failure.cuts = {static_cast<std::uint32_t>(trial.judge.job().stream.lead_in.size() + still.prefix.size())};
  trial.report(film.at, std::move(failure));
}

}  // namespace markproof
