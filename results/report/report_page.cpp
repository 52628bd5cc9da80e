// report.html
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/clipped.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "results/report/html.hpp"
#include "results/report/report.hpp"

namespace markproof {

namespace {

constexpr std::size_t kClassesInFull = 200;
constexpr std::size_t kExamplesInFull = 5;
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

std::string example_html(const Report& report, const Example& example) {
  const Explanation& shown = example.explanation;
  const std::string& source = example.subject.source;
  std::string out = fmt::format("<p>{}</p>\n<div class=\"pair\">\n", html::text(shown.finding.detail));
  if (source.empty()) {
    out += panel("File", html::text(example.found_in));
  } else if (example.subject.kind == CaseKind::Document) {
    out += panel("Document", html::text(indented(source)));
  } else {
    out += panel("Source", html::visible(clipped(source, kSourceBytes)));
  }
  if (!shown.cuts.empty() && source.size() <= kSourceBytes) out += chunking_html(example);
  if (!shown.serialized.empty()) out += panel("Serialized", html::visible(shown.serialized));
  out += "</div>\n";
  if (!shown.expected.empty() || !shown.actual.empty()) {
    out += html::side_by_side("Expected", indented(shown.expected), "Actual", indented(shown.actual));
  }
  out += panel("Reproduce the case that it was found in", html::verbatim(reproduce_command(report, example.found_in)),
               "copy");
  if (const std::string test = test_to_paste(report, example); !test.empty() && source.size() <= kSourceBytes) {
    out += fmt::format("<details><summary>A test to paste</summary><pre class=\"copy test\">{}</pre></details>\n",
                       html::verbatim(test));
  }
  return out;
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

std::string class_html(const Report& report, const ClassReport& one, std::size_t number) {
  const std::vector<Example>& examples = one.about.examples;
  std::string out = fmt::format("<section id=\"class-{0}\">\n<h3>{0}. {1}</h3>\n<p class=\"dim\">{2}, {3}</p>\n{4}",
                                number, html::text(one.about.name), html::text(one.about.rule),
                                counted(one.findings, "finding"), example_html(report, examples.front()));
  for (std::size_t index = 1; index < examples.size(); ++index) {
    const std::string title = fmt::format("Also {}: {}", code(shown_source(examples[index])),
                                          html::text(examples[index].explanation.finding.signature));
    out += index < kExamplesInFull ? fmt::format("<details><summary>{}</summary>{}</details>\n", title,
                                                 example_html(report, examples[index]))
                                   : "<p>" + title + "</p>\n";
  }
  return out + members_html(report, one) + "</section>\n";
}

std::string class_table(const Report& report) {
  std::string out = fmt::format(
      "<h2>Classes</h2>\n<table class=\"list\"><tr><th></th><th>Smallest example</th><th>Class</th><th>Rule</th>"
      "<th class=\"number\">Findings</th>{}</tr>\n",
      report.has_baseline ? "<th class=\"number\">Not in the baseline</th>" : "");
  std::size_t number = 0;
  for (const ClassReport& one : report.classes) {
    std::string name = html::text(one.about.name);
    if (++number <= kClassesInFull) name = fmt::format("<a href=\"#class-{}\">{}</a>", number, name);
    out += fmt::format(R"(<tr><td class="number">{}</td><td>{}</td><td>{}</td><td class="rule">{}</td>)", number,
                       code(shown_source(one.about.examples.front())), name, html::text(one.about.rule));
    out += fmt::format("<td class=\"number\">{}</td>", with_commas(one.findings));
    if (report.has_baseline) {
      out +=
          fmt::format("<td class=\"number {}\">{}</td>", one.unlisted > 0 ? "bad" : "dim", with_commas(one.unlisted));
    }
    out += "</tr>\n";
  }
  return out + "</table>\n";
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
  const CodecSpec& codec = report.job.codec;
  std::string out =
      fmt::format("<h1 class=\"{}\">{}</h1>\n<p class=\"dim\">markproof, job {}, codec {} (build {}), {:.1f} s</p>\n",
                  report.conclusion.passed ? "good" : "bad", html::text(verdict_sentence(report)),
                  code(report.job.name), code(codec.command.empty() ? codec.name : codec.command),
                  html::text(report.facts.codec_build), report.facts.wall_seconds);
  for (const std::string& problem : baseline_problems(report))
    out += "<p class=\"bad\">" + html::text(problem) + "</p>\n";
  for (const std::string& note : report.notes) out += "<p>" + html::text(note) + "</p>\n";
  return out;
}

}  // namespace

std::string report_html(const Report& report) {
  std::string body = heading_html(report);
  if (!report.classes.empty()) body += class_table(report);
  body += gone_table(report) + map_html(report.map);
  if (!report.classes.empty()) body += "<h2>Examples</h2>\n";
  for (std::size_t index = 0; index < std::min(report.classes.size(), kClassesInFull); ++index) {
    body += class_html(report, report.classes[index], index + 1);
  }
  body += rule_table(report);
  return html::page(fmt::format("markproof {}: {}", report.job.name, verdict_sentence(report)), body);
}

}  // namespace markproof
