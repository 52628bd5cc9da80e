// report.html
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/clipped.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "results/report/class_index.hpp"
#include "results/report/comparison.hpp"
#include "results/report/html.hpp"
#include "results/report/report.hpp"

namespace markproof {

namespace {

constexpr std::size_t kClassesInFull = 300;
constexpr std::size_t kOtherExamples = 30;
constexpr std::size_t kMapSide = 48;
constexpr std::size_t kCellBytes = 160;
constexpr std::size_t kSourceBytes = 16'384;
constexpr std::size_t kGoneShown = 200;

std::string code(std::string_view text) { return "<code>" + html::text(clipped(text, kCellBytes)) + "</code>"; }

nlohmann::ordered_json type_first(const nlohmann::json& value) {
  nlohmann::ordered_json sorted = value.is_array() ? nlohmann::ordered_json::array() : nlohmann::ordered_json::object();
  if (value.is_primitive()) return value;
  if (value.contains("type")) sorted["type"] = nullptr;
  for (const auto& [key, member] : value.items()) {
    (value.is_array() ? sorted.emplace_back() : sorted[key]) = type_first(member);
  }
  return sorted;
}

// Indented, with keys in order so that only real differences show. Text that is not JSON stays as it is.
std::string indented(const std::string& text) {
  const auto json = nlohmann::json::parse(text, nullptr, false);
  return json.is_discarded() ? replace_all(text, "><", ">\n<") : type_first(json).dump(2);
}

std::string panel(std::string_view title, std::string_view inner, std::string_view style = "") {
  // A browser drops a newline that follows <pre>, so give it one to drop.
  return fmt::format("<div><h4>{}</h4><pre class=\"{}\">\n{}</pre></div>\n", title, style, inner);
}

std::string chunking_html(const Example& example) {
  std::string chunks;
  for (const std::string_view chunk : chunks_of(example)) {
    chunks += "<span class=\"chunk\">" + html::visible(chunk) + "</span>";
  }
  return panel("Chunks", chunks);
}

// One side of a diff, or both with a sign before each line.
std::string lines_html(std::span<const DiffLine> lines, std::optional<DiffLine::Side> only = std::nullopt) {
  std::string out;
  for (const auto& [side, start, middle, end] : lines) {
    const auto number = static_cast<std::size_t>(side);
    if (only && side != only && side != DiffLine::Side::Both) continue;
    const std::string marked = middle.empty() ? "" : "<mark>" + html::visible(middle) + "</mark>";
    out += fmt::format(R"(<span class="{}">{}{}{}{}{}</span>)", std::array{"same", "gone", "come"}[number],
                       only ? "" : std::array{"  ", "- ", "+ "}[number],
                       middle.empty() && end.empty() ? html::visible(start) : html::text(start), marked,
                       html::text(end), "\n");
  }
  return out;
}

std::string texts_html(const Example& example) {
  const std::string source = clipped(source_text(example), kSourceBytes);
  const auto saved = saved_text(example);
  if (example.subject.source.empty()) return panel("File", html::text(example.found_in));
  const char* title = example.subject.kind == CaseKind::Document ? "The generated document, as Markdown" : "Source";
  if (!saved) return panel(title, html::visible(source));
  const auto bare = [](std::string_view text) { return text.substr(0, text.size() - (text.ends_with('\n') ? 1 : 0)); };
  const auto lines = diff_lines(bare(source), bare(*saved));
  return panel(title, lines_html(lines, DiffLine::Side::Before), "lines") +
         panel("Saved as", lines_html(lines, DiffLine::Side::After), "lines");
}

std::string example_html(const Report& report, const Example& example) {
  const Explanation& shown = example.explanation;
  const bool is_short = example.subject.source.size() <= kSourceBytes;
  std::string out = "<div class=\"pair\">\n" + texts_html(example) +
                    (!shown.cuts.empty() && is_short ? chunking_html(example) : "") + "</div>\n";
  if (const auto seen = reader_diff(example, report.job); !seen.empty())
    out += panel("What a reader sees, before and after", lines_html(seen), "lines");
  out += fmt::format("<h4>Detail</h4><p>{}</p>\n", html::text(shown.finding.detail));
  std::string places;
  for (const auto& [file, line, function] : example.places)
    places += html::text(fmt::format("{}:{} {}\n", file, line, function));
  if (!places.empty()) out += panel("Where to look in the codec, likeliest first", places, "places");
  out += panel("Check it again", html::verbatim(reproduce_command(report, example)), "copy");
  if (!shown.expected.empty() || !shown.actual.empty()) {
    out += fmt::format("<details><summary>Both documents</summary>{}</details>\n",
                       html::side_by_side("Expected", indented(shown.expected), "Actual", indented(shown.actual)));
  }
  if (const std::string test = test_to_paste(report, example); !test.empty() && is_short) {
    out += fmt::format("<details><summary>A test to paste</summary><pre class=\"copy test\">{}</pre></details>\n",
                       html::verbatim(test));
  }
  return out;
}

std::string other_examples_html(const FindingClass& about) {
  std::string rows;
  for (const Example& example : about.examples | std::views::drop(1) | std::views::take(kOtherExamples)) {
    rows += fmt::format("<tr><td>{}</td><td>{}</td></tr>\n", code(shown_source(example)),
                        html::text(example.explanation.finding.detail));
  }
  if (rows.empty()) return "";
  return fmt::format("<details><summary>{}</summary><table class=\"list\">\n{}</table></details>\n",
                     counted(about.examples.size() - 1, "more shrunk example"), rows);
}

std::string members_html(const Report& report, const ClassReport& one) {
  std::string rows;
  for (std::size_t index = 0; index < one.first.size(); ++index) {
    const bool flagged = report.has_baseline && index < one.first_unlisted;
    rows += fmt::format("<tr><td>{}{}</td><td>{}</td></tr>\n", code(one.first[index].identity),
                        flagged ? " <b class=\"bad\">new</b>" : "", html::text(one.first[index].detail));
  }
  return fmt::format("<details{}><summary>{} of {}</summary><table class=\"list\">\n{}</table></details>\n",
                     report.has_baseline && one.unlisted > 0 ? " open" : "", one.first.size(),
                     counted(one.findings, "finding"), rows);
}

std::string class_html(const Report& report, const ClassReport& one, std::size_t rank) {
  const std::string heading = fmt::format("<h3>{}</h3>\n", html::text(one.about.name));
  if (rank > kClassesInFull)
    return heading + panel("Check it again", html::verbatim(reproduce_command(report, one.about.example())), "copy");
  return heading + example_html(report, one.about.example()) + other_examples_html(one.about) +
         members_html(report, one);
}

std::string changes_table(const Report& report) {
  std::string rows;
  for (const ClassChange& one : report.changes) {
    if (one.change == Change::Remains) continue;
    rows += fmt::format("<tr><td class=\"rule {}\">{}</td><td>{}</td><td>{}</td></tr>\n",
                        one.change == Change::Fixed ? "good" : "bad", name_of(one.change), html::text(one.name),
                        html::text(one.now));
  }
  return rows.empty() ? "" : "<h2>Since the earlier run</h2>\n<table class=\"list\">\n" + rows + "</table>\n";
}

std::vector<std::string> most_frequent(const Tally& counts) {
  std::vector<std::string> names;
  for (const auto& [name, count] : counts) names.push_back(name);
  std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) { return counts.at(name); });
  names.resize(std::min(names.size(), kMapSide));
  return names;
}

std::string map_html(const FailureMap& map) {
  if (map.empty()) return "";
  Tally by_form;
  Tally by_token;
  std::uint64_t most = 1;
  for (const auto& [form, row] : map) {
    for (const auto& [token, count] : row) {
      by_form[form] += count;
      by_token[token] += count;
      most = std::max(most, count);
    }
  }
  const std::vector<std::string> tokens = most_frequent(by_token);
  std::string out =
      "<h2>Failures by form and token</h2>\n<p class=\"dim\">A cell counts the findings whose case puts that token in "
      "that form. A full row blames the form, and a full column the token.</p>\n"
      "<div class=\"scroll\"><table class=\"map\"><thead><tr><th></th>";
  for (const std::string& token : tokens) out += "<th>" + code(json_quote(token)) + "</th>";
  out += "</tr></thead>\n";
  for (const std::string& form : most_frequent(by_form)) {
    out += "<tr><th>" + code(json_quote(form)) + "</th>";
    for (const std::string& token : tokens) {
      const std::uint64_t count = count_in(map.at(form), token);
      const double shade = 0.1 + 0.55 * std::sqrt(static_cast<double>(count) / static_cast<double>(most));
      out += count == 0 ? "<td></td>"
                        : fmt::format("<td style=\"background: rgba(226, 74, 51, {:.2f})\">{}</td>", shade, count);
    }
    out += "</tr>\n";
  }
  return out + "</table></div>\n";
}

std::string rule_table(const Report& report) {
  std::string out = "<h2>Rules</h2>\n<table class=\"list\">\n";
  const auto add_row = [&](std::string_view rule, std::string_view style, std::string_view outcome) {
    out += fmt::format("<tr><td>{}</td><td class=\"{}\">{}</td></tr>\n", html::text(rule), style, html::text(outcome));
  };
  for (const auto& [rule, count] : report.by_rule) add_row(rule, count > 0 ? "bad" : "good", counted(count, "finding"));
  for (const auto& [rule, reason] : report.facts.rules.not_run) add_row(rule, "dim", "not run: " + reason);
  return out + "</table>\n";
}

std::string gone_table(const Report& report) {
  if (report.baseline.gone.empty()) return "";
  std::string out = "<h2>Fixed, and still in the baseline</h2>\n<table class=\"list\">\n";
  for (const auto& [rule, entry] : report.baseline.gone | std::views::take(kGoneShown)) {
    out += fmt::format("<tr><td>{}</td><td>{}</td></tr>\n", code(entry.identity), html::text(rule));
  }
  return out + "</table>\n";
}

std::string heading_html(const Report& report) {
  std::string out = fmt::format(
      "<h1 class=\"{}\">{}</h1>\n<p class=\"dim\">markproof, job {}, codec {} (build {}), {:.1f} s</p>\n",
      report.conclusion.passed ? "good" : "bad", html::text(verdict_headline(report)), code(report.job.name),
      code(codec_label(report.job.codec)), html::text(report.facts.codec_build), report.facts.wall_seconds);
  for (const auto& problems : {baseline_problems(report), report.problems, {report.no_verdict}}) {
    for (const std::string& problem : problems)
      out += problem.empty() ? "" : "<p class=\"bad\">" + html::text(problem) + "</p>\n";
  }
  for (const std::string& note : report.notes) out += "<p>" + html::text(note) + "</p>\n";
  return out;
}

}  // namespace

std::string report_html(const Report& report) {
  const html::Styled index = html::class_index(
      report, [&](const ClassReport& one, std::size_t rank) { return class_html(report, one, rank); });
  const std::string body = heading_html(report) + changes_table(report) + index.body + gone_table(report) +
                           map_html(report.map) + rule_table(report);
  return html::page(fmt::format("markproof {}: {}", report.job.name, verdict_headline(report)), body, index.style);
}

}  // namespace markproof
