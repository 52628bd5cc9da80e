// What people read on standard error, and GitHub's annotations.
#include <fmt/format.h>

#include <ranges>

#include "base/clipped.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "results/report/report.hpp"

namespace markproof {

namespace {

constexpr std::size_t kClassesOnTerminal = 40;
constexpr std::size_t kSymptomsOnTerminal = 4;
constexpr std::size_t kLineBytes = 200;
// GitHub shows no more errors than this for one step.
constexpr std::size_t kAnnotations = 10;

// With no line break of its own, a user's text cannot pose as a line of ours or as a workflow command.
std::string one_line(std::string_view text) { return replace_all(spelled_out(clipped(text, kLineBytes)), "\n", "\\n"); }

auto unlisted_classes(const Report& report) {
  return report.classes | std::views::filter([](const ClassReport& one) { return one.unlisted > 0; });
}

// Under a baseline the class's own example may be an old finding, and not the news.
bool is_partly_known(const ClassReport& one) { return one.unlisted < one.findings; }

std::string other_symptoms(const FindingClass& about) {
  std::set<std::string_view> shown{about.examples.front().explanation.finding.signature};
  std::string text;
  for (const Example& example : about.examples) {
    const std::string& signature = example.explanation.finding.signature;
    if (!shown.insert(signature).second || shown.size() > kSymptomsOnTerminal) continue;
    text += fmt::format("    also    {}: {}\n", one_line(shown_source(example)), one_line(signature));
  }
  return text;
}

std::string class_text(const ClassReport& one) {
  const Example& example = one.about.examples.front();
  const std::string head = fmt::format(
      "{}: {} ({})\n", one.about.rule, one_line(one.about.name),
      is_partly_known(one) ? fmt::format("{} of {} not in the baseline", one.unlisted, counted(one.findings, "finding"))
                           : counted(one.findings, "finding"));
  const Finding& shown = is_partly_known(one) ? one.first.front() : example.explanation.finding;
  std::string source = one_line(is_partly_known(one) ? shown.identity : shown_source(example));
  const bool from_file = one.first.front().source.empty() && !example.subject.source.empty();
  if (from_file && !is_partly_known(one)) source += ", shrunk from " + one_line(example.found_in);
  return fmt::format("{}    case    {}\n    detail  {}\n{}", head, source, one_line(shown.detail),
                     is_partly_known(one) ? "" : other_symptoms(one.about));
}

std::string command_data(std::string_view text) {
  return replace_all(replace_all(printable(text), "%", "%25"), "\n", "%0A");
}

std::string command_property(std::string_view text) {
  return replace_all(replace_all(command_data(text), ":", "%3A"), ",", "%2C");
}

}  // namespace

std::string shown_source(const Example& example) {
  if (example.subject.source.empty()) return example.found_in;
  return example.subject.kind == CaseKind::Document ? example.subject.source : json_quote(example.subject.source);
}

std::vector<std::string> baseline_problems(const Report& report) {
  std::vector<std::string> problems = report.baseline.problems;
  if (const auto& gone = report.baseline.gone; !gone.empty()) {
    problems.push_back(
        fmt::format("The baseline lists {} that the run no longer has, such as {} ({}); --lower removes {}.",
                    counted(gone.size(), "finding"), one_line(gone.front().entry.identity), gone.front().rule,
                    gone.size() == 1 ? "it" : "them"));
  }
  if (report.conclusion.changed > 0) {
    problems.push_back(fmt::format("The signature of {} changed; if that is intended, pass --accept-changed.",
                                   counted(report.conclusion.changed, "known finding")));
  }
  return problems;
}

std::string verdict_sentence(const Report& report) {
  const Conclusion& conclusion = report.conclusion;
  std::string found = "no findings";
  if (conclusion.findings > 0) {
    found =
        fmt::format("{} in {}", counted(conclusion.findings, "finding"), counted(conclusion.classes.size(), "class"));
    const std::uint64_t unlisted = conclusion.new_findings + conclusion.changed;
    if (report.has_baseline) {
      found += unlisted == 0 ? ", all in the baseline" : fmt::format(", {} not in the baseline", with_commas(unlisted));
    }
  }
  const std::uint64_t refused = count_in(report.facts.tally, "refused");
  const std::string_view verdict = conclusion.passed ? "Passed" : report.facts.finished ? "Failed" : "Unfinished";
  return fmt::format("{}: {}{}, {}.", verdict, counted(count_in(report.facts.tally, "cases"), "case"),
                     refused > 0 ? fmt::format(" ({} more refused)", with_commas(refused)) : "", found);
}

std::string terminal_text(const Report& report) {
  std::string text;
  std::size_t classes = 0;
  for (const ClassReport& one : unlisted_classes(report)) {
    if (++classes <= kClassesOnTerminal) text += "\n" + class_text(one);
  }
  if (classes > kClassesOnTerminal)
    text += fmt::format("\nand {}\n", counted(classes - kClassesOnTerminal, "more class"));
  if (classes > 0) text += '\n';
  for (const std::string& note : report.notes) text += replace_all(note, "\n", "\n  | ") + '\n';
  for (const std::string& problem : baseline_problems(report)) text += replace_all(problem, "\n", "\\n") + '\n';
  text += verdict_sentence(report);
  if (report.options.out && report.conclusion.findings > 0) {
    text += fmt::format(" See {}.", (std::filesystem::path(*report.options.out) / "report.html").string());
  } else if (classes > 0) {
    text += " --out=DIR writes a report with every finding.";
  }
  return text + '\n';
}

std::string github_annotations(const Report& report) {
  std::string text;
  for (const std::string& problem : baseline_problems(report)) {
    text += fmt::format("::error file={},title=markproof baseline::{}\n",
                        command_property(report.options.baseline.file.value_or("")), command_data(problem));
  }
  for (const ClassReport& one : unlisted_classes(report) | std::views::take(kAnnotations)) {
    const Finding& first = one.first.front();
    const bool module = report.job.codec.command.empty() && report.job.codec.name.contains('.');
    const std::string file = first.source.empty() ? first.identity : module ? report.job.codec.name : "";
    text += fmt::format("::error {}title={}::{}\n", file.empty() ? "" : "file=" + command_property(file) + ",",
                        command_property(one.about.rule),
                        command_data(class_text(one) + reproduce_command(report, first.identity)));
  }
  return text;
}

}  // namespace markproof
