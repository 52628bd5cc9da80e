// markdown-preview-withholds: a preview may hold text back, but not once a whole line of a later block has come.
#include "base/text.hpp"
#include "jobs/rules/preview/settled_text.hpp"

namespace markproof {

extern const Rule kPreviewWithholds;

namespace {

Result<> check_withholding(Trial& trial, const SettledTexts& settled, const SettledTexts::Shown& shown) {
  // The settling paragraph has not ended here, so its own letter may still be held.
  std::vector<std::string_view> texts;
  for (const std::size_t at : shown.positions) texts.emplace_back(settled.texts[at]).remove_suffix(1);
  const auto previews = TRY(shown.previewer.see_previews(texts));
  const auto finished = TRY(shown.previewer.views(shown.finished));
  for (std::size_t n = 0; n < texts.size(); ++n) {
    const std::size_t at = shown.positions[n];
    if (!gave(trial, at, "a preview", texts[n], previews[n]) || !finished[n] || !is_settled(*finished[n])) continue;
    const std::string due = replace_all(letters_in(text_of(*finished[n])), "z", "");
    const std::string seen = text_of(*previews[n]);
    if (survives_in(due, seen)) continue;
    const std::string detail = fmt::format("the preview of {} shows {}, though {} is finished", excerpt(texts[n]),
                                           excerpt(seen), excerpt(due));
    trial.report(at,
                 seen_failure(kPreviewWithholds, "finished text does not show", detail, *finished[n], *previews[n]));
  }
  return {};
}

}  // namespace

const Rule kPreviewWithholds{
    .name = "markdown-preview-withholds",
    .cases = {CaseKind::Stream},
    .needs = {kStreaming, kShowing},
    .harm = Harm::Content,
    .check = [](Trial& trial) -> Result<> {
      const SettledTexts& settled = *TRY(trial.step<SettledTexts>());
      for (const SettledTexts::Shown& shown : settled.styles) {
        if (shown.previewer.can_be_seen()) TRY(check_withholding(trial, settled, shown));
      }
      return {};
    },
};

}  // namespace markproof
