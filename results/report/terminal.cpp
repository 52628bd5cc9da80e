// What people read on standard error, and GitHub's annotations.
#include <fmt/ranges.h>

#include <ranges>

#include <algorithm>
#include <utility>

#include "base/clipped.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "results/report/comparison.hpp"
#include "results/report/report.hpp"
#include "results/triage/harm.hpp"

namespace markproof {

namespace {

// GitHub, too, shows no more errors than this for one step.
constexpr std::size_t kClassesShown = 10;
constexpr std::size_t kOtherExamplesShown = 4;
constexpr std::size_t kLinesShown = 6;
constexpr std::size_t kLineBytes = 200;

// With no line break of its own, a user's text cannot pose as a line of ours or as a workflow command.
std::string one_line(std::string_view text) { return replace_all(spelled_out(clipped(text, kLineBytes)), "\n", "\\n"); }

std::string with_blanks_shown(std::string_view line) {
  const std::size_t end = line.find_last_not_of(' ') + 1;
  return one_line(replace_all(line.substr(0, end), "\t", "⇥") + replace_all(line.substr(end), " ", "·"));
}

std::string row(std::string_view label, std::string_view text) { return fmt::format("   {:<8}{}\n", label, text); }

// The label goes on the first row only.
std::string rows(std::string_view label, std::vector<std::string> lines) {
  if (lines.size() > kLinesShown + 1) {
    const std::string more = "│ ... " + counted(lines.size() - kLinesShown, "more line");
    lines.resize(kLinesShown);
    lines.push_back(more);
  }
  std::string text;
  for (const std::string& line : lines) text += row(std::exchange(label, ""), line);
  return text;
}

std::string markdown_rows(std::string_view label, std::string_view text) {
  if (text.empty()) return row(label, "(nothing)");
  if (text.size() > 1 && text.ends_with('\n')) text.remove_suffix(1);
  std::vector<std::string> lines;
  for (const std::string_view line : lines_in(text))
    lines.push_back(line.empty() ? "│" : "│ " + with_blanks_shown(line));
  return rows(label, std::move(lines));
}

std::string reader_rows(std::span<const DiffLine> diff) {
  std::vector<std::string> lines;
  for (const auto& [side, start, middle, end] : diff) {
    if (side == DiffLine::Side::Both && diff.size() > kLinesShown) continue;
    lines.push_back(fmt::format("{} {}", std::array{"│", "-", "+"}[static_cast<std::size_t>(side)],
                                with_blanks_shown(concat({start, middle, end}))));
  }
  return rows("reader", std::move(lines));
}

std::string example_rows(const Report& report, const Example& example) {
  std::string text =
      example.subject.source.empty()
          ? row("file", one_line(example.found_in))
          : markdown_rows(example.subject.kind == CaseKind::Document ? "made as" : "source", source_text(example));
  if (const auto saved = saved_text(example)) text += markdown_rows("saved", *saved);
  if (!example.explanation.cuts.empty()) {
    std::vector<std::string> chunks;
    for (const std::string_view chunk : chunks_of(example)) chunks.push_back(json_quote(chunk));
    text += row("chunks", one_line(fmt::format("{}", fmt::join(chunks, " "))));
  }
  return text + reader_rows(reader_diff(example, report.job)) +
         row("detail", one_line(example.explanation.finding.detail));
}

std::string other_examples(const FindingClass& about) {
  std::vector<std::string> sources;
  for (const Example& example : about.examples | std::views::drop(1)) {
    std::string source = shown_source(example);
    if (source != shown_source(about.example()) && std::ranges::count(sources, source) == 0)
      sources.push_back(std::move(source));
  }
  if (sources.empty()) return "";
  const std::size_t more = sources.size() - std::min(sources.size(), kOtherExamplesShown);
  return row("also", one_line(fmt::format("{}{}", fmt::join(sources | std::views::take(kOtherExamplesShown), ", "),
                                          more > 0 ? fmt::format(" and {} more", more) : "")));
}

std::string class_title(const ClassReport& one) {
  const std::string count = one.unlisted < one.findings ? fmt::format("{} of {} not in the baseline", one.unlisted,
                                                                      counted(one.findings, "finding"))
                                                        : counted(one.findings, "finding");
  return fmt::format("{}: {} ({}; {})", name_of(one.about.harm()), one_line(one.about.name), count,
                     fmt::join(std::views::keys(one.by_rule), ", "));
}

auto new_classes(const Report& report) { return report.classes | std::views::filter(&ClassReport::is_new); }

// The classes after the first few, by severity.
std::string the_rest(const Report& report) {
  std::map<Harm, std::uint64_t> counts;
  std::uint64_t classes = 0;
  std::uint64_t unplaced = 0;
  for (const ClassReport& one : new_classes(report) | std::views::drop(kClassesShown)) {
    if (one.about.placed) ++counts[one.about.harm()];
    (one.about.placed ? classes : unplaced) += one.about.placed ? 1 : one.findings;
  }
  std::vector<std::string> phrases;
  phrases.reserve(counts.size());
  for (const auto& [harm, count] : counts) phrases.push_back(fmt::format("{} {}", count, name_of(harm)));
  std::string text =
      classes == 0 ? "" : fmt::format("And {}: {}.\n", counted(classes, "more class"), fmt::join(phrases, ", "));
  if (unplaced > 0) text += fmt::format("And {}.\n", counted(unplaced, "unplaced finding"));
  const auto known = std::ranges::count_if(report.classes, &ClassReport::found_before);
  if (known > 0) text += fmt::format("Not shown: {} that earlier searches found.\n", counted(known, "known class"));
  return text;
}

std::string command_data(std::string_view text) {
  return replace_all(replace_all(printable(text), "%", "%25"), "\n", "%0A");
}

std::string command_property(std::string_view text) {
  return replace_all(replace_all(command_data(text), ":", "%3A"), ",", "%2C");
}

// The file and line that an annotation goes on. GitHub knows only the files of the repository.
std::string annotated_place(const Report& report, const ClassReport& one) {
  if (one.first.front().source.empty()) return "file=" + command_property(one.first.front().identity) + ",";
  for (const CodePlace& place : one.about.example().places) {
    if (!place.file.contains("node_modules/"))
      return fmt::format("file={},line={},", command_property(place.file), place.line);
  }
  const CodecSpec& codec = report.job.codec;
  return !codec.is_command() && codec.name.contains('.') ? "file=" + command_property(codec.name) + "," : "";
}

}  // namespace

std::string class_text(const Report& report, const ClassReport& one) {
  const Example& example = one.about.example();
  const Finding& first = one.first.front();
  std::string text = example_rows(report, example) + other_examples(one.about);
  if (first.source.empty() && !example.subject.source.empty()) text += row("from", one_line(example.found_in));
  // Under a baseline the example may be an old finding, and not the news.
  if (one.unlisted < one.findings) text += row("new", one_line(first.identity + ": " + first.detail));
  std::vector<std::string> places;
  places.reserve(example.places.size());
  for (const auto& [file, line, function] : example.places)
    places.push_back("> " + one_line(fmt::format("{}:{} {}", file, line, function)));
  return text + rows("look in", std::move(places)) +
         row("again", replace_all(reproduce_command(report, example), "\n", "\\n"));
}

std::string terminal_text(const Report& report) {
  std::string text;
  std::size_t number = 0;
  for (const ClassReport& one : new_classes(report) | std::views::take(kClassesShown)) {
    text += fmt::format("\n{}. {}\n{}", ++number, class_title(one), class_text(report, one));
  }
  if (number > 0) text += '\n';
  text += the_rest(report) + changes_text(report.changes);
  for (const std::string& note : report.notes) text += replace_all(note, "\n", "\n  | ") + '\n';
  for (const auto& problems : {baseline_problems(report), report.problems}) {
    for (const std::string& problem : problems) text += replace_all(problem, "\n", "\\n") + '\n';
  }
  text += replace_all(verdict_sentence(report), "\n", "\\n");
  if (report.options.out && report.conclusion.findings > 0) {
    text += fmt::format(" See {}.", (std::filesystem::path(*report.options.out) / "report.html").string());
  } else if (number > 0) {
    text += " --out=DIR writes a report with every finding.";
  }
  return text + '\n';
}

std::string github_annotations(const Report& report) {
  std::string text;
  const std::string baseline = command_property(report.options.baseline.file.value_or(""));
  for (const std::string& problem : baseline_problems(report)) {
    text += fmt::format("::error file={},title=markproof baseline::{}\n", baseline, command_data(problem));
  }
  for (const std::string& reason : report.baseline.for_review) {
    text += fmt::format("::warning file={},title=markproof baseline::{}\n", baseline, command_data(reason));
  }
  for (const ClassReport& one : new_classes(report) | std::views::take(kClassesShown)) {
    text += fmt::format("::error {}title={}::{}\n", annotated_place(report, one),
                        command_property(one.about.failure().rule),
                        command_data(class_title(one) + '\n' + class_text(report, one)));
  }
  return text;
}

}  // namespace markproof
