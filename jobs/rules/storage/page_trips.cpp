// R1: a page is read and written again.
// R3: a page is exported, and pushed back unedited.
// In preserving mode each must give the same bytes, and in normalising mode keep its scores.
// r3-no-base: the export is pushed with no base, so that nothing can be copied from there.
#include "jobs/rules/storage/metrics/floors.hpp"
#include "jobs/rules/storage/page/essence.hpp"
#include "jobs/rules/storage/storage_case.hpp"

namespace markproof::storage {

namespace {

// R1 and R3 mostly normalise a page to the same text, which is then measured once.
struct LastMeasured {
  static Result<LastMeasured> make(Trial& /*trial*/) { return {}; }
  std::optional<std::string> text;
  Result<Metrics> metrics;
};

// Absent, and the rule has failed, if the text is ill-formed.
Result<std::optional<Metrics>> metrics_of(StorageCase& subject, const Rule& rule, const std::string& written) {
  LastMeasured& last = *TRY(subject.trial.step<LastMeasured>());
  if (last.text != written) last = {written, measure(subject.source, written)};
  if (!subject.could(last.metrics, rule, "the result is not well-formed", written)) return std::nullopt;
  return *last.metrics;
}

// Under r3-normalising, M1 judges the text.
void require_essence(StorageCase& subject, const Rule& rule, const std::string& written) {
  const Result<Page> result = Page::read(written);
  if (!subject.could(result, rule, "the result is not well-formed", written)) return;
  const auto change = Essence(*subject.page).change_in(Essence(*result), &rule == &kR3Normalising);
  if (!change) return;
  subject.report({&rule, fmt::format("other {}", change->what),
                  fmt::format("in the {}, {}", change->what, change->detail), subject.markdown,
                  std::string(subject.source), written});
}

Result<> check_rewritten_page(StorageCase& subject) {
  const auto written = TRY(subject.transform(kR1Preserving, Call::RewriteStorage, subject.source));
  if (written) subject.require_same_bytes(kR1Preserving, subject.source, *written);
  return {};
}

Result<> check_normalised_page(StorageCase& subject) {
  const auto written = TRY(subject.transform(kR1Normalising, Call::NormaliseStorage, subject.source));
  const auto metrics = written ? TRY(metrics_of(subject, kR1Normalising, *written)) : std::nullopt;
  const std::string detail = metrics ? shortfall(kMetrics[0], metrics->text, kMetrics[0].corpus_floor) : "";
  if (!detail.empty()) subject.report({&kR1Normalising, "low M1", detail, "", std::string(subject.source), *written});
  return {};
}

Result<> check_pushed_bytes(StorageCase& subject) {
  if (subject.pushed) subject.require_same_bytes(kR3Preserving, subject.source, *subject.pushed, subject.markdown);
  return {};
}

// A converter with one mode has its one result held to both rules.
Result<> check_pushed_scores(StorageCase& subject) {
  constexpr Call kNormalise = Call::MarkdownToNormalisedStorage;
  std::optional<std::string> written = subject.pushed;
  if (written && subject.trial.judge.capabilities().has(kNormalise))
    written = TRY(subject.push(kR3Normalising, kNormalise, {subject.markdown, subject.source}));
  const auto metrics = written ? TRY(metrics_of(subject, kR3Normalising, *written)) : std::nullopt;
  if (!metrics) return {};
  subject.measures().metrics = metrics;
  Failure failure{&kR3Normalising, "low", "", subject.markdown, std::string(subject.source), *written};
  for (const Metric& metric : kMetrics) {
    const std::string missed = shortfall(metric, (*metrics).*metric.score, kPageFloor);
    if (missed.empty()) continue;
    failure.signature.append(" ").append(metric.title.substr(0, 2));
    failure.detail += (failure.detail.empty() ? "" : "; ") + missed;
  }
  if (!failure.detail.empty()) subject.report(std::move(failure));
  // The scores are blind to where a link leads and to which words are bold.
  if (subject.wants(kR3Normalising) && *written != subject.source) require_essence(subject, kR3Normalising, *written);
  return {};
}

Result<> check_pushed_alone(StorageCase& subject) {
  const auto written = TRY(subject.push(kR3NoBase, Call::MarkdownToStorage, {subject.markdown}));
  if (written) require_essence(subject, kR3NoBase, *written);
  return {};
}

}  // namespace

}  // namespace markproof::storage

namespace markproof {

const Rule kR1Preserving{
    .name = "r1-preserving",
    .cases = {CaseKind::Page},
    .needs = {{Call::StorageToMarkdown}, {Call::RewriteStorage}},
    .check = storage::StorageCase::check_with<storage::check_rewritten_page>,
};

const Rule kR1Normalising{
    .name = "r1-normalising",
    .cases = {CaseKind::Page},
    .needs = {{Call::StorageToMarkdown}, {Call::NormaliseStorage}},
    .harm = Harm::Content,
    .check = storage::StorageCase::check_with<storage::check_normalised_page>,
};

const Rule kR3Preserving{
    .name = "r3-preserving",
    .cases = {CaseKind::Page},
    .needs = {{Call::StorageToMarkdown}, {Call::MarkdownToStorage}},
    .check = storage::StorageCase::check_with<storage::check_pushed_bytes>,
};

const Rule kR3Normalising{
    .name = "r3-normalising",
    .cases = {CaseKind::Page},
    .needs = {{Call::StorageToMarkdown}, {Call::MarkdownToStorage}},
    .harm = Harm::Content,
    .check = storage::StorageCase::check_with<storage::check_pushed_scores>,
};

const Rule kR3NoBase{
    .name = "r3-no-base",
    .cases = {CaseKind::Page},
    .needs = {{Call::StorageToMarkdown}, {Call::MarkdownToStorage}},
    .harm = Harm::Content,
    .check = storage::StorageCase::check_with<storage::check_pushed_alone>,
};

}  // namespace markproof
