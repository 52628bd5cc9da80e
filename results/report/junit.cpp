// junit.xml: a suite for each rule, with a test for each class, or one passing test if there is none.
#include <fmt/format.h>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "results/report/report.hpp"

namespace markproof {

namespace {

// XML has no spelling for most control characters, nor for U+FFFE and U+FFFF.
std::string xml_text(std::string_view text) { return escape_markup(spelled_out(text)); }

struct Suite {
  std::string name;
  std::string cases;
  Tally counts;

  // `outcome` is "failure", "error", "skipped", or "" for a pass.
  void add(std::string_view test, const std::string& outcome = "", std::string_view message = "",
           std::string_view body = "") {
    ++counts["tests"];
    ++counts[outcome];
    cases += fmt::format(R"(    <testcase classname="{}" name="{}")", xml_text(name), xml_text(test));
    cases += outcome.empty() ? "/>\n"
                             : fmt::format("><{0} message=\"{1}\">{2}</{0}></testcase>\n", outcome, xml_text(message),
                                           xml_text(body));
  }
};

std::string count_attributes(const Tally& counts) {
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", count_in(counts, "tests"),
                     count_in(counts, "failure"), count_in(counts, "error"), count_in(counts, "skipped"));
}

void add_class(Suite& suite, const Report& report, const ClassReport& one) {
  if (one.unlisted == 0) return suite.add(one.about.name, "skipped", counted(one.findings, "known finding"));
  std::string body;
  for (const Finding& finding : std::span(one.first).first(one.first_unlisted)) {
    body += fmt::format("{}\n  {}\n", finding.identity, finding.detail);
  }
  suite.add(one.about.name, "failure", counted(one.unlisted, "finding"),
            body + reproduce_command(report, one.first.front().identity));
}

std::vector<Suite> suites_of(const Report& report) {
  std::vector<Suite> suites;
  for (const auto& [rule, findings] : report.by_rule) {
    Suite& suite = suites.emplace_back(rule);
    if (findings == 0) suite.add("every case");
    for (const ClassReport& one : report.classes) {
      if (one.about.rule == rule) add_class(suite, report, one);
    }
  }
  for (const auto& [rule, reason] : report.facts.rules.not_run) {
    suites.emplace_back(rule).add("every case", "skipped", reason);
  }
  if (report.has_baseline) {
    const std::string problems = fmt::format("{}", fmt::join(baseline_problems(report), " "));
    suites.emplace_back("baseline").add("up to date", problems.empty() ? "" : "failure", problems);
  }
  if (!report.facts.finished) suites.emplace_back("run").add("finishes", "error", verdict_sentence(report));
  return suites;
}

}  // namespace

std::string junit_xml(const Report& report) {
  std::string body;
  Tally total;
  for (const Suite& suite : suites_of(report)) {
    body += fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n", xml_text(suite.name),
                        count_attributes(suite.counts), suite.cases);
    add_to(total, suite.counts);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"markproof {}\" {} time=\"{:.3f}\">\n{}"
      "</testsuites>\n",
      xml_text(report.job.name), count_attributes(total), report.facts.wall_seconds, body);
}

}  // namespace markproof
