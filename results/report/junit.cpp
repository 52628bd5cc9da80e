// junit.xml: a suite for each rule, with a test for each class, or one passing test if there is none.
#include <fmt/ranges.h>

#include <pugixml.hpp>
#include <sstream>

#include "base/wording.hpp"
#include "results/report/report.hpp"
#include "results/triage/harm.hpp"

namespace markproof {

namespace {

// XML has no spelling for most control characters, nor for U+FFFE and U+FFFF.
void set_attribute(pugi::xml_node element, const char* name, std::string_view text) {
  element.append_attribute(name) = spelled_out(text).c_str();
}

pugi::xml_node add_named(pugi::xml_node parent, const char* tag, std::string_view name) {
  const pugi::xml_node element = parent.append_child(tag);
  set_attribute(element, "name", name);
  return element;
}

// `outcome` is "failure", "error", "skipped", or null for a pass.
void add_test(pugi::xml_node suite, std::string_view name, const char* outcome = nullptr, std::string_view message = "",
              std::string_view body = "") {
  pugi::xml_node test = add_named(suite, "testcase", name);
  test.prepend_attribute("classname") = suite.attribute("name").value();
  test.append_attribute("time") = "0";
  if (outcome == nullptr) return;
  const pugi::xml_node told = test.append_child(outcome);
  set_attribute(told, "message", message);
  told.text() = spelled_out(body).c_str();
}

void add_class(pugi::xml_node suite, const Report& report, const ClassReport& one) {
  if (one.unlisted == 0) return add_test(suite, one.about.name, "skipped", counted(one.findings, "known finding"));
  std::string body = class_text(report, one);
  for (const Finding& finding : std::span(one.first).first(one.first_unlisted)) {
    body += fmt::format("\n{}\n  {}", finding.identity, finding.detail);
  }
  add_test(suite, one.about.name, "failure",
           fmt::format("{}, {}", name_of(one.about.harm()), counted(one.unlisted, "finding")), body);
}

void add_suites(pugi::xml_node root, const Report& report) {
  const auto new_suite = [&](std::string_view name) { return add_named(root, "testsuite", name); };
  for (const auto& [rule, findings] : report.by_rule) {
    const pugi::xml_node suite = new_suite(rule);
    if (findings == 0) add_test(suite, "every case");
    for (const ClassReport& one : report.classes) {
      if (one.by_rule.contains(rule)) add_class(suite, report, one);
    }
  }
  for (const auto& [rule, why] : report.facts.rules.not_run) add_test(new_suite(rule), "every case", "skipped", why);
  if (report.has_baseline) {
    const std::string problems = fmt::format("{}", fmt::join(baseline_problems(report), " "));
    add_test(new_suite("baseline"), "up to date", problems.empty() ? nullptr : "failure", problems);
  }
  if (!report.no_verdict.empty()) add_test(new_suite("run"), "has a verdict", "error", report.no_verdict);
  for (const std::string& problem : report.problems)
    add_test(new_suite("run"), "checks every case", "failure", problem);
}

void count_tests(pugi::xml_node element) {
  element.append_attribute("tests") = element.select_nodes(".//testcase").size();
  element.append_attribute("failures") = element.select_nodes(".//failure").size();
  element.append_attribute("errors") = element.select_nodes(".//error").size();
}

}  // namespace

std::string junit_xml(const Report& report) {
  pugi::xml_document document;
  const pugi::xml_node root = add_named(document, "testsuites", "markproof " + report.job.name);
  add_suites(root, report);
  // Rules share their calls, so each suite gets an equal part of the time. Jenkins allows no `skipped` on the root.
  const auto suites = static_cast<double>(root.select_nodes("testsuite").size());
  for (pugi::xml_node suite : root) {
    count_tests(suite);
    suite.append_attribute("skipped") = suite.select_nodes(".//skipped").size();
    set_attribute(suite, "time", fmt::format("{:.3f}", report.facts.wall_seconds / suites));
  }
  count_tests(root);
  set_attribute(root, "time", fmt::format("{:.3f}", report.facts.wall_seconds));
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace markproof
