// A corpus as a workload: one index a file.
#include <algorithm>

#include "codec/document/json.hpp"
#include "jobs/corpus/coverage.hpp"
#include "jobs/corpus/fixtures.hpp"
#include "jobs/corpus/scores.hpp"
#include "jobs/parts/storage_parts.hpp"

namespace markproof::corpus {

namespace {

constexpr std::size_t kFallbacksInDetail = 5;

void forbid_fallbacks(const std::vector<FallbackEvent>& events, Examined& examined) {
  if (events.empty()) return;
  std::string detail;
  for (const FallbackEvent& event : std::span(events).first(std::min(events.size(), kFallbacksInDetail))) {
    detail += fmt::format("line {}: {}; ", event.line, event.message);
  }
  examined.add_failure(Gate::Fallback, std::string(events.front().path),
                       detail + "the fixture is not marked `fallback: true`");
}

void count_scores(std::uint64_t index, const confluence::Metrics& metrics, Tally& tally) {
  for (const Metric& metric : kMetrics) {
    const confluence::Score& score = metrics.*metric.score;
    add_score(tally, metric.key, score);
    if (score.lost > 0) add_score(tally, fixture_key(index, metric.key), score);
  }
}

class CorpusPart final : public Workload {
 public:
  CorpusPart(CorpusSettings settings, Fixtures fixtures, const Job& job)
      : settings_(std::move(settings)),
        fixtures_(std::move(fixtures)),
        job_(job),
        holdings_{fixtures_.count(kPagePart) > 0, fixtures_.count(kMarkdownPart) > 0, true} {}

  [[nodiscard]] std::uint64_t size() const override { return job_.half == "stream" ? 0 : fixtures_.size(); }
  [[nodiscard]] std::vector<Range> sections() const override { return {{0, size()}}; }
  [[nodiscard]] std::string fingerprint() const override { return ""; }
  [[nodiscard]] RulePlan rules(const Capabilities& codec) const override { return plan_gates(holdings_, job_, codec); }

  [[nodiscard]] Result<std::optional<Case>> case_at(std::uint64_t index) const override {
    const Fixture fixture = fixtures_[index];
    if (!fixture.name.contains(job_.case_filter)) return std::nullopt;
    return Case{fixture.part, std::string(fixture.name), TRY(fixtures_.read(fixture))};
  }

  Result<RangeResult> check(Range range, Codec& codec) override {
    const Terms terms = terms_for(codec);
    RangeResult result;
    for (std::uint64_t index = range.begin; index < range.end; ++index) {
      const Fixture fixture = fixtures_[index];
      if (!fixture.name.contains(job_.case_filter)) continue;
      if (!applies(terms.gates, fixture.part, codec.capabilities())) {
        ++result.tally["files_without_a_rule"];
        continue;
      }
      const std::string source = TRY(fixtures_.read(fixture));
      Examined examined = TRY(examine_fixture(fixture, source, terms, codec));
      count(index, source, examined, terms.gates, result.tally);
      for (Explanation& one : examined.take_failures(index, fixture.name, "")) {
        result.findings.push_back(std::move(one.finding));
      }
    }
    return result;
  }

  Result<std::vector<Explanation>> explain(const Case& subject, Codec& codec) override {
    for (std::size_t index = 0; index < fixtures_.size(); ++index) {
      const Fixture fixture = fixtures_[index];
      if (fixture.name != subject.identity) continue;
      return TRY(examine_fixture(fixture, subject.source, terms_for(codec), codec)).take_failures(0, fixture.name, "");
    }
    return fail("the corpus has no fixture {}", subject.identity);
  }

 private:
  static bool applies(const Gates& gates, CaseKind part, const Capabilities& codec) {
    using enum Gate;
    return part == kPagePart ? codec.has(Call::StorageToMarkdown)
                             : gates.has_any({R2Preserving, R2Normalising, R4Publish, Fallback, Coverage});
  }

  [[nodiscard]] Terms terms_for(const Codec& codec) const {
    return {gates_of(rules(codec.capabilities())), settings_.edits, job_.equality};
  }

  static Result<Examined> examine_fixture(const Fixture& fixture, std::string_view source, const Terms& terms,
                                          Codec& codec) {
    Examined examined;
    if (!fixture.trouble.empty()) {
      examined.add_failure(Gate::Read, "not readable as text", std::string(fixture.trouble));
      return examined;
    }
    examined = TRY(examine(fixture.part, source, terms, codec));
    if (terms.gates.has(Gate::Fallback) && fixture.forbids_fallback) {
      forbid_fallbacks(fallbacks_in(fixture.part, examined), examined);
    }
    return examined;
  }

  void count(std::uint64_t index, std::string_view source, const Examined& examined, const Gates& gates,
             Tally& tally) const {
    const CaseKind part = fixtures_[index].part;
    examined.count(tally);
    ++tally["files"];
    ++tally[part == kPagePart ? "pages" : "markdown_files"];
    if (examined.metrics) {
      count_scores(index, *examined.metrics, tally);
    } else if (part == kPagePart && gates.has(Gate::R3Normalising)) {
      tally[fixture_key(index, "unscored")] = 1;
    }
    if (!examined.document) return;
    count_coverage(part, source, examined, tally);
    if (gates.has(Gate::Fallback)) count_fallbacks(index, fallbacks_in(part, examined), tally);
    if (examined.nanoseconds == 0) return;
    tally[fixture_key(index, "nanoseconds")] = examined.nanoseconds;
    tally[fixture_key(index, "bytes")] = source.size();
    tally[fixture_key(index, "json_bytes")] = write_json(*examined.document, Mode::Preserving).size();
  }

  static void count_fallbacks(std::uint64_t index, const std::vector<FallbackEvent>& events, Tally& tally) {
    tally["fallback_events"] += events.size();
    if (events.empty()) return;
    ++tally["fallback_files"];
    tally[fixture_key(index, "fallbacks")] = events.size();
    tally[fixture_key(index, "first_fallback_line")] = events.front().line;
  }

  CorpusSettings settings_;
  Fixtures fixtures_;
  const Job& job_;
  Holdings holdings_;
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
