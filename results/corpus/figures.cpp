// The figures of a corpus run, as JSON files and as sentences.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/files.hpp"
#include "base/text.hpp"
#include "jobs/corpus/coverage.hpp"
#include "jobs/corpus/scores.hpp"
#include "results/corpus/outputs.hpp"

namespace markproof::corpus {

namespace {

constexpr int kFiguresVersion = 1;
// Below this size the fixed part of a document's JSON outweighs the page.
constexpr std::uint64_t kLargePageBytes = 10'000;

// true, false, or null if the gate did not run.
std::string_view passed_json(const GatedRun& run, Gate gate) {
  if (!run.ran(gate)) return "null";
  return std::ranges::count(run.corpus_findings(), name_of(gate), &Finding::rule) == 0 ? "true" : "false";
}

std::string coverage_json(const GatedRun& run) {
  std::map<std::string, std::vector<std::string>> groups;
  for (const std::string& item : coverage_items()) {
    const std::size_t dot = item.find('.');
    groups[item.substr(0, dot)].push_back(fmt::format("{}: {}", json_quote(item.substr(dot + 1)),
                                                      count_in(run.counts(), std::string(kCoveragePrefix) + item)));
  }
  std::vector<std::string> missing = run.uncovered();
  for (std::string& item : missing) item = json_quote(item);
  std::string json = fmt::format("{{\n  \"version\": {},\n  \"passed\": {},\n  \"missing\": [{}]", kFiguresVersion,
                                 passed_json(run, Gate::Coverage), fmt::join(missing, ", "));
  for (const auto& [group, members] : groups) {
    json += fmt::format(",\n  {}: {{\n    {}\n  }}", json_quote(group), fmt::join(members, ",\n    "));
  }
  return json + "\n}\n";
}

struct JsonRatio {
  std::uint64_t bytes = 0;
  std::uint64_t json_bytes = 0;
  void add(const JsonRatio& page) {
    bytes += page.bytes;
    json_bytes += page.json_bytes;
  }
  [[nodiscard]] std::string json() const {
    return bytes == 0 ? "null" : fmt::format("{:.2f}", static_cast<double>(json_bytes) / static_cast<double>(bytes));
  }
};

std::string benchmarks_json(const GatedRun& run) {
  const Ceilings& ceilings = run.settings().ceilings;
  const std::string head = fmt::format(
      "{{\n  \"version\": {},\n  \"passed\": {},\n"
      "  \"ceilings\": {{\"total_ms\": {}, \"median_ms\": {}, \"p95_ms\": {}}}",
      kFiguresVersion, passed_json(run, Gate::Benchmark), ceilings.total_ms, ceilings.median_ms, ceilings.p95_ms);
  if (!run.ran(Gate::Benchmark)) return head + "\n}\n";
  std::vector<std::string> rows;
  JsonRatio all;
  JsonRatio large;
  for (std::size_t index = 0; index < run.fixtures().size(); ++index) {
    const auto count = [&](std::string_view name) { return count_in(run.counts(), fixture_key(index, name)); };
    if (count("nanoseconds") == 0) continue;
    const JsonRatio page{count("bytes"), count("json_bytes")};
    all.add(page);
    if (page.bytes >= kLargePageBytes) large.add(page);
    rows.push_back(fmt::format(R"({{"name": {}, "ms": {:.4f}, "bytes": {}, "json_bytes": {}}})",
                               json_quote(run.fixtures()[index].name), static_cast<double>(count("nanoseconds")) / 1e6,
                               page.bytes, page.json_bytes));
  }
  const Timings& times = run.timings();
  return head + fmt::format(
                    ",\n  \"total_ms\": {:.4f},\n  \"median_ms\": {:.4f},\n  \"p95_ms\": {:.4f},\n"
                    "  \"json_ratio\": {},\n  \"json_ratio_of_large_pages\": {},\n  \"fixtures\": [\n    {}\n  ]\n}}\n",
                    times.total_ms, times.median_ms, times.p95_ms, all.json(), large.json(),
                    fmt::join(rows, ",\n    "));
}

std::string scores_note(const GatedRun& run) {
  std::vector<std::string> scores;
  scores.reserve(kMetrics.size());
  for (const Metric& metric : kMetrics) {
    scores.push_back(fmt::format("{} {}", metric.title, shown_score(score_in(run.counts(), metric.key))));
  }
  return fmt::format("R3, normalising: {}.{}", fmt::join(scores, ", "),
                     run.is_whole() ? "" : " This is a part of the corpus, so only each page's own floor applies.");
}

}  // namespace

Result<> write_figures(const GatedRun& run, const std::filesystem::path& folder) {
  TRY(write_file(folder / "ir-coverage.json", coverage_json(run)));
  return write_file(folder / "ir-benchmarks.json", benchmarks_json(run));
}

std::vector<std::string> corpus_notes(const GatedRun& run) {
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
  if (run.ran(Gate::Coverage)) {
    const std::size_t all = coverage_items().size();
    notes.push_back(fmt::format("Coverage: {} of {} items have a fixture.", all - run.uncovered().size(), all));
  }
  if (const Timings& times = run.timings(); run.ran(Gate::Benchmark)) {
    notes.push_back(fmt::format("Benchmark: R3 takes {:.2f} ms over {}; median {:.3f} ms, 95th percentile {:.3f} ms.",
                                times.total_ms, counted(times.pages, "page"), times.median_ms, times.p95_ms));
  }
  return notes;
}

}  // namespace markproof::corpus
