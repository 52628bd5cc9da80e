// R2: Markdown, or a page's export, is read and written again. In preserving mode that gives the same bytes, and in
// normalising mode the same document.
#include "jobs/rules/engine/difference.hpp"
#include "jobs/rules/storage/storage_case.hpp"

namespace markproof::storage {

namespace {

// A file that the codec refuses is unreadable. Its own export, it may not refuse.
const Rule& rule_for_refusal(const StorageCase& subject) {
  return subject.page ? subject.first_wanted({&kR2Normalising, &kR2Preserving}) : kCorpusRead;
}

Result<> check_rewritten_markdown(StorageCase& subject) {
  const auto written = TRY(subject.transform(rule_for_refusal(subject), Call::RewriteMarkdown, subject.markdown));
  if (written) subject.require_same_bytes(kR2Preserving, subject.markdown, *written);
  return {};
}

// Both parses are of the codec under test, so what its first cycle damages shows.
Result<> check_reparsed_markdown(StorageCase& subject) {
  Judge& judge = subject.trial.judge;
  const auto first = TRY(judge.read(Call::Parse, std::array{std::string_view(subject.markdown)})).front();
  if (!subject.gave(first, rule_for_refusal(subject), "parse")) return {};
  const auto written = std::move(TRY(judge.write(Call::Serialize, {&*first, 1})).front());
  if (!subject.gave(written, kR2Normalising, "serialize")) return {};
  const auto second = TRY(judge.read(Call::Parse, std::array{std::string_view(*written)})).front();
  if (!subject.gave(second, kR2Normalising, "the second parse") || judge.same(**first, **second)) return {};
  const Difference found = find_difference((*first)->json(), (*second)->json(), judge.job().equality);
  subject.report({&kR2Normalising, found.signature,
                  fmt::format("at {}: {} became {}", found.path, found.expected, found.actual), *written,
                  subject.markdown, *written});
  return {};
}

}  // namespace

}  // namespace markproof::storage

namespace markproof {

const Rule kR2Preserving{
    .name = "r2-preserving",
    .cases = {CaseKind::Page, CaseKind::PageMarkdown},
    .needs = {{Call::RewriteMarkdown}},
    .check = storage::StorageCase::check_with<storage::check_rewritten_markdown>,
};

const Rule kR2Normalising{
    .name = "r2-normalising",
    .cases = {CaseKind::Page, CaseKind::PageMarkdown},
    .needs = {{Call::Parse}, {Call::Serialize}},
    .check = storage::StorageCase::check_with<storage::check_reparsed_markdown>,
};

}  // namespace markproof
