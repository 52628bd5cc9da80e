// The command that shows a finding again, and a test of it for the codec's own suite.
#include <fmt/ranges.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "results/report/report.hpp"

namespace markproof {

namespace {

// The body of a test in each language. `source` and `chunks` are defined above it, and `json` copies a value as JSON.
struct TestBody {
  std::string_view javascript;
  std::string_view python;
};

constexpr TestBody kRoundTripTest{
    R"(  const document = await json(codec.parse(source));
  assert.deepEqual(await json(codec.parse(await codec.serialize(await json(document)))), document);)",
    R"(    document = codec.parse(source)
    assert codec.parse(codec.serialize(copy.deepcopy(document))) == document)"};

constexpr TestBody kDocumentTest{
    R"(  const document = await json(codec.fromDocument(JSON.parse(source)));
  assert.deepEqual(await json(codec.parse(await codec.serialize(await json(document)))), document);)",
    R"(    document = codec.from_document(json.loads(source))
    assert codec.parse(codec.serialize(copy.deepcopy(document))) == document)"};

constexpr TestBody kLineEndingsTest{
    R"(  for (const ending of ["\n", "\r\n", "\r"]) {
    assert.deepEqual(await json(codec.parse(source.replace(/\r\n?|\n/g, ending))), await json(codec.parse(source)));
  })",
    R"(    for ending in ("\n", "\r\n", "\r"):
        assert codec.parse(re.sub(r"\r\n?|\n", ending, source)) == codec.parse(source))"};

constexpr TestBody kSliceTest{
    R"(  let prefix = "";
  let previous;
  for (const chunk of chunks) {
    prefix += chunk;
    for (const partial of [false, true]) {
      const [resumed, fresh] = [await codec.parseSlice(prefix, { previous, partial }), await codec.parseSlice(prefix, { partial })];
      assert.deepEqual(await json(resumed.document), await json(fresh.document));
      if (partial) previous = resumed;
    }
  })",
    R"(    prefix, previous = "", None
    for chunk in chunks:
        prefix += chunk
        for partial in (False, True):
            resumed = codec.parse_slice(prefix, previous=previous, partial=partial)
            assert resumed["document"] == codec.parse_slice(prefix, previous=None, partial=partial)["document"]
        previous = resumed)"};

constexpr TestBody kStreamTest{
    R"(  const feed = async (parts) => {
    const stream = await codec.openStream();
    let preview;
    for (const part of parts) preview = await json(stream.push(part));
    return [preview, stream.end && (await json(stream.end()))];
  };
  assert.deepEqual(await feed(chunks), await feed([chunks.join("")]));)",
    R"(    def feed(parts):
        stream = codec.open_stream()
        previews = [copy.deepcopy(stream.push(part)) for part in parts]
        return previews[-1], stream.end() if hasattr(stream, "end") else None

    assert feed(chunks) == feed(["".join(chunks)]))"};

constexpr std::string_view kJavaScriptTest = R"(import assert from "node:assert/strict";
import {{ test }} from "node:test";
import * as codec from {module};

const json = async (value) => JSON.parse(JSON.stringify(await value));

test({rule}, async () => {{
  const {input};
{body}
}});
)";

constexpr std::string_view kPythonTest = R"(import copy, json, re, runpy, types

codec = types.SimpleNamespace(**runpy.run_path({module}))


def test_{rule}():
    {input}
{body}
)";

const TestBody* body_for(const Report& report, const Example& example) {
  const std::string& rule = example.explanation.finding.rule;
  if (example.subject.kind == CaseKind::Document) return &kDocumentTest;
  if (rule == "markdown-round-trip" || rule == "markdown-serialize") return &kRoundTripTest;
  if (rule == "markdown-line-endings") return &kLineEndingsTest;
  if (rule != "markdown-stream" && rule != "markdown-stream-final") return nullptr;
  if (example.explanation.cuts.empty()) return nullptr;
  return report.codec_has_parse_slice ? &kSliceTest : &kStreamTest;
}

std::string quoted_chunks(const Report& report, const Example& example) {
  std::vector<std::string> quoted;
  if (!report.job.stream.lead_in.empty()) quoted.push_back(json_quote(report.job.stream.lead_in));
  for (const std::string_view chunk : chunks_of(example)) quoted.push_back(json_quote(chunk));
  return fmt::format("chunks = [{}]", fmt::join(quoted, ", "));
}

std::string command_line(std::string_view subcommand, std::vector<std::string> words, const CodecSpec& codec) {
  if (std::ranges::none_of(words, [](const std::string& word) { return word.starts_with("--codec"); })) {
    words.push_back(codec.command.empty() ? "--codec=" + codec.name : "--codec-command=" + codec.command);
  }
  for (std::string& word : words) word = shell_word(word);
  return fmt::format("markproof {} {}", subcommand, fmt::join(words, " "));
}

// printf reads backslashes, so this spells any bytes on one line.
std::string printf_argument(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool control = static_cast<unsigned char>(c) < 0x20 || c == 0x7F;
    escaped += c == '\\' ? "\\\\" : c == '\n' ? "\\n" : control ? fmt::format("\\0{:03o}", int{c}) : std::string(1, c);
  }
  return shell_word(escaped);
}

std::string shell_test(const Report& report, const Example& example) {
  if (!example.explanation.finding.rule.starts_with("markdown-") || example.subject.kind == CaseKind::Document)
    return "";
  // The job brings its rules and equality; the other arguments choose cases.
  const std::vector<std::string>& given = report.options.arguments;
  std::vector<std::string> words{"--files=case.md"};
  if (report.options.command == "check" && !given.empty() && !given[0].starts_with("--")) {
    words.insert(words.begin(), given[0]);
  }
  return fmt::format("printf %b {} > case.md\n{}\n", printf_argument(example.subject.source),
                     command_line("check", words, report.job.codec));
}

}  // namespace

std::vector<std::string_view> chunks_of(const Example& example) {
  const std::string_view source = example.subject.source;
  std::vector<std::string_view> chunks;
  std::size_t at = 0;
  std::size_t characters = 0;
  for (const std::size_t cut : example.explanation.cuts) {
    const std::size_t start = at;
    for (; characters < cut && at < source.size(); ++characters) {
      ++at;
      while (at < source.size() && is_continuation(source[at])) ++at;
    }
    chunks.push_back(source.substr(start, at - start));
  }
  return chunks;
}

std::string reproduce_command(const Report& report, const std::string& identity) {
  return fmt::format("{} --case={}", command_line(report.options.command, report.options.arguments, report.job.codec),
                     shell_word(identity));
}

std::string test_to_paste(const Report& report, const Example& example) {
  if (example.subject.source.empty()) return "";
  const std::string& module = report.job.codec.name;
  const TestBody* body = body_for(report, example);
  if (body == nullptr || !report.job.codec.command.empty() || !module.contains('.')) return shell_test(report, example);
  const std::string& rule = example.explanation.finding.rule;
  const bool streamed = body == &kSliceTest || body == &kStreamTest;
  const std::string input =
      streamed ? quoted_chunks(report, example) : "source = " + json_quote(example.subject.source);
  if (extension_of(module) == ".py") {
    return fmt::format(kPythonTest, fmt::arg("module", json_quote(module)),
                       fmt::arg("rule", replace_all(rule, "-", "_")), fmt::arg("input", input),
                       fmt::arg("body", body->python));
  }
  const bool bare = !module.starts_with('/') && !module.starts_with("./") && !module.starts_with("../");
  return fmt::format(kJavaScriptTest, fmt::arg("module", json_quote(bare ? "./" + module : module)),
                     fmt::arg("rule", json_quote(rule)), fmt::arg("input", input), fmt::arg("body", body->javascript));
}

}  // namespace markproof
