// markdown-preview-letters: a finished stream shows the letters that the references show, whatever its markup.
#include "base/text.hpp"
#include "jobs/reference/reading.hpp"
#include "jobs/rules/markdown/meaning_report.hpp"
#include "jobs/rules/preview/film.hpp"
#include "jobs/rules/preview/settled_text.hpp"

namespace markproof {

extern const Rule kPreviewLetters;

namespace {

void compare_letters(Trial& trial, std::size_t at, std::string_view text, const Previewer& previewer,
                     const Outcome<std::string>& html) {
  // One reading that bears the codec out is enough, and it takes both to blame it. Mostly even the HTML is the same.
  const Job& job = trial.judge.job();
  const std::string first_html = reference::html_of_markdown(text, dialect_of(job));
  if (html == first_html) return;
  const Outcome<reference::View> shown = previewer.view(html);
  if (!gave(trial, at, "the strict rendering", text, shown)) return;
  const std::string actual = letters_in(text_of(*shown));
  if (const auto first = previewer.view(first_html); first && letters_in(text_of(*first)) == actual) return;

  const auto meant = agreed_view(text, job);
  if (!meant) return trial.judge.count("previews_unjudged.letters");
  const std::string expected = letters_in(text_of(*meant));
  const bool gained = survives_in(expected, actual);
  // Renderers give footnotes a heading and labels in words of their own.
  if (gained && text.contains("[^")) return;
  const char* signature = gained                          ? "letters are added"
                          : survives_in(actual, expected) ? "letters are lost"
                                                          : "letters changed";
  const std::string detail = fmt::format("{}, once finished, shows the letters {} where the references show {}",
                                         excerpt(text), excerpt(actual), excerpt(expected));
  trial.report(at, seen_failure(kPreviewLetters, signature, detail, *meant, *shown));
}

// A stream that ends with its source may lose what it was still holding. Only a source with nothing left open is
// judged so, since end() may rightly repair the others.
Result<> check_endings(Trial& trial, const Previewer& previewer) {
  std::vector<std::size_t> positions;
  std::vector<std::string_view> texts;
  for (std::size_t at = 0; at < trial.sources.size(); ++at) {
    if (!uses_every_marker(trial.sources[at], trial.judge.job())) continue;
    positions.push_back(at);
    texts.push_back(trial.sources[at]);
  }
  const auto frames = TRY(previewer.finished(texts));
  const auto html = TRY(previewer.html(frames));
  for (std::size_t n = 0; n < texts.size(); ++n) compare_letters(trial, positions[n], texts[n], previewer, html[n]);
  return {};
}

Result<> check_letters(Trial& trial) {
  const SettledTexts& settled = *TRY(trial.step<SettledTexts>());
  for (const SettledTexts::Shown& shown : settled.styles) {
    if (!shown.previewer.can_be_seen()) continue;
    const auto html = TRY(shown.previewer.html(shown.finished));
    for (std::size_t n = 0; n < html.size(); ++n) {
      compare_letters(trial, shown.positions[n], settled.texts[shown.positions[n]], shown.previewer, html[n]);
    }
    if (trial.kind == CaseKind::Stream && shown.has_strict_parse) TRY(check_endings(trial, shown.previewer));
  }
  return {};
}

}  // namespace

const Rule kPreviewLetters{
    .name = "markdown-preview-letters",
    .cases = {CaseKind::RoundTrip, CaseKind::Stream, CaseKind::File},
    .needs = {kStreaming, kShowing},
    .harm = Harm::Content,
    .check = check_letters,
};

}  // namespace markproof
