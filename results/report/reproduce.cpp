// The command that shows a finding again, and a test of it for the codec's own suite.
#include <fmt/ranges.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "jobs/rules/registry.hpp"
#include "results/report/report.hpp"
#include "results/run/stored_job.hpp"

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
  Capabilities codec;
  for (const Call call : report.evidence.calls) codec.calls.add(call);
  const TestTemplate* test = rule->test(example.subject.kind, codec);
  return test != nullptr && test->chunked && example.explanation.cuts.empty() ? nullptr : test;
}

std::string quoted_chunks(const Report& report, const Example& example) {
  std::vector<std::string> quoted;
  if (!report.job.stream.lead_in.empty()) quoted.push_back(json_quote(report.job.stream.lead_in));
  for (const std::string_view chunk : chunks_of(example)) quoted.push_back(json_quote(chunk));
  return fmt::format("chunks = [{}]", fmt::join(quoted, ", "));
}

bool is_codec_flag(std::string_view word) {
  return word.starts_with("--codec") || word.substr(0, word.find('=')).ends_with("-command");
}

std::string command_line(std::string_view subcommand, std::vector<std::string> words, const CodecSpec& codec) {
  // A command that no flag gave is in the job file.
  if (!codec.is_command() && std::ranges::none_of(words, is_codec_flag)) words.push_back("--codec=" + codec.name);
  hide_commands(words);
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

// Writes the example to a file and checks that. The job brings its rules and settings; flags that choose cases go.
std::string command_for_file(const Report& report, const Case& subject) {
  const bool is_storage = subject.kind == CaseKind::Page || subject.kind == CaseKind::PageMarkdown;
  const std::string file = subject.kind == CaseKind::Page ? "markproof-case.xhtml" : "markproof-case.md";
  const std::vector<std::string>& given = report.options.arguments;
  std::vector<std::string> words;
  if (!is_storage && !given.empty() && !given[0].starts_with("--")) words.push_back(given[0]);
  std::ranges::copy_if(given, std::back_inserter(words), [](const std::string& word) {
    return is_codec_flag(word) || word.starts_with("--job=") || word.starts_with("--only=") || word == "--all-edits";
  });
  if (!is_storage && report.job.dialect)
    words.push_back(fmt::format("--dialect={}", fmt::join(report.job.dialect->words(), ",")));
  words.push_back(is_storage ? file : "--files=" + file);
  return fmt::format("printf %b {} > {} && {}", printf_argument(subject.source), file,
                     command_line(is_storage ? "corpus" : "check", words, report.job.codec));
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

std::string reproduce_command(const Report& report, const Example& example) {
  // A search's cases are in no job.
  const bool is_searched = report.options.proves_nothing && example.subject.kind != CaseKind::Document;
  if (!example.is_case || is_searched) return command_for_file(report, example.subject);
  return fmt::format("{} --case={}", command_line(report.options.command, report.options.arguments, report.job.codec),
                     shell_word(example.found_in));
}

std::string test_to_paste(const Report& report, const Example& example) {
  if (example.subject.source.empty()) return "";
  const std::string& module = report.job.codec.name;
  const TestTemplate* body = template_for(report, example);
  if (body == nullptr || report.job.codec.is_command() || !module.contains('.')) return "";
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
