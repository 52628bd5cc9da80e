#include "jobs/rules/preview/settled_text.hpp"

#include "base/text.hpp"

namespace markproof {

bool is_settled(const reference::View& view) {
  const auto stands_alone = [](const reference::Letter& letter) { return letter.text == "z" && letter.look.empty(); };
  return html_of(view).contains("<p>z</p>") && std::ranges::any_of(letters_of(view), stands_alone);
}

Result<SettledTexts> SettledTexts::make(Trial& trial) {
  SettledTexts settled;
  settled.texts.reserve(trial.sources.size());
  for (const std::string_view source : trial.sources) settled.texts.push_back(concat({source, kSettlingText}));
  const std::vector<std::string_view> texts(settled.texts.begin(), settled.texts.end());
  for (const Previewer& previewer : Previewer::all_of(trial.judge)) {
    Shown& shown = settled.styles.emplace_back(previewer);
    std::vector<Frames> all = TRY(previewer.both(texts));
    for (std::size_t at = 0; at < all.size(); ++at) {
      auto& [preview, strict] = all[at];
      if (preview && !strict) shown.has_strict_parse = false;
      Outcome<Frame> finished = strict ? *std::move(strict) : preview;
      gave(trial, at, "a preview", texts[at], preview);
      gave(trial, at, "a strict parse", texts[at], finished);
      if (!trial.admit(at, "a strict parse", finished) || (!preview && !is_refusal(preview.error()))) continue;
      shown.positions.push_back(at);
      shown.previews.push_back(std::move(preview));
      shown.finished.push_back(std::move(finished));
    }
  }
  return settled;
}

}  // namespace markproof
