// Trends and promotion criteria, for people and as JSON.
#include "results/history/history.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "results/run/json_line.hpp"

namespace markproof::corpus {

namespace {

constexpr int kHistoryVersion = 1;

using TextRow = std::vector<std::string>;

std::string single_line(std::string_view text) { return replace_all(printable(text), "\n", "\\n"); }

std::string aligned_rows(const std::vector<TextRow>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const TextRow& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], row[at].size());
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      text += fmt::format("  {:{}}", single_line(row[at]), at + 1 < row.size() ? widths[at] : 1);
    }
    text += '\n';
  }
  return text;
}

bool has_scores(const PastRun& run) { return run.facts.tally.contains("m1.total"); }

TextRow trend_row(const PastRun& run, const PastRun* before) {
  std::string findings = with_commas(run.all_findings);
  if (!run.facts.complete) {
    findings += " (partial)";
  } else if (before != nullptr && before->all_findings != run.all_findings) {
    findings += fmt::format(" ({:+})", static_cast<std::int64_t>(run.all_findings - before->all_findings));
  }
  TextRow row{date_of(run.day()), with_commas(count_in(run.facts.tally, "cases")), findings};
  for (const Metric& metric : kMetrics) {
    row.push_back(has_scores(run) ? shown_score(score_in(run.facts.tally, metric.key)) : "-");
  }
  row.push_back(run.timings.pages > 0 ? fmt::format("{:.2f}", run.timings.total_ms) : "-");
  row.push_back(fmt::format("{:.2f}", run.facts.cpu_seconds));
  row.push_back(run.folder);
  return row;
}

OrderedJson run_json(const PastRun& run) {
  OrderedJson json{{"folder", run.folder},
                   {"job", run.job},
                   {"codec", run.codec},
                   {"codec_build", run.facts.codec_build},
                   {"started_at", run.facts.started_at},
                   {"complete", run.facts.complete},
                   {"cases", count_in(run.facts.tally, "cases")},
                   {"findings", run.all_findings},
                   {"cpu_seconds", rounded(run.facts.cpu_seconds, 3)}};
  for (const Metric& metric : kMetrics) {
    if (has_scores(run)) json[metric.key] = score_in(run.facts.tally, metric.key).value();
  }
  if (run.timings.pages > 0) json["benchmark_ms"] = rounded(run.timings.total_ms, 4);
  return json;
}

bool all_met(const std::vector<Criterion>& criteria) { return std::ranges::all_of(criteria, &Criterion::met); }

}  // namespace

std::string date_of(std::int64_t day) { return fmt::format("{:%Y-%m-%d}", fmt::gmtime(std::time_t{day * 86'400})); }

std::string history_text(const std::vector<PastRun>& runs, const Candidacy& candidacy,
                         const std::vector<Criterion>& criteria) {
  std::map<std::pair<std::string, std::string>, std::vector<const PastRun*>> series;
  for (const PastRun& run : runs) series[{run.job, run.codec}].push_back(&run);
  std::string text;
  for (const auto& [key, members] : series) {
    std::vector<TextRow> rows{{"day (UTC)", "cases", "findings", "M1", "M2", "M3", "M4", "R3 ms", "CPU s", "run"}};
    const PastRun* before = nullptr;
    for (const PastRun* run : members) {
      rows.push_back(trend_row(*run, before));
      if (run->facts.complete) before = run;
    }
    text += fmt::format("Job {}, codec {}\n{}\n", single_line(key.first), single_line(key.second), aligned_rows(rows));
  }
  std::vector<TextRow> rows;
  rows.reserve(criteria.size());
  for (const Criterion& one : criteria) rows.push_back({one.met ? "met" : "not met", one.name, one.reason});
  return text + fmt::format("Promotion of {}: {}\n{}", single_line(candidacy.codec),
                            all_met(criteria) ? "ready" : "not ready", aligned_rows(rows));
}

std::string history_json(const std::vector<PastRun>& runs, const Candidacy& candidacy,
                         const std::vector<Criterion>& criteria) {
  OrderedJson json{{"version", kHistoryVersion}, {"codec", candidacy.codec}, {"ready", all_met(criteria)}};
  for (const Criterion& one : criteria) json["criteria"][one.name] = {{"met", one.met}, {"reason", one.reason}};
  for (const PastRun& run : runs) json["runs"].push_back(run_json(run));
  return json_line(json) + "\n";
}

}  // namespace markproof::corpus
