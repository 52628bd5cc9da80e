// corpus-read: the case is UTF-8 and, if it is a page, well-formed.
// corpus-throws: no call of the codec throws, crashes or hangs.
#include "jobs/rules/storage/storage_case.hpp"

#include <cstring>

#include "base/clipped.hpp"
#include "base/text.hpp"

namespace markproof::storage {

namespace {

constexpr std::size_t kDetailBytes = 1000;
constexpr std::size_t kExcerptBytes = 60;
// What an explanation keeps of two long texts before they differ, and in all.
constexpr std::size_t kLeadBytes = 4000;
constexpr std::size_t kShownBytes = 30'000;

// The start of the character that is `back` bytes before the texts first differ.
std::size_t parting_place(std::string_view expected, std::string_view actual, std::size_t back) {
  std::size_t at = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  at -= std::min(at, back);
  while (at > 0 && at < expected.size() && is_continuation(expected[at])) --at;
  return at;
}

// Where converters note which page, and which version of it, they exported: front matter, or a comment that names
// markproof.
std::string_view preamble_of(std::string_view markdown) {
  for (const auto& [open, close] : {std::pair{"---\n", "\n---\n"}, {"+++\n", "\n+++\n"}, {"<!-- markproof", "-->\n"}}) {
    const std::size_t end = markdown.starts_with(open) ? markdown.find(close) : std::string_view::npos;
    // After a thematic break comes a blank line.
    if (end != std::string_view::npos && markdown[4] != '\n') return markdown.substr(0, end + std::strlen(close));
  }
  return "";
}

}  // namespace

std::string first_byte_difference(std::string_view expected, std::string_view actual) {
  const std::size_t at = parting_place(expected, actual, 0);
  const Place place = place_of(expected, at);
  return fmt::format("at line {}, column {}: {} became {}", place.line, place.column,
                     json_quote(clipped(expected.substr(at), kExcerptBytes)),
                     json_quote(clipped(actual.substr(at), kExcerptBytes)));
}

Result<StorageCase> StorageCase::make(Trial& trial) {
  StorageCase subject(trial);
  if (!subject.wants(kCorpusRead) || !subject.could(check_utf8(subject.source), kCorpusRead, "not UTF-8"))
    return subject;
  if (trial.kind == CaseKind::PageMarkdown) subject.markdown = subject.source;
  subject.is_fit_ = trial.kind == CaseKind::PageMarkdown || TRY(subject.export_and_push());
  return subject;
}

Result<bool> StorageCase::export_and_push() {
  // The codec goes first: a crash or a hang inside one of its calls is a finding, and elsewhere ends the run.
  Outcome<std::string> exported = std::move(TRY(trial.judge.transform(Call::StorageToMarkdown, {&source, 1})).front());
  if (exported || exported.error().type < Fault::Type::Crashed) {
    Result<Page> read = Page::read(source);
    if (!could(read, kCorpusRead, "not a well-formed page")) return false;
    page.emplace(*std::move(read));
  }
  if (!gave(exported, first_wanted({&kR3Preserving, &kR3Normalising, &kR3NoBase, &kR4Preserving}), "storageToMarkdown"))
    return false;
  markdown = *std::move(exported);
  if (wants(kR3Preserving) || wants(kR3Normalising))
    pushed = TRY(push(first_wanted({&kR3Preserving, &kR3Normalising}), Call::MarkdownToStorage, {markdown, source}));
  return wants(kCorpusThrows);
}

const Rule& StorageCase::first_wanted(std::initializer_list<const Rule*> rules) const {
  const auto* found = std::ranges::find_if(rules, [&](const Rule* rule) { return wants(*rule); });
  return found == rules.end() ? kCorpusThrows : **found;
}

StorageCase::Answer StorageCase::transform(const Rule& rule, Call call, std::string_view text) {
  Outcome<std::string> answer = std::move(TRY(trial.judge.transform(call, {&text, 1})).front());
  return gave(answer, rule, name_of(call)) ? std::optional(*std::move(answer)) : std::nullopt;
}

StorageCase::Answer StorageCase::push(const Rule& rule, Call call, const StorageRequest& request) {
  Outcome<std::string> answer = std::move(TRY(trial.judge.push(call, {&request, 1})).front());
  return gave(answer, rule, name_of(call)) ? std::optional(*std::move(answer)) : std::nullopt;
}

StorageCase::Answer StorageCase::export_edited(const Rule& rule, std::string_view edited_page) {
  std::optional<std::string> exported = TRY(transform(rule, Call::StorageToMarkdown, edited_page));
  if (exported) exported->replace(0, preamble_of(*exported).size(), preamble_of(markdown));
  return exported;
}

void StorageCase::report(Failure failure) {
  const bool is_long = std::max(failure.expected.size(), failure.actual.size()) > kShownBytes;
  const std::size_t skipped = is_long ? parting_place(failure.expected, failure.actual, kLeadBytes) : 0;
  for (std::string* text : {&failure.expected, &failure.actual})
    *text = (skipped > 0 ? "..." : "") + clipped(std::string_view(*text).substr(skipped), kShownBytes);
  failure.serialized = clipped(failure.serialized, kShownBytes);
  failure.detail = clipped(failure.detail, kDetailBytes);
  trial.report(0, std::move(failure));
}

void StorageCase::require_same_bytes(const Rule& rule, std::string_view expected, const std::string& actual,
                                     const std::string& between) {
  if (actual == expected) return;
  report({&rule, "other bytes", first_byte_difference(expected, actual), between, std::string(expected), actual});
}

}  // namespace markproof::storage

namespace markproof {

const Rule kCorpusRead{
    .name = "corpus-read",
    .cases = {CaseKind::Page, CaseKind::PageMarkdown},
    .by_default = Default::Always,
    .harm = Harm::Crash,
    .check = [](Trial& trial) -> Result<> {
      TRY(trial.step<storage::StorageCase>());
      return {};
    },
};

const Rule kCorpusThrows{
    .name = "corpus-throws",
    .cases = {CaseKind::Page, CaseKind::PageMarkdown},
    .by_default = Default::Always,
    .harm = Harm::Crash,
};

}  // namespace markproof
