// R4: a page's Markdown is edited and pushed back. edits/edits.hpp says how, and what must come of it.
#include <numeric>

#include "base/text.hpp"
#include "jobs/rules/storage/edits/edits.hpp"
#include "jobs/rules/storage/storage_case.hpp"

namespace markproof::storage {

namespace {

// At most `most` of the edits, in order. A stride would fall in step with the kinds of edit.
std::vector<std::size_t> pick_edits(std::string_view page, std::size_t count, std::uint64_t most) {
  std::vector<std::size_t> picked(count);
  std::iota(picked.begin(), picked.end(), 0);
  if (most == 0 || count <= most) return picked;
  const std::uint64_t seed = hash_text(page);
  std::ranges::nth_element(picked, picked.begin() + most, {}, [&](std::size_t at) { return hash_text("", seed + at); });
  picked.resize(most);
  std::ranges::sort(picked);
  return picked;
}

// One edit, on its way through the codec.
struct EditTrial {
  StorageCase& subject;
  const Edit& edit;
  std::string expected = edited(*subject.page, edit);
  std::string markdown;

  Result<> run() {
    const Rule& first = subject.first_wanted({&kR4Preserving, &kR4Normalising});
    auto exported = TRY(subject.transform(first, Call::StorageToMarkdown, expected));
    if (!exported) return {};
    markdown = *std::move(exported);
    if (markdown == subject.markdown) {
      // A converter need not show every attribute or empty block, but it must show every word.
      if (edit.kind == EditKind::ChangeWord && content_of(subject.page->root) != content_of(Page::read(expected)->root))
        fail(first, "the Markdown does not show the word", expected);
      return {};
    }
    TRY(push(kR4Preserving, Call::MarkdownToStorage, Mode::Preserving));
    return push(kR4Normalising, Call::MarkdownToNormalisedStorage, Mode::Normalising);
  }

  Result<> push(const Rule& rule, Call call, Mode mode) {
    if (!subject.wants(rule)) return {};
    const auto result = TRY(subject.push(rule, call, {markdown, subject.source}));
    if (!result || *result == expected) return {};
    std::string fault = judge_edit(*subject.page, edit, *result, mode);
    if (fault.empty()) {
      // Whatever else the converter shows, such as an image's width, must have arrived too.
      const auto again = TRY(subject.transform(rule, Call::StorageToMarkdown, *result));
      if (!again || *again == markdown) return {};
      fault = "the result does not export as the edited document: " + first_byte_difference(markdown, *again);
    }
    fail(rule, fault, *result);
    return {};
  }

  // The signature has the kind of edit, and the fault's words up to the first that could come from the page.
  void fail(const Rule& rule, std::string_view fault, const std::string& result) {
    const std::string described = describe(edit);
    const std::string_view words = trim(fault.substr(0, fault.find_first_of(":\"'<`/0123456789")));
    subject.report({&rule, fmt::format("{}: {}", described.substr(0, described.find(' ')), words),
                    fmt::format("{}: {}", described, fault), markdown, expected, result});
  }
};

// Both modes are tried on each edit, by whichever of their rules runs first.
struct EditsTried {};
Result<> check_edits(StorageCase& subject) {
  Trial& trial = subject.trial;
  if (trial.shared.find<EditsTried>() != nullptr) return {};
  trial.shared.put(EditsTried{});
  const std::vector<Edit> edits = edits_of(*subject.page);
  trial.judge.count("edits", edits.size());
  for (const std::size_t at : pick_edits(subject.source, edits.size(), TRY(trial.step<Measures>())->most_edits)) {
    trial.judge.count("edits_tried");
    TRY(EditTrial{subject, edits[at]}.run());
    if (!subject.wants(kCorpusThrows) || (!subject.wants(kR4Preserving) && !subject.wants(kR4Normalising))) break;
  }
  return {};
}

}  // namespace

}  // namespace markproof::storage

namespace markproof {

const Rule kR4Preserving{
    .name = "r4-preserving",
    .cases = {CaseKind::Page},
    .needs = {{Call::StorageToMarkdown}, {Call::MarkdownToStorage}},
    .harm = Harm::Content,
    .check = storage::StorageCase::check_with<storage::check_edits>,
};

const Rule kR4Normalising{
    .name = "r4-normalising",
    .cases = {CaseKind::Page},
    .needs = {{Call::StorageToMarkdown}, {Call::MarkdownToNormalisedStorage}},
    .harm = Harm::Content,
    .check = storage::StorageCase::check_with<storage::check_edits>,
};

}  // namespace markproof
