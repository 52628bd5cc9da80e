// The command that shows a finding again, and a test of it for the codec's own suite.
#include <fmt/ranges.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "jobs/rules/registry.hpp"
#include "results/report/report.hpp"

namespace markproof {

namespace {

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

const TestTemplate* template_for(const Report& report, const Example& example) {
  const Rule* rule = rule_named(example.explanation.finding.rule);
  if (rule == nullptr || rule->test == nullptr) return nullptr;
  const TestTemplate* test = rule->test(example.subject.kind, report.capabilities);
  return test != nullptr && test->chunked && example.explanation.cuts.empty() ? nullptr : test;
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
  constexpr EnumSet kMarkdownKinds{CaseKind::RoundTrip, CaseKind::Stream, CaseKind::File};
  if (!kMarkdownKinds.has(example.subject.kind)) return "";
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
  const TestTemplate* body = template_for(report, example);
  if (body == nullptr || !report.job.codec.command.empty() || !module.contains('.')) return shell_test(report, example);
  const std::string& rule = example.explanation.finding.rule;
  const std::string input =
      body->chunked ? quoted_chunks(report, example) : "source = " + json_quote(example.subject.source);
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
