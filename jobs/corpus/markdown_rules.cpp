// R2, and publishing Markdown as a new page.
#include <algorithm>

#include "codec/confluence/confluence.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/corpus/examination.hpp"
#include "jobs/rules/engine/difference.hpp"

namespace markproof::corpus {

namespace {

Result<Outcome<DocumentPtr>> parse_with_codec(Examination& exam, std::string_view source) {
  ++exam.result.codec_calls;
  return std::move(TRY(exam.codec.read(Call::Parse, std::span(&source, 1))).at(0));
}

// Both parses are of the codec under test, so what its first cycle damages shows.
Result<> check_r2_normalising(Examination& exam, std::string_view markdown, Gate unreadable) {
  constexpr Gate kGate = Gate::R2Normalising;
  const auto first = TRY(parse_with_codec(exam, markdown));
  if (!exam.gave(first, unreadable, "parse")) return {};
  ++exam.result.codec_calls;
  const auto written = std::move(TRY(exam.codec.write(Call::Serialize, std::span(&*first, 1))).at(0));
  if (!exam.gave(written, kGate, "serialize")) return {};
  const auto second = TRY(parse_with_codec(exam, *written));
  if (!exam.gave(second, kGate, "the second parse") || (*first)->equals(**second)) return {};
  const std::string before = (*first)->json();
  const std::string after = (*second)->json();
  if (equal_as_declared(before, after, exam.terms.equality)) return {};
  const Difference found = find_difference(before, after, exam.terms.equality);
  exam.result.add_failure(kGate, found.signature,
                          fmt::format("at {}: {} became {}", found.path, found.expected, found.actual), markdown,
                          *written, *written);
  return {};
}

void append_words(const Node& node, std::string& out) {
  if (node.kind == Kind::Text || node.kind == Kind::Code || node.kind == Kind::CodeBlock) out += node.text;
  for (const Node& child : node.children) append_words(child, out);
}

// Another converter may choose other markup for a construct, but not other words.
std::string words_in(const Node& document) {
  std::string words;
  append_words(document, words);
  std::ranges::replace(words, '\n', ' ');
  return words;
}

}  // namespace

Result<> try_publishing(Examination& exam, std::string_view markdown) {
  constexpr Gate kGate = Gate::R4Publish;
  const auto page = TRY(exam.push(markdown, std::nullopt));
  if (!exam.gave(page, kGate, "markdownToStorage")) return {};
  const auto published = confluence::read(*page);
  if (!exam.could(published, kGate, "the new page is not well-formed", *page)) return {};
  const auto parsed = markdown::read(markdown);
  const auto meant = parsed ? confluence::lower(*parsed) : parsed;
  if (!exam.could(meant, kGate, "storage cannot hold the Markdown")) return {};
  if (exam.builtin ? *published == *meant : words_in(*published) == words_in(*meant)) return {};
  const std::string detail = exam.builtin
                                 ? first_difference(*meant, *published)
                                 : "in the text, " + first_byte_difference(words_in(*meant), words_in(*published));
  exam.result.add_failure(kGate, "the new page says something else", detail, markdown::write(*meant),
                          markdown::write(*published), markdown);
  return {};
}

Result<std::optional<Node>> check_r2(Examination& exam, std::string_view markdown, Gate unreadable) {
  if (exam.wants(Gate::R2Normalising)) TRY(check_r2_normalising(exam, markdown, unreadable));
  if (exam.result.has_failed(Gate::Throws)) return std::nullopt;
  auto document = markdown::read(markdown, Mode::Preserving);
  if (!exam.could(document, unreadable, "not readable as Markdown")) return std::nullopt;
  if (exam.wants(Gate::R2Preserving)) {
    const std::string written = exam.terms.own.write_markdown(*document, Mode::Preserving);
    if (written != markdown) {
      exam.result.add_failure(Gate::R2Preserving, "other bytes", first_byte_difference(markdown, written), markdown,
                              written);
    }
  }
  return *std::move(document);
}

Result<> examine_markdown(Examination& exam) {
  exam.result.document = TRY(check_r2(exam, exam.source, Gate::Read));
  if (!exam.result.document) return {};
  if (exam.wants(Gate::R4Publish)) TRY(try_publishing(exam, exam.source));
  if (exam.terms.gates.has_any({Gate::Fallback, Gate::Coverage})) {
    std::ignore = confluence::lower(*exam.result.document, &exam.result.events);
  }
  return {};
}

}  // namespace markproof::corpus
