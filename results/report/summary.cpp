// The JSON of the summary and of findings. schema/summary.schema.json and finding.schema.json describe them.
#include <fmt/format.h>

#include <array>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "results/report/report.hpp"

namespace markproof {

namespace {

// Members in the order in which they are added; each value is JSON already.
class JsonObject {
 public:
  template <typename Value>
  JsonObject& add(std::string_view name, const Value& json) {
    members_.push_back(fmt::format("{}: {}", json_quote(name), json));
    names_.emplace(name);
    return *this;
  }
  [[nodiscard]] bool has(const std::string& name) const { return names_.contains(name); }
  [[nodiscard]] std::string text() const { return fmt::format("{{{}}}", fmt::join(members_, ", ")); }

 private:
  std::vector<std::string> members_;
  std::set<std::string> names_;
};

// Adds the counts that the object lacks, nesting at the dots in their names.
JsonObject& add_counts(JsonObject& object, const Tally& tally) {
  std::map<std::string, Tally> nested;
  for (const auto& [name, count] : tally) {
    if (const std::size_t dot = name.find('.'); dot != std::string::npos) {
      nested[name.substr(0, dot)][name.substr(dot + 1)] = count;
    } else if (!object.has(name)) {
      object.add(name, count);
    }
  }
  for (const auto& [name, counts] : nested) {
    JsonObject inner;
    if (!object.has(name)) object.add(name, add_counts(inner, counts).text());
  }
  return object;
}

std::string quoted_list(const std::vector<std::string>& texts) {
  std::vector<std::string> quoted;
  quoted.reserve(texts.size());
  for (const std::string& text : texts) quoted.push_back(json_quote(text));
  return fmt::format("[{}]", fmt::join(quoted, ", "));
}

}  // namespace

std::string finding_members(const Finding& finding) {
  return fmt::format(R"("rule": {}, "identity": {}, "source": {}, "signature": {}, "detail": {})",
                     json_quote(finding.rule), json_quote(finding.identity), json_quote(finding.source),
                     json_quote(finding.signature), json_quote(finding.detail));
}

std::string summary_json(const Report& report) {
  const RunFacts& facts = report.facts;
  const Conclusion& conclusion = report.conclusion;
  JsonObject by_rule;
  for (const auto& [rule, count] : report.by_rule) by_rule.add(rule, count);
  JsonObject not_run;
  for (const auto& [rule, reason] : facts.rules.not_run) not_run.add(rule, json_quote(reason));

  JsonObject summary;
  summary.add("complete", facts.complete).add("passed", conclusion.passed);
  for (const char* name : {"cases", "round_trips", "streamed", "refused"})
    summary.add(name, count_in(facts.tally, name));
  summary.add("findings", conclusion.findings)
      .add("new", conclusion.new_findings)
      .add("changed", conclusion.changed)
      .add("fixed", conclusion.fixed)
      .add("classes", conclusion.classes.size())
      .add("rules", by_rule.text())
      .add("rules_not_run", not_run.text())
      .add("codec_calls", count_in(facts.tally, "codec_calls"))
      .add("resumed_cases", facts.resumed_cases)
      .add("cpu_seconds", fmt::format("{:.3f}", facts.cpu_seconds))
      .add("wall_seconds", fmt::format("{:.3f}", facts.wall_seconds))
      .add("version", kSummaryVersion)
      .add("job", json_quote(report.job.name))
      .add("codec_build", json_quote(facts.codec_build))
      .add("started_at", facts.started_at)
      .add("baseline_problems", quoted_list(baseline_problems(report)))
      .add("notes", quoted_list(report.notes));
  return add_counts(summary, facts.tally).text();
}

}  // namespace markproof
