#include "results/report/summary.hpp"

#include <algorithm>
#include <cmath>

#include "results/report/comparison.hpp"
#include "results/triage/harm.hpp"

namespace markproof {

namespace {

// Adds the counts that the object lacks, nesting at the dots in their names.
void add_counts(OrderedJson& object, const Tally& tally) {
  std::map<std::string, Tally> nested;
  for (const auto& [name, count] : tally) {
    if (const std::size_t dot = name.find('.'); dot != std::string::npos) {
      nested[name.substr(0, dot)][name.substr(dot + 1)] = count;
    } else {
      object.emplace(name, count);
    }
  }
  for (const auto& [name, counts] : nested) {
    if (!object.contains(name)) add_counts(object[name], counts);
  }
}

double to_the_millisecond(double seconds) { return std::round(seconds * 1000) / 1000; }

}  // namespace

OrderedJson finding_json(const Finding& finding) {
  OrderedJson json;
  json["rule"] = finding.rule;
  json["identity"] = finding.identity;
  json["source"] = finding.source;
  json["signature"] = finding.signature;
  json["detail"] = finding.detail;
  return json;
}

std::string class_lines(const Report& report) {
  std::string lines;
  for (std::size_t rank = 0; const ClassReport& one : report.classes) {
    const FindingClass& about = one.about;
    const Example& example = about.example();
    OrderedJson json{{"rank", ++rank},
                     {"id", about.ids().front()},
                     {"class", about.name},
                     {"placed", about.placed},
                     {"severity", name_of(about.harm())},
                     {"findings", one.findings},
                     {"new", one.is_new()},
                     {"rules", one.by_rule},
                     {"constructs", about.constructs},
                     {"source", example.subject.source},
                     {"signature", about.failure().signature},
                     {"detail", about.failure().detail},
                     {"command", reproduce_command(report, example)},
                     {"also", OrderedJson::array()},
                     {"places", OrderedJson::array()}};
    if (const auto saved = saved_text(example)) json["saved"] = *saved;
    for (const Example& other : std::span(about.examples).subspan(1)) json["also"].push_back(other.subject.source);
    for (const auto& [file, line, function] : example.places)
      json["places"].push_back({{"file", file}, {"line", line}, {"function", function}});
    lines += json_line(json) + '\n';
  }
  return lines;
}

OrderedJson summary_json(const Report& report) {
  const RunFacts& facts = report.facts;
  const Conclusion& conclusion = report.conclusion;
  std::vector<std::string> notes = report.notes;
  notes.insert(notes.end(), report.problems.begin(), report.problems.end());
  if (!report.no_verdict.empty()) notes.push_back(fmt::format("There is no verdict: {}.", report.no_verdict));
  OrderedJson summary{{"complete", facts.complete}, {"passed", conclusion.passed}};
  for (const char* name : {"cases", "round_trips", "streamed", "refused"}) summary[name] = count_in(facts.tally, name);
  summary.update({{"findings", conclusion.findings},
                  {"new", conclusion.new_findings},
                  {"changed", conclusion.changed},
                  {"fixed", conclusion.fixed},
                  {"classes", report.class_count()},
                  {"rules", report.by_rule},
                  {"rules_not_run", facts.rules.not_run},
                  {"codec_calls", count_in(facts.tally, "codec_calls")},
                  {"resumed_cases", facts.resumed_cases},
                  {"cpu_seconds", to_the_millisecond(facts.cpu_seconds)},
                  {"wall_seconds", to_the_millisecond(facts.wall_seconds)},
                  {"version", kSummaryVersion},
                  {"job", report.job.name},
                  {"codec_build", facts.codec_build},
                  {"started_at", facts.started_at},
                  {"baseline_problems", baseline_problems(report)},
                  {"notes", notes}});
  Tally severities;
  for (const ClassReport& one : report.classes) {
    if (one.about.placed) ++severities[std::string(name_of(one.about.harm()))];
  }
  summary.update({{"unplaced", report.unplaced}, {"severities", severities}});
  if (report.options.earlier) summary["class_changes"] = count_changes(report.changes);
  if (report.options.known_classes_file)
    summary["known_classes"] = std::ranges::count_if(report.classes, &ClassReport::found_before);
  add_counts(summary, facts.tally);
  return summary;
}

}  // namespace markproof
