// A corpus as a workload: one index a file.
#include <algorithm>

#include "codec/document/json.hpp"
#include "jobs/corpus/coverage.hpp"
#include "jobs/corpus/figures.hpp"
#include "jobs/corpus/fixtures.hpp"
#include "jobs/parts/storage_parts.hpp"
#include "jobs/rules/examiner.hpp"
#include "jobs/rules/registry.hpp"
#include "jobs/rules/storage/storage_case.hpp"

namespace markproof::corpus {

namespace {

constexpr std::size_t kFallbacksInDetail = 5;

Failure unmarked_fallbacks(std::span<const Fallback> fallbacks) {
  std::string detail;
  for (const Fallback& fallback : fallbacks.first(std::min(fallbacks.size(), kFallbacksInDetail)))
    detail += fmt::format("line {}: {}; ", fallback.line, fallback.message);
  return {&kCorpusFallback, std::string(fallbacks.front().path), detail + "the fixture is not marked `fallback: true`"};
}

class CorpusPart final : public Workload {
 public:
  CorpusPart(CorpusSettings settings, Fixtures fixtures, const Job& job)
      : settings_(std::move(settings)), fixtures_(std::move(fixtures)), job_(job) {}

  [[nodiscard]] std::uint64_t size() const override { return is_selected(CaseKind::Page, job_) ? fixtures_.size() : 0; }
  [[nodiscard]] std::vector<Range> sections() const override { return {{0, size()}}; }
  [[nodiscard]] std::string fingerprint() const override { return ""; }

  [[nodiscard]] RulePlan rules(const Capabilities& codec) const override {
    // A page meets every rule that Markdown does.
    RulePlan plan = plan_for(CaseKind::Page, job_, codec);
    const bool checks_pages = fixtures_.count(CaseKind::Page) > 0 && codec.has(Call::StorageToMarkdown);
    const bool has_markdown = fixtures_.count(CaseKind::PageMarkdown) > 0;
    std::erase_if(plan.run, [&](const std::string& name) {
      const Rule* rule = rule_named(name);
      if (rule == &kCorpusFallback && codec.external) {
        plan.not_run[name] = "it is about what markproof's own converter keeps raw";
      } else if (!checks_pages && !(has_markdown && rule->cases.has(CaseKind::PageMarkdown))) {
        plan.not_run[name] = has_markdown ? "there is no page" : "there is no Markdown file";
      }
      return plan.not_run.contains(name);
    });
    if (std::ranges::all_of(plan.run, [](const auto& name) { return rule_named(name)->by_default == Default::Always; }))
      plan.run.clear();
    return plan;
  }

  [[nodiscard]] Result<std::optional<Case>> case_at(std::uint64_t index) const override {
    const Fixture& fixture = fixtures_[index];
    if (!fixture.name.contains(job_.case_filter)) return std::nullopt;
    return Case{fixture.kind, fixture.name, TRY(fixtures_.read(fixture))};
  }

  Result<RangeResult> check(Range range, Codec& codec) override {
    Examiner& examiner = examiner_.get(job_, codec);
    RangeResult result;
    for (std::uint64_t index = range.begin; index < range.end; ++index) {
      const Fixture& fixture = fixtures_[index];
      if (!fixture.name.contains(job_.case_filter)) continue;
      const bool is_page = fixture.kind == CaseKind::Page;
      if (!examiner.applies(fixture.kind) || (is_page && !codec.capabilities().has(Call::StorageToMarkdown))) {
        ++result.tally["files_without_a_rule"];
        continue;
      }
      const std::string source = TRY(fixtures_.read(fixture));
      const std::array sources{std::string_view(source)};
      Trial trial = examiner.prepare(fixture.kind, sources);
      const storage::Measures& measures = start(fixture, trial);
      TRY(examiner.run(trial));
      count(index, trial, measures, take_inventory(fixture, trial), result.tally);
      add_findings(trial.results.front(), index, fixture.name, "", result.findings);
    }
    add_to(result.tally, examiner.take_tally());
    return result;
  }

  Result<std::vector<Explanation>> explain(const Case& subject, Codec& codec) override {
    Examiner& examiner = examiner_.get(job_, codec);
    for (std::size_t index = 0; index < fixtures_.size(); ++index) {
      if (fixtures_[index].name != subject.identity) continue;
      const std::array sources{std::string_view(subject.source)};
      Trial trial = examiner.prepare(fixtures_[index].kind, sources);
      start(fixtures_[index], trial);
      take_inventory(fixtures_[index], trial);
      auto failures = std::move(TRY(examiner.explain(trial, {&subject, 1}, {})).front().failures);
      for (Explanation& one : failures) one.finding.source.clear();
      return failures;
    }
    return fail("the corpus has no fixture {}", subject.identity);
  }

 private:
  const storage::Measures& start(const Fixture& fixture, Trial& trial) const {
    if (fixture.place == Fixture::Place::Unreadable)
      trial.report(0, {&kCorpusRead, "not readable as text", std::string(fixture.carried)});
    return trial.shared.put(storage::Measures{.most_edits = settings_.edits});
  }

  // Also judges corpus-fallback. It keeps away from a source on which a call has crashed, which may have been its own.
  static std::optional<Inventory> take_inventory(const Fixture& fixture, Trial& trial) {
    const CaseResult& result = trial.results.front();
    const auto is_deadly = [](const auto& failure) { return failure->fault >= Fault::Type::Crashed; };
    if (result.has(kCorpusRead) || std::ranges::any_of(result.failures(), is_deadly)) return std::nullopt;
    const bool judges_fallbacks = trial.runs(kCorpusFallback) && !trial.judge.capabilities().external;
    auto inventory =
        Inventory::of(fixture.kind, trial.sources.front(), judges_fallbacks || trial.runs(kCorpusCoverage));
    if (inventory && judges_fallbacks && fixture.forbids_fallback && !inventory->fallbacks.empty())
      trial.report(0, unmarked_fallbacks(inventory->fallbacks));
    return inventory;
  }

  static void count(std::uint64_t index, const Trial& trial, const storage::Measures& measures,
                    const std::optional<Inventory>& inventory, Tally& tally) {
    const bool is_page = trial.kind == CaseKind::Page;
    add_to(tally, {{"files", 1}, {is_page ? "pages" : "markdown_files", 1}, {"edits", 0}, {"edits_tried", 0}});
    FixtureFigures figures{.metrics = measures.metrics.value_or(storage::Metrics()),
                           .unscored = !measures.metrics && trial.runs(kR3Normalising),
                           .nanoseconds = measures.nanoseconds};
    for (const Metric& metric : kMetrics) {
      if (measures.metrics) add_score(tally, metric.key, figures.metrics.*metric.score);
    }
    if (inventory) count_coverage(trial.kind, trial.sources.front(), *inventory, tally);
    if (inventory && trial.runs(kCorpusFallback) && !trial.judge.capabilities().external) {
      tally["fallback_events"] += figures.fallbacks = inventory->fallbacks.size();
      if (figures.fallbacks > 0) figures.first_fallback_line = inventory->fallbacks.front().line;
      if (figures.fallbacks > 0) ++tally["fallback_files"];
    }
    if (inventory && figures.nanoseconds > 0) {
      figures.bytes = trial.sources.front().size();
      figures.json_bytes = write_json(inventory->document, Mode::Preserving).size();
    }
    figures.add_to(tally, index);
  }

  CorpusSettings settings_;
  Fixtures fixtures_;
  const Job& job_;
  ExaminerSlot examiner_;
};

}  // namespace

Result<std::vector<InputFile>> load_corpus_part(const Settings& settings, const std::filesystem::path& folder) {
  return gather_fixtures(TRY(CorpusSettings::read(settings)), folder);
}

Result<std::unique_ptr<Workload>> make_corpus_part(const Settings& settings, const Part& part, const Job& job) {
  if (std::ranges::count(job.parts, kCorpusKind, &Part::kind) > 1) {
    return fail("a job has one corpus part at most; list every folder in its paths");
  }
  CorpusSettings read = TRY(CorpusSettings::read(settings));
  Fixtures fixtures = TRY(Fixtures::of(part));
  return std::make_unique<CorpusPart>(std::move(read), std::move(fixtures), job);
}

}  // namespace markproof::corpus
