// markdown-preview-settled: once a finished paragraph follows a source, its preview is what a strict parse gives.
#include "jobs/reference/change.hpp"
#include "jobs/rules/preview/settled_text.hpp"

namespace markproof {

extern const Rule kPreviewSettled;

namespace {

std::string previewing(std::string_view text) { return "the preview of " + excerpt(text); }

// Two documents may differ in what no reader sees, such as a flag for "still loading".
Result<> compare_as_seen(Trial& trial, const SettledTexts& settled, const SettledTexts::Shown& shown,
                         const std::vector<std::size_t>& differing) {
  std::vector<Outcome<Frame>> frames;
  for (const std::size_t n : differing) frames.insert(frames.end(), {shown.finished[n], shown.previews[n]});
  const auto views = TRY(shown.previewer.views(frames));
  for (std::size_t k = 0; k < differing.size(); ++k) {
    const std::size_t at = shown.positions[differing[k]];
    const std::string_view text = settled.texts[at];
    const auto& finished = views[2 * k];
    const auto& preview = views[2 * k + 1];
    if (!gave(trial, at, "toHtml", text, finished) || !gave(trial, at, "toHtml", text, preview)) continue;
    const auto change = first_change(*finished, *preview);
    if (!change || !is_settled(*finished)) continue;
    const std::string detail = fmt::format("{} is not its final rendering: expected {}, got {}", previewing(text),
                                           excerpt(change->expected), excerpt(change->actual));
    Failure failure = seen_failure(kPreviewSettled, change->signature, detail, *finished, *preview);
    failure.harm = harm_of(*finished, *preview);
    trial.report(at, std::move(failure));
  }
  return {};
}

// With no way to see the codec's documents, the reference says whether the text is settled.
Result<> compare_as_documents(Trial& trial, const SettledTexts& settled, const SettledTexts::Shown& shown,
                              const std::vector<std::size_t>& differing) {
  for (const std::size_t n : differing) {
    const std::string_view text = settled.texts[shown.positions[n]];
    const auto meant = agreed_view(text, trial.judge.job());
    if (!meant) trial.judge.count("previews_unjudged.settled");
    if (!meant || !is_settled(*meant)) continue;
    const CodecDocument& finished = *shown.finished[n]->document;
    Failure failure = trial.judge.mismatch(kPreviewSettled, previewing(text), finished, *shown.previews[n]->document);
    if (trial.judge.is_first_with_signature(failure)) {
      const auto again = TRY(shown.previewer.finished({&text, 1})).front();
      if (again) TRY(trial.judge.require_stable(text, finished, *again->document));
    }
    trial.report(shown.positions[n], std::move(failure));
  }
  return {};
}

Result<> check_settled(Trial& trial) {
  const SettledTexts& settled = *TRY(trial.step<SettledTexts>());
  for (const SettledTexts::Shown& shown : settled.styles) {
    if (!shown.has_strict_parse) trial.judge.count("previews_unjudged.no_strict_parse", shown.positions.size());
    std::vector<std::size_t> differing;
    for (std::size_t n = 0; n < shown.positions.size(); ++n) {
      const std::size_t at = shown.positions[n];
      const Outcome<Frame>& preview = shown.previews[n];
      const Frame& finished = *shown.finished[n];
      if (!preview) {
        trial.report(at, faulted(kPreviewSettled, "a preview", preview.error(), "given " + excerpt(settled.texts[at])));
      } else if (finished.document
                     ? !trial.judge.agree(kPreviewSettled, *finished.document, *preview->document, trial.results[at])
                     : finished.html != preview->html) {
        differing.push_back(n);
      }
    }
    TRY((shown.previewer.can_be_seen() ? compare_as_seen : compare_as_documents)(trial, settled, shown, differing));
  }
  return {};
}

const TestTemplate* settled_test(CaseKind /*kind*/, const Capabilities& codec) {
  static constexpr TestTemplate kOfRenderer{
      R"(  const text = source + "\n\nz\n\n";
  assert.equal(await codec.preview(text), await codec.render(text));)",
      R"(    text = source + "\n\nz\n\n"
    assert codec.preview(text) == codec.render(text))"};
  return codec.has(Call::Preview) && codec.has(Call::Render) ? &kOfRenderer : nullptr;
}

}  // namespace

const Rule kPreviewSettled{
    .name = "markdown-preview-settled",
    .cases = {CaseKind::RoundTrip, CaseKind::Stream, CaseKind::File},
    .needs = {kStreaming},
    .harm = Harm::Content,
    .check = check_settled,
    .test = settled_test,
};

}  // namespace markproof
