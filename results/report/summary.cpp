#include "results/report/summary.hpp"

#include <cmath>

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

OrderedJson summary_json(const Report& report) {
  const RunFacts& facts = report.facts;
  const Conclusion& conclusion = report.conclusion;
  OrderedJson summary{{"complete", facts.complete}, {"passed", conclusion.passed}};
  for (const char* name : {"cases", "round_trips", "streamed", "refused"}) summary[name] = count_in(facts.tally, name);
  summary.update({{"findings", conclusion.findings},
                  {"new", conclusion.new_findings},
                  {"changed", conclusion.changed},
                  {"fixed", conclusion.fixed},
                  {"classes", conclusion.classes.size()},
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
                  {"notes", report.notes}});
  add_counts(summary, facts.tally);
  return summary;
}

}  // namespace markproof
