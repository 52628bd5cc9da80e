// r4-publish: Markdown that is pushed with no base becomes a well-formed page that holds all that it says.
// What Markdown says as a page is defined by docs/confluence.md, so markproof's own reading is the reference here.
#include "codec/confluence/confluence.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/rules/storage/storage_case.hpp"

namespace markproof::storage {

namespace {

std::string words_in(const Node& document) {
  std::string words;
  for_each_node(document, [&](const Node& node) {
    if (node.kind == Kind::Text || node.kind == Kind::Code || node.kind == Kind::CodeBlock) words += node.text;
  });
  std::ranges::replace(words, '\n', ' ');
  return words;
}

Result<> check_published(StorageCase& subject) {
  const auto page = TRY(subject.push(kR4Publish, Call::MarkdownToStorage, {subject.markdown}));
  if (!page) return {};
  const auto published = confluence::read_value(*page);
  if (!subject.could(published, kR4Publish, "the new page is not well-formed", *page)) return {};
  const auto meant = confluence::read_markdown(subject.markdown);
  if (!subject.could(meant, kR4Publish, "storage cannot hold the Markdown") || *published == *meant) return {};
  std::string detail = "in the text, " + first_byte_difference(words_in(*meant), words_in(*published));
  if (words_in(*published) == words_in(*meant)) {
    // A converter may choose other markup for a construct, unless it spells pages as the reference does.
    const auto exported = TRY(subject.transform(kR4Publish, Call::StorageToMarkdown, *page));
    if (!exported || confluence::to_markdown(*page) != *exported) return {};
    detail = first_difference(*meant, *published);
  }
  subject.report({&kR4Publish, "the new page says something else", detail, subject.markdown, markdown::write(*meant),
                  markdown::write(*published)});
  return {};
}

}  // namespace

}  // namespace markproof::storage

const markproof::Rule markproof::kR4Publish{
    .name = "r4-publish",
    .cases = {CaseKind::Page, CaseKind::PageMarkdown},
    .needs = {{Call::StorageToMarkdown}, {Call::MarkdownToStorage}},
    .harm = Harm::Content,
    .check = storage::StorageCase::check_with<storage::check_published>,
};
