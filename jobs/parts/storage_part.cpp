// A space of small pages under R1, R3 and R4, or of Markdown that is published as new pages.
#include "base/text.hpp"
#include "jobs/parts/space_part.hpp"
#include "jobs/parts/storage_parts.hpp"
#include "jobs/rules/examiner.hpp"
#include "jobs/rules/registry.hpp"
#include "jobs/rules/storage/storage_case.hpp"
#include "jobs/space/count.hpp"
#include "jobs/space/space.hpp"

namespace markproof::corpus {

namespace {

constexpr std::uint64_t kMaxPartSize = 64;

// A grammar cannot count, so its forms write each id as `@@`.
void number_ids(std::string& page) {
  std::size_t count = 0;
  for (std::size_t at = page.find("@@"); at != std::string::npos; at = page.find("@@", at)) {
    page.replace(at, 2, std::to_string(++count));
  }
}

// What a space has no use for: the rules on a corpus's files and on all of them together.
constexpr std::array kCorpusOnly{&kR2Preserving, &kR2Normalising, &kCorpusFallback, &kCorpusCoverage,
                                 &kCorpusBenchmark};

class StoragePart final : public Workload {
 public:
  StoragePart(std::unique_ptr<Space> space, CaseKind kind, std::uint64_t most_edits, Job job)
      : space_(std::move(space)), kind_(kind), most_edits_(most_edits), job_(std::move(job)) {
    job_.parts.clear();
    for (const Rule* rule : kCorpusOnly) job_.rules[std::string(rule->name)] = false;
  }

  [[nodiscard]] std::uint64_t size() const override { return is_selected(kind_, job_) ? space_->size() : 0; }
  [[nodiscard]] std::vector<Range> sections() const override { return {{0, size()}}; }
  [[nodiscard]] std::string fingerprint() const override { return ""; }

  [[nodiscard]] RulePlan rules(const Capabilities& codec) const override {
    RulePlan plan = plan_for(kind_, job_, codec);
    for (const Rule* rule : kCorpusOnly) plan.not_run.erase(std::string(rule->name));
    return plan;
  }

  [[nodiscard]] Result<std::optional<Case>> case_at(std::uint64_t index) const override {
    Case found{.kind = kind_};
    if (!source_at(index, found.source)) return std::nullopt;
    found.identity = json_quote(found.source);
    space_->describe(index, found);
    return found;
  }

  Result<RangeResult> check(Range range, Codec& codec) override {
    Examiner& examiner = examiner_.get(job_, codec);
    RangeResult result;
    std::string source;
    for (std::uint64_t index = range.begin; index < range.end && examiner.applies(kind_); ++index) {
      if (!source_at(index, source)) continue;
      const std::array sources{std::string_view(source)};
      Trial trial = examiner.prepare(kind_, sources);
      trial.shared.put(storage::Measures{.most_edits = most_edits_});
      TRY(examiner.run(trial));
      trial.judge.count(kind_ == CaseKind::Page ? "storage_pages" : "published");
      add_findings(trial.results.front(), index, json_quote(source), source, result.findings);
    }
    result.tally = examiner.take_tally();
    return result;
  }

  Result<std::vector<Explanation>> explain(const Case& subject, Codec& codec) override {
    if (subject.kind != kind_ || !subject.identity.starts_with('"')) return fail("the case is of another part");
    Examiner& examiner = examiner_.get(job_, codec);
    const std::array sources{std::string_view(subject.source)};
    Trial trial = examiner.prepare(kind_, sources);
    trial.shared.put(storage::Measures{.most_edits = most_edits_});
    return std::move(TRY(examiner.explain(trial, {&subject, 1}, {})).front().failures);
  }

 private:
  bool source_at(std::uint64_t index, std::string& source) const {
    if (!space_->source_at(index, source)) return false;
    if (kind_ == CaseKind::Page) number_ids(source);
    return job_.case_filter.empty() || json_quote(source).contains(job_.case_filter);
  }

  std::unique_ptr<Space> space_;
  CaseKind kind_;
  std::uint64_t most_edits_;
  Job job_;
  ExaminerSlot examiner_;
};

}  // namespace

Result<std::vector<InputFile>> load_storage_part(const Settings& settings, const std::filesystem::path& folder) {
  TRY(settings.allow_only({"kind", "spaces", "size", "edits"}));
  TRY(settings.count("size", 1, 1, kMaxPartSize));
  TRY(settings.count("edits", 0, 0, INT64_MAX));
  return read_space_files(settings, folder);
}

Result<std::unique_ptr<Workload>> make_storage_part(const Settings& settings, const Part& part, const Job& job) {
  const Bound bound{.size = static_cast<std::uint32_t>(TRY(settings.count("size", job.bound.size, 1, kMaxPartSize)))};
  const std::vector<Settings> files = TRY(parse_space_files(part));
  Spaces spaces = TRY(make_grammar_spaces(files, bound));
  if (spaces.front()->kind() != CaseKind::RoundTrip) return fail("a {} space needs a rule round-trip", part.kind);
  if (spaces.front()->size() == kTooMany) return too_many_cases();
  const std::uint64_t edits = TRY(settings.count("edits", 0, 0, INT64_MAX));
  return std::make_unique<StoragePart>(std::move(spaces.front()),
                                       part.kind == "storage" ? CaseKind::Page : CaseKind::PageMarkdown, edits, job);
}

}  // namespace markproof::corpus
