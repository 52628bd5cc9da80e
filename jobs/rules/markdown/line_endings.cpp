// markdown-line-endings: a source parses alike with its newlines written as LF, as CRLF and as CR.
#include "jobs/rules/engine/difference.hpp"
#include "jobs/rules/markdown/trip.hpp"

namespace markproof {

extern const Rule kLineEndings;

namespace {

struct LineEnding {
  std::string_view name;
  std::string_view text;
};
constexpr std::array kEndingsTried{LineEnding{"LF", "\n"}, LineEnding{"CRLF", "\r\n"}, LineEnding{"CR", "\r"}};

// Writes at `out`, which has room for it, and moves it on.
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

struct Respelled {
  std::size_t at;  // in the trial
  const CodecDocument& document;
  const LineEnding& ending;
};

Result<> compare_respelled(Trial& trial, const Respelled& source, std::string_view text,
                           const Outcome<DocumentPtr>& parsed) {
  const auto& [at, document, ending] = source;
  if (!parsed) {
    report_on(trial, at, document, faulted(kLineEndings, fmt::format("parse with {}", ending.name), parsed.error()));
    return {};
  }
  CaseResult& result = trial.results[at];
  if (result.has(kLineEndings) || trial.judge.agree(kLineEndings, document, **parsed, result)) return {};
  Failure failure = trial.judge.mismatch(kLineEndings, fmt::format("with {}", ending.name), document, **parsed);
  // One cause shows up in every kind of node, so this signature names none.
  Equality lenient = trial.judge.job().equality;
  lenient.line_endings = true;
  const bool kept = equal_as_declared(failure.expected, failure.actual, lenient);
  failure.signature = fmt::format("{} {}", ending.name, kept ? "stays in the text" : "changes the document");
  if (kept) failure.harm = Harm::Whitespace;
  TRY(trial.judge.confirm(failure, text, **parsed));
  trial.report(at, std::move(failure));
  return {};
}

Result<> try_line_ending(Trial& trial, const Opened& opened, const LineEnding& ending) {
  std::size_t bytes = 0;
  for (const std::string_view source : trial.sources) bytes += source.size();
  const auto buffer = std::make_unique_for_overwrite<char[]>(ending.text.size() * bytes);
  char* free = buffer.get();
  std::vector<Respelled> respelled;
  std::vector<std::string_view> texts;
  respelled.reserve(opened.positions.size());
  texts.reserve(opened.positions.size());
  for (std::size_t n = 0; n < opened.positions.size(); ++n) {
    const std::string_view source = trial.sources[opened.positions[n]];
    // LF changes only a source that has a CR, as a user's file may.
    if (!source.contains('\r') && (ending.text == "\n" || !source.contains('\n'))) continue;
    respelled.push_back({opened.positions[n], *opened.documents[n], ending});
    texts.push_back(with_line_ending(source, ending.text, free));
  }
  const auto parsed = TRY(trial.judge.read(Call::Parse, texts));
  for (std::size_t n = 0; n < texts.size(); ++n) TRY(compare_respelled(trial, respelled[n], texts[n], parsed[n]));
  return {};
}

Result<> check_line_endings(Trial& trial) {
  const Opened& opened = *TRY(trial.step<Opened>());
  for (const LineEnding& ending : kEndingsTried) {
    if (ending.text != "\r" || trial.judge.job().reads(Feature::LoneCr)) TRY(try_line_ending(trial, opened, ending));
  }
  return {};
}

constexpr TestTemplate kLineEndingsTemplate{
    R"(  for (const ending of ["\n", "\r\n", "\r"]) {
    assert.deepEqual(await json(codec.parse(source.replace(/\r\n?|\n/g, ending))), await json(codec.parse(source)));
  })",
    R"(    for ending in ("\n", "\r\n", "\r"):
        assert codec.parse(re.sub(r"\r\n?|\n", ending, source)) == codec.parse(source))"};

}  // namespace

const Rule kLineEndings{
    .name = "markdown-line-endings",
    .cases = {CaseKind::RoundTrip, CaseKind::File},
    .needs = {{Call::Parse}},
    .check = check_line_endings,
    .test = [](CaseKind, const Capabilities&) { return &kLineEndingsTemplate; },
};

}  // namespace markproof
