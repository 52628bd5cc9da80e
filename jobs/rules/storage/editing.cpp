// R4: a page's Markdown is edited and pushed back. edits/edits.hpp says how, and what must come of it.
#include <numeric>

#include "base/align.hpp"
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

// Runs of letters and digits, and single other bytes.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (std::size_t at = 0; at < text.size(); at += tokens.back().size()) {
    const auto* end = std::find_if_not(text.begin() + at, text.end(), is_alnum);
    tokens.push_back(text.substr(at, std::max<std::size_t>(end - text.begin() - at, 1)));
  }
  return tokens;
}

// `before`, with only those of the changes in `after` that bring the word in.
std::string with_word_only(std::string_view before, std::string_view after, std::string_view word) {
  const std::size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  const auto [end, other_end] =
      std::mismatch(before.rbegin(), before.rend() - head, after.rbegin(), after.rend() - head);
  const std::string_view middle(after.begin() + head, other_end.base());
  if (middle.size() <= word.size()) return std::string(after);
  const std::vector<std::string_view> old_tokens = tokens_of(before);
  const std::vector<std::string_view> new_tokens = tokens_of(after);
  const auto joined = [](const std::vector<std::string_view>& tokens, std::size_t from, std::size_t to) {
    return from == to ? std::string_view() : std::string_view(tokens[from].begin(), tokens[to - 1].end());
  };
  std::string typed;
  std::size_t copied = 0;
  for (const Hunk& hunk : hunks_of(align_texts(new_tokens, old_tokens), old_tokens.size())) {
    const std::string_view text = joined(new_tokens, hunk.after_begin, hunk.after_end);
    if (!text.contains(word)) continue;
    typed.append(joined(old_tokens, copied, hunk.before_begin)).append(text);
    copied = hunk.before_end;
  }
  return typed.append(joined(old_tokens, copied, old_tokens.size()));
}

// One edit, on its way through the codec.
struct EditTrial {
  StorageCase& subject;
  const Edit& edit;
  std::string expected = edited(*subject.page, edit);
  std::string markdown;

  Result<> run() {
    const Rule& first = subject.first_wanted({&kR4Preserving, &kR4Normalising});
    auto exported = TRY(subject.export_edited(first, expected));
    if (!exported) return {};
    markdown = *std::move(exported);
    if (markdown == subject.markdown) {
      // A converter need not show every attribute or empty block, but it must show every word.
      if (edit.kind == EditKind::ChangeWord && content_of(subject.page->root) != content_of(Page::read(expected)->root))
        fail(first, "the Markdown does not show the word", expected);
      return {};
    }
    TRY(push(kR4Preserving, Call::MarkdownToStorage, Mode::Preserving));
    TRY(push(kR4Normalising, Call::MarkdownToNormalisedStorage, Mode::Normalising));
    return edit.kind == EditKind::ChangeWord && subject.wants(kR4Preserving) ? push_as_typed() : Result<>();
  }

  // A converter may keep a copy of the page in its Markdown, which a person who changes a word leaves as it was.
  // Such Markdown may be refused, but the word must not be dropped.
  Result<> push_as_typed() {
    const std::string_view word = edit.replacement.starts_with('<') ? "typed" : std::string_view(edit.replacement);
    const std::string typed = with_word_only(subject.markdown, markdown, word);
    if (typed == markdown || typed == subject.markdown) return {};
    markdown = typed;
    const StorageRequest request{markdown, subject.source};
    const auto result = std::move(TRY(subject.trial.judge.push(Call::MarkdownToStorage, {&request, 1})).front());
    if ((!result && is_refusal(result.error())) || !subject.gave(result, kR4Preserving, "markdownToStorage")) return {};
    const auto bytes_of_word = [&](std::string_view page) { return page.size() - replace_all(page, word, "").size(); };
    if (bytes_of_word(*result) <= bytes_of_word(subject.source)) fail(kR4Preserving, "the edit is lost", *result);
    return {};
  }

  Result<> push(const Rule& rule, Call call, Mode mode) {
    if (!subject.wants(rule)) return {};
    const auto result = TRY(subject.push(rule, call, {markdown, subject.source}));
    if (!result || *result == expected) return {};
    std::string fault = judge_edit(*subject.page, edit, *result, mode);
    if (fault.empty()) {
      // Whatever else the converter shows, such as an image's width, must have arrived too.
      const auto again = TRY(subject.export_edited(rule, *result));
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
  for (const std::size_t at : pick_edits(subject.source, edits.size(), subject.measures().most_edits)) {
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
