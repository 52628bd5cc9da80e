// r4-merge: two people edit one page, one in Markdown and one in Confluence. If they edit different blocks, both edits
// survive the merge. If they change the same word in different ways, the merge is refused.
#include <algorithm>

#include "base/text.hpp"
#include "jobs/rules/storage/edits/edits.hpp"
#include "jobs/rules/storage/storage_case.hpp"

namespace markproof::storage {

namespace {

// The pairs of edits grow as the square of a page's length.
constexpr std::uint64_t kMostPairs = 50;
constexpr std::uint64_t kEditsAPair = 5;

// Whether the edit is of another block than the word's, and the only edit that would give its result.
bool is_apart(const Page& page, const Edit& edit, const Edit& word) {
  if (edit.kind == EditKind::Insert) return true;
  const auto [own, other] = std::ranges::mismatch(edit.path, word.path);
  if (own == edit.path.end() || other == word.path.end()) return false;
  return edit.kind == EditKind::ChangeWord || equivalents(page, edit).empty();
}

class MergeTrial {
 public:
  explicit MergeTrial(StorageCase& subject) : subject_(subject), page_(*subject.page) {}

  // Each of the two is made once in Markdown and once in Confluence.
  Result<> try_apart(const Edit& edit, const Edit& word) {
    const std::string with_word = edited(page_, word);
    const std::string with_edit = edited(page_, edit);
    // A changed word moves no block, so the other edit is found again by its path.
    const Page reworded = Page::read(with_word).value();
    const std::vector<Edit> edits = edits_of(reworded);
    const auto again =
        std::ranges::find_if(edits, [&](const Edit& one) { return one.kind == edit.kind && one.path == edit.path; });
    if (again == edits.end()) return {};
    const std::string both = edited(reworded, *again);
    for (const bool word_is_ours : {false, true}) {
      const auto result = TRY(merge(word_is_ours ? with_word : with_edit, word_is_ours ? with_edit : with_word));
      if (!result || (*result && **result == both)) continue;
      const std::string fault = *result ? judge_edit(reworded, *again, **result, Mode::Normalising)
                                        : "the merge is refused: " + result->error().message;
      if (fault.empty()) continue;
      fail(*result ? "an edit does not survive" : "edits of different blocks conflict", word_is_ours ? word : edit,
           word_is_ours ? edit : word, fault, both, result->value_or(""));
    }
    return {};
  }

  Result<> try_same_word(const Edit& word) {
    // Text that both type into an empty block is no change of a word, and a merge may keep both.
    if (word.replacement.starts_with('<') || word.place == "rival") return {};
    Edit rival = word;
    rival.replacement = "rival";
    const std::string theirs = edited(page_, rival);
    const auto result = TRY(merge(edited(page_, word), theirs));
    if (result && *result)
      fail("edits of the same word do not conflict", word, rival, "the merge is not refused", theirs, **result);
    return {};
  }

 private:
  // Absent if there is nothing to judge: the Markdown does not show our edit, or the codec failed, which is reported.
  Result<std::optional<Outcome<std::string>>> merge(std::string_view ours, std::string_view theirs) {
    const auto exported = TRY(subject_.export_edited(kR4Merge, ours));
    if (!exported || *exported == subject_.markdown) return std::nullopt;
    markdown_ = *exported;
    const StorageRequest request{markdown_, theirs, subject_.source};
    subject_.trial.judge.count("merges_tried");
    Outcome<std::string> result = std::move(TRY(subject_.trial.judge.push(Call::MergeStorage, {&request, 1})).front());
    if (result || is_refusal(result.error())) return result;
    subject_.gave(result, kR4Merge, name_of(Call::MergeStorage));
    return std::nullopt;
  }

  void fail(const char* signature, const Edit& ours, const Edit& theirs, std::string_view fault,
            const std::string& expected, const std::string& actual) {
    subject_.report({&kR4Merge, signature,
                     fmt::format("{} in Markdown, and {} in Confluence: {}", describe(ours), describe(theirs), fault),
                     markdown_, expected, actual});
  }

  StorageCase& subject_;
  const Page& page_;
  std::string markdown_;
};

Result<> check_merges(StorageCase& subject) {
  std::vector<Edit> edits = edits_of(*subject.page);
  std::erase_if(edits, [](const Edit& edit) {
    return edit.kind != EditKind::ChangeWord && edit.kind != EditKind::Insert && edit.kind != EditKind::Delete;
  });
  std::vector<const Edit*> words;
  for (const Edit& edit : edits) {
    if (edit.kind == EditKind::ChangeWord) words.push_back(&edit);
  }
  const std::uint64_t most_edits = subject.measures().most_edits;
  const std::uint64_t most = most_edits == 0 ? kMostPairs : (most_edits + kEditsAPair - 1) / kEditsAPair;
  const std::uint64_t pairs = words.size() * edits.size();
  const std::uint64_t seed = hash_text(subject.source);
  MergeTrial trial(subject);
  for (std::uint64_t turn = 0; turn < std::min(pairs, most); ++turn) {
    const std::uint64_t pair = pairs <= most ? turn : hash_text("", seed + turn) % pairs;
    const Edit& word = *words[pair / edits.size()];
    const Edit& edit = edits[pair % edits.size()];
    // A sample would seldom pair a word with itself.
    if (&edit == &word || (pairs > most && turn % 3 == 0)) TRY(trial.try_same_word(word));
    if (is_apart(*subject.page, edit, word)) TRY(trial.try_apart(edit, word));
    if (!subject.wants(kR4Merge) || !subject.wants(kCorpusThrows)) break;
  }
  return {};
}

}  // namespace

}  // namespace markproof::storage

const markproof::Rule markproof::kR4Merge{
    .name = "r4-merge",
    .cases = {CaseKind::Page},
    .needs = {{Call::StorageToMarkdown}, {Call::MergeStorage}},
    .harm = Harm::Content,
    .check = storage::StorageCase::check_with<storage::check_merges>,
};
