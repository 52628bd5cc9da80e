#include "jobs/rules/round_trip.hpp"

#include "base/text.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/rules/difference.hpp"
#include "jobs/rules/kinds.hpp"
#include "jobs/rules/meaning.hpp"

namespace markproof {

namespace {

struct LineEnding {
  std::string_view name;
  std::string_view text;
};
// LF is tried only on a source that has a CR, as a user's file may.
constexpr std::array kLineEndings{LineEnding{"LF", "\n"}, LineEnding{"CRLF", "\r\n"}, LineEnding{"CR", "\r"}};

// Writes at `out`, which has room for twice the source, and moves it on.
std::string_view with_line_ending(std::string_view source, std::string_view ending, char*& out) {
  const char* const start = out;
  char* next = out;
  for (std::size_t at = 0; at < source.size(); ++at) {
    if (source[at] != '\n' && source[at] != '\r') {
      *next++ = source[at];
    } else if (!source.substr(at).starts_with("\r\n")) {
      for (const char c : ending) *next++ = c;
    }
  }
  out = next;
  return {start, next};
}

std::string serialized_as(std::string_view text) { return "serialized as " + excerpt(text); }

// One batch on its way through the rules. Each step is one call to the codec.
class Trip {
 public:
  Trip(Judge& judge, RuleSet rules, std::span<const std::string_view> sources)
      : judge_(judge), rules_(rules), sources_(sources), verdicts_(sources.size()) {}

  // Takes each source's document, as `call` gave it.
  void open(std::string_view call, std::vector<Outcome<DocumentPtr>> opened) {
    cases_.reserve(opened.size());
    documents_.reserve(opened.size());
    for (std::size_t at = 0; at < opened.size(); ++at) {
      if (opened[at]) {
        cases_.push_back(at);
        documents_.push_back(*std::move(opened[at]));
      } else if (is_refusal(opened[at].error())) {
        verdicts_[at].refused = true;
      } else {
        verdicts_[at].add(faulted(Rule::Throws, call, opened[at].error()));
      }
    }
    count_kinds(judge_, documents_);
  }

  // Text that parses to nothing passes every rule, so a summary says how often that happened.
  void count_empty(const CodecDocument& empty) {
    std::uint64_t emptied = 0;
    for (std::size_t n = 0; n < cases_.size(); ++n) {
      if (documents_[n]->equals(empty) && !trim(source(n)).empty()) ++emptied;
    }
    judge_.count("empty_documents", emptied);
  }

  // `rule` is the one that compares a document with its reopened self.
  Result<> save_and_reopen(Rule rule) {
    if (!on(rule) && !on(Rule::Serialize) && !on(Rule::Meaning)) return {};
    const auto saved = TRY(judge_.serialize(documents_));
    std::vector<std::size_t> changed;
    std::vector<std::string_view> texts;
    changed.reserve(saved.size());
    texts.reserve(saved.size());
    for (std::size_t n = 0; n < saved.size(); ++n) {
      if (!saved[n]) {
        report(n, faulted(Rule::Serialize, "serialize", saved[n].error()));
      } else if (rule == Rule::Document || *saved[n] != source(n)) {  // the same text would parse and mean the same
        changed.push_back(n);
        texts.push_back(*saved[n]);
      }
    }
    const auto reopened = TRY(judge_.parse(texts));
    for (std::size_t k = 0; k < changed.size(); ++k) {
      TRY(compare_reopened(rule, changed[k], texts[k], reopened[k]));
      if (on(Rule::Meaning)) judge_meaning(judge_, source(changed[k]), texts[k], verdict(changed[k]));
    }
    return {};
  }

  Result<> vary_line_endings() {
    if (!on(Rule::LineEndings)) return {};
    std::vector<std::pair<std::size_t, const LineEnding*>> varied;
    std::vector<std::string_view> texts;
    std::size_t bytes = 0;
    for (const std::string_view each : sources_) bytes += each.size();
    // Only CRLF makes a text longer, twice as long at the most.
    const auto buffer = std::make_unique_for_overwrite<char[]>((kLineEndings.size() + 1) * bytes);
    char* free = buffer.get();
    varied.reserve(2 * cases_.size());
    texts.reserve(2 * cases_.size());
    for (std::size_t n = 0; n < cases_.size(); ++n) {
      const bool has_cr = source(n).contains('\r');
      if (!has_cr && !source(n).contains('\n')) continue;
      for (const LineEnding& ending : std::span(kLineEndings).subspan(has_cr ? 0 : 1)) {
        varied.emplace_back(n, &ending);
        texts.push_back(with_line_ending(source(n), ending.text, free));
      }
    }
    const auto parsed = TRY(judge_.parse_anew(texts));
    for (std::size_t k = 0; k < varied.size(); ++k) {
      TRY(compare_varied(varied[k].first, *varied[k].second, texts[k], parsed[k]));
    }
    return {};
  }

  std::vector<Verdict> verdicts() && { return std::move(verdicts_); }

 private:
  [[nodiscard]] bool on(Rule rule) const { return rules_[bit(rule)]; }
  [[nodiscard]] std::string_view source(std::size_t n) const { return sources_[cases_[n]]; }
  Verdict& verdict(std::size_t n) { return verdicts_[cases_[n]]; }

  void report(std::size_t n, Failure failure, std::string_view serialized = "") {
    if (!on(failure.rule)) return;
    failure.serialized = serialized;
    if (failure.expected.empty()) failure.expected = documents_[n]->json();
    verdict(n).add(std::move(failure));
  }

  Result<> compare_reopened(Rule rule, std::size_t n, std::string_view text, const Outcome<DocumentPtr>& reopened) {
    if (!reopened) {
      report(n, faulted(Rule::Serialize, "the second parse", reopened.error(), serialized_as(text)), text);
    } else if (on(rule) && !judge_.agree(rule, *documents_[n], **reopened, verdict(n))) {
      Failure failure = judge_.mismatch(rule, serialized_as(text), *documents_[n], **reopened);
      TRY(judge_.confirm(failure, text, **reopened));
      report(n, std::move(failure), text);
    }
    return {};
  }

  Result<> compare_varied(std::size_t n, const LineEnding& ending, std::string_view text,
                          const Outcome<DocumentPtr>& parsed) {
    constexpr Rule kRule = Rule::LineEndings;
    if (!parsed) {
      report(n, faulted(kRule, fmt::format("parse with {}", ending.name), parsed.error()));
    } else if (!verdict(n).has(kRule) && !judge_.agree(kRule, *documents_[n], **parsed, verdict(n))) {
      Failure failure = judge_.mismatch(kRule, fmt::format("with {}", ending.name), *documents_[n], **parsed);
      // One cause shows up in every kind of node, so this signature names none.
      Equality lenient = judge_.job().equality;
      lenient.line_endings = true;
      const bool kept = equal_as_declared(failure.expected, failure.actual, lenient);
      failure.signature = fmt::format("{} {}", ending.name, kept ? "stays in the text" : "changes the document");
      TRY(judge_.confirm(failure, text, **parsed));
      report(n, std::move(failure));
    }
    return {};
  }

  Judge& judge_;
  RuleSet rules_;
  std::span<const std::string_view> sources_;
  std::vector<Verdict> verdicts_;
  std::vector<std::size_t> cases_;      // the positions of the sources that have a document
  std::vector<DocumentPtr> documents_;  // one for each of those
};

}  // namespace

Result<std::vector<Verdict>> judge_round_trips(Judge& judge, RuleSet rules, std::span<const std::string_view> sources,
                                               const CodecDocument* empty) {
  Trip trip(judge, rules, sources);
  trip.open("parse", TRY(judge.parse(sources)));
  if (empty != nullptr) trip.count_empty(*empty);
  TRY(trip.save_and_reopen(Rule::RoundTrip));
  TRY(trip.vary_line_endings());
  return std::move(trip).verdicts();
}

Result<std::vector<Verdict>> judge_documents(Judge& judge, RuleSet rules, std::span<const std::string_view> sources) {
  std::vector<Node> documents;
  documents.reserve(sources.size());
  for (const std::string_view source : sources) {
    auto document = read_json(source);
    if (!document) return fail("{} is not a document: {}", printable(source), document.error().message);
    markdown::settle(*document);
    documents.push_back(*std::move(document));
  }
  Trip trip(judge, rules, sources);
  trip.open("fromDocument", TRY(judge.from_document(documents)));
  TRY(trip.save_and_reopen(Rule::Document));
  return std::move(trip).verdicts();
}

}  // namespace markproof
