// The figures of a corpus run, as JSON files and as sentences.
#include <fmt/ranges.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/wording.hpp"
#include "jobs/corpus/coverage.hpp"
#include "results/corpus/outputs.hpp"
#include "results/run/json_line.hpp"

namespace markproof::corpus {

namespace {

constexpr int kFiguresVersion = 1;
// Below this size the fixed part of a document's JSON outweighs the page.
constexpr std::uint64_t kLargePageBytes = 10'000;

// A figures file starts with its version, and with whether the rule passed: null if it did not run.
OrderedJson figures_under(const CorpusRun& run, const Rule& rule) {
  const bool passed = std::ranges::count(run.corpus_findings(), rule.name, &Finding::rule) == 0;
  return {{"version", kFiguresVersion}, {"passed", run.ran(rule) ? OrderedJson(passed) : OrderedJson()}};
}

OrderedJson coverage_json(const CorpusRun& run) {
  OrderedJson json = figures_under(run, kCorpusCoverage);
  json["missing"] = run.uncovered();
  for (const std::string& item : coverage_items()) {
    const std::size_t dot = item.find('.');
    json[item.substr(0, dot)][item.substr(dot + 1)] = count_in(run.counts(), std::string(kCoveragePrefix) + item);
  }
  return json;
}

OrderedJson json_ratio(const FixtureFigures& sum) {
  if (sum.bytes == 0) return nullptr;
  return rounded(static_cast<double>(sum.json_bytes) / static_cast<double>(sum.bytes), 2);
}

OrderedJson benchmarks_json(const CorpusRun& run) {
  OrderedJson json = figures_under(run, kCorpusBenchmark);
  const Ceilings& ceilings = run.settings().ceilings;
  json["ceilings"] = {{"total_ms", ceilings.total_ms}, {"median_ms", ceilings.median_ms}, {"p95_ms", ceilings.p95_ms}};
  if (!run.ran(kCorpusBenchmark)) return json;
  OrderedJson rows = OrderedJson::array();
  FixtureFigures all;
  FixtureFigures large;
  for (std::size_t index = 0; index < run.fixtures().size(); ++index) {
    const FixtureFigures page = run.figures(index);
    if (page.nanoseconds == 0) continue;
    for (FixtureFigures* sum : {&all, &large}) {
      if (sum == &large && page.bytes < kLargePageBytes) continue;
      sum->bytes += page.bytes;
      sum->json_bytes += page.json_bytes;
    }
    rows.push_back({{"name", run.fixtures()[index].name},
                    {"ms", rounded(static_cast<double>(page.nanoseconds) / 1e6, 4)},
                    {"bytes", page.bytes},
                    {"json_bytes", page.json_bytes}});
  }
  json.update({{"total_ms", rounded(run.timings().total_ms, 4)},
               {"median_ms", rounded(run.timings().median_ms, 4)},
               {"p95_ms", rounded(run.timings().p95_ms, 4)},
               {"json_ratio", json_ratio(all)},
               {"json_ratio_of_large_pages", json_ratio(large)},
               {"fixtures", std::move(rows)}});
  return json;
}

std::string scores_note(const CorpusRun& run) {
  std::vector<std::string> scores;
  scores.reserve(kMetrics.size());
  for (const Metric& metric : kMetrics) {
    scores.push_back(fmt::format("{} {}", metric.title, shown_score(score_in(run.counts(), metric.key))));
  }
  return fmt::format("R3, normalising: {}.{}", fmt::join(scores, ", "),
                     run.is_whole() ? "" : " This is a part of the corpus, so only each page's own floor applies.");
}

}  // namespace

Result<> write_figures(const CorpusRun& run, const std::filesystem::path& folder, std::filesystem::perms most) {
  TRY(write_file(folder / "ir-coverage.json", coverage_json(run).dump(2) + "\n", most));
  return write_file(folder / "ir-benchmarks.json", benchmarks_json(run).dump(2) + "\n", most);
}

std::vector<std::string> corpus_notes(const CorpusRun& run) {
  const auto count = [&](std::string_view name) { return count_in(run.counts(), name); };
  std::vector<std::string> notes;
  if (run.counts().contains("m1.total")) notes.push_back(scores_note(run));
  if (count("fallback_events") > 0) {
    notes.push_back(fmt::format("Content is kept as raw XML or HTML in {} of {}.",
                                counted(count("fallback_events"), "place"), counted(count("fallback_files"), "file")));
  }
  if (count("edits_tried") < count("edits")) {
    notes.push_back(fmt::format(
        "R4 tried {} of {}: it stops at a page's first failure{}.", with_commas(count("edits_tried")),
        counted(count("edits"), "edit"),
        run.settings().edits == 0 ? "" : fmt::format(", and after {} without --all-edits", run.settings().edits)));
  }
  if (count("files_without_a_rule") > 0) {
    notes.push_back(fmt::format("No rule of this run applies to {}.", counted(count("files_without_a_rule"), "file")));
  }
  if (run.ran(kCorpusCoverage)) {
    const std::size_t all = coverage_items().size();
    notes.push_back(fmt::format("Coverage: {} of {} items have a fixture.", all - run.uncovered().size(), all));
  }
  if (const Timings& times = run.timings(); run.ran(kCorpusBenchmark)) {
    notes.push_back(fmt::format("Benchmark: R3 takes {:.2f} ms over {}; median {:.3f} ms, 95th percentile {:.3f} ms.",
                                times.total_ms, counted(times.pages, "page"), times.median_ms, times.p95_ms));
  }
  return notes;
}

}  // namespace markproof::corpus
