#include "jobs/parts/job_workload.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "jobs/job.hpp"
#include "jobs/parts/part_kinds.hpp"
#include "jobs/parts/search_part.hpp"
#include "jobs/rules/examiner.hpp"
#include "jobs/rules/registry.hpp"
#include "jobs/rules/stream/long_walk.hpp"
#include "jobs/space/count.hpp"

namespace markproof {

namespace {

// All that decides which cases there are and how they are judged; nothing that belongs to one machine or one run.
std::uint64_t fingerprint_of(const Job& job) {
  Job essence{.bound = job.bound,
              .parts = job.parts,
              .half = job.half,
              .case_filter = job.case_filter,
              .rules = job.rules,
              .equality = job.equality,
              .stream = job.stream,
              .html = job.html,
              .dialect = job.dialect,
              .dialect_probed = job.dialect_probed,
              .search = job.search};
  // A search may be resumed for more minutes, and its sheets follow from the rest.
  if (essence.search) {
    essence.search->minutes = 0;
    essence.search->sheets.clear();
  }
  for (Part& part : essence.parts) {
    for (InputFile& file : part.files) file = {file.name, file.digest.empty() ? file.content : "", file.digest};
  }
  return hash_text(encode_job(essence), kSignatureVersion);
}

// The storage rules read settings of the part that a case comes from.
bool needs_no_part(const Case& subject) {
  return subject.kind != CaseKind::Page && subject.kind != CaseKind::PageMarkdown;
}

class JobWorkload final : public Workload {
 public:
  explicit JobWorkload(Job job) : job_(std::move(job)), fingerprint_(fingerprint_of(job_)) {}

  Result<> make_parts() {
    if (job_.search) return add(TRY(make_search_part(job_)));
    for (const Part& part : job_.parts) {
      const Settings settings = TRY(Settings::parse(part.settings, fmt::format("the {} part", printable(part.kind))));
      const PartKind* kind = TRY(part_kind_named(part.kind));
      auto workload = TRY(kind->make(settings, part, job_));
      TRY(add(std::move(workload)));
    }
    return size() > 0 ? Result<>() : fail("the job has no cases at this bound and --part");
  }

  [[nodiscard]] std::uint64_t size() const override { return parts_.empty() ? 0 : parts_.back().range.end; }
  [[nodiscard]] std::string fingerprint() const override { return fmt::format("{:016x}", fingerprint_); }

  [[nodiscard]] std::vector<Range> sections() const override {
    std::vector<Range> all;
    for (const auto& [range, workload] : parts_) {
      for (const Range section : workload->sections()) {
        if (section.size() > 0) all.push_back({range.begin + section.begin, range.begin + section.end});
      }
    }
    return all;
  }

  [[nodiscard]] RulePlan rules(const Capabilities& codec) const override {
    RulePlan plan;
    for (const Placed& part : parts_) add_to_plan(plan, part.workload->rules(codec));
    return plan;
  }

  [[nodiscard]] Result<std::optional<Case>> case_at(std::uint64_t index) const override {
    const Placed* part = TRY(part_at(index));
    return part->workload->case_at(index - part->range.begin);
  }

  Result<RangeResult> check(Range range, Codec& codec) override {
    if (range.begin > range.end || range.end > size()) return past_the_end(range.end);
    TRY(require_some_rule(codec));
    RangeResult result;
    for (const auto& [own, workload] : parts_) {
      const Range shared{std::max(range.begin, own.begin), std::min(range.end, own.end)};
      if (shared.begin >= shared.end) continue;
      RangeResult checked = TRY(workload->check({shared.begin - own.begin, shared.end - own.begin}, codec));
      add_to(result.tally, checked.tally);
      for (Finding& finding : checked.findings) result.findings.emplace_back(std::move(finding)).index += own.begin;
      std::ranges::move(checked.discoveries, std::back_inserter(result.discoveries));
    }
    return result;
  }

  Result<std::vector<Explanation>> explain(const Case& subject, Codec& codec) override {
    if (needs_no_part(subject)) return examiner_.get(job_, codec).explain(subject);
    // Only the part that made such a case can explain it; the others refuse.
    Result<std::vector<Explanation>> explained;
    for (const Placed& part : parts_) {
      explained = part.workload->explain(subject, codec);
      if (explained) break;
    }
    return explained;
  }

  Result<std::vector<Explained>> explain_all(std::span<const Case> subjects, std::span<const std::string> rules,
                                             Codec& codec) override {
    if (!std::ranges::all_of(subjects, needs_no_part)) return Workload::explain_all(subjects, rules, codec);
    return examiner_.get(job_, codec).explain(subjects, rules);
  }

  // Only a search has rounds, and it is the job's one part.
  [[nodiscard]] std::unique_ptr<RoundPlan> plan_rounds() const override {
    return parts_.front().workload->plan_rounds();
  }
  Result<> use_sheet(const std::string& sheet) override { return parts_.front().workload->use_sheet(sheet); }

  [[nodiscard]] std::vector<std::uint64_t> long_cases() const override {
    std::vector<std::uint64_t> all;
    for (const auto& [range, workload] : parts_) {
      for (const std::uint64_t index : workload->long_cases()) all.push_back(range.begin + index);
    }
    return all;
  }

  [[nodiscard]] std::unique_ptr<TaskPlan> plan_tasks(std::uint64_t index) const override {
    return std::make_unique<LongWalk>(index);
  }

  Result<Explored> explore(const Exploration& task, Codec& codec) override {
    TRY(require_some_rule(codec));
    const Placed* part = TRY(part_at(task.index));
    Explored explored =
        TRY(part->workload->explore({task.index - part->range.begin, task.prefixes, task.states}, codec));
    for (ChunkedFinding& found : explored.findings) found.finding.index = task.index;
    return explored;
  }

 private:
  struct Placed {
    Range range;
    std::unique_ptr<Workload> workload;
  };

  Result<> add(std::unique_ptr<Workload> workload) {
    const std::uint64_t end = capped_sum(size(), workload->size());
    if (end == kTooMany) return too_many_cases();
    if (const std::string own = workload->fingerprint(); !own.empty()) fingerprint_ = hash_text(own, fingerprint_);
    parts_.push_back({{size(), end}, std::move(workload)});
    return {};
  }

  [[nodiscard]] std::unexpected<Error> past_the_end(std::uint64_t index) const {
    return fail("index {} is outside the job's {} indexes", index, size());
  }

  [[nodiscard]] Result<const Placed*> part_at(std::uint64_t index) const {
    if (index >= size()) return past_the_end(index);
    return &*std::ranges::find_if(parts_, [&](const Placed& part) { return index < part.range.end; });
  }

  // A run in which nothing can fail must not pass.
  Result<> require_some_rule(const Codec& codec) {
    if (std::exchange(vetted_, 0) != codec.instance()) {
      const RulePlan plan = rules(codec.capabilities());
      std::string reasons;
      for (const auto& [rule, reason] : plan.not_run) reasons += fmt::format("\n  {}: {}", rule, reason);
      if (plan.run.empty()) return fail("no rule can run on this codec:{}", reasons);
    }
    vetted_ = codec.instance();
    return {};
  }

  Job job_;
  std::uint64_t fingerprint_;
  std::vector<Placed> parts_;
  ExaminerSlot examiner_;
  std::uint64_t vetted_ = 0;  // the codec that some rule is known to run on
};

}  // namespace

Result<std::unique_ptr<Workload>> make_workload(const Job& job) {
  auto workload = std::make_unique<JobWorkload>(job);
  TRY(workload->make_parts());
  return workload;
}

}  // namespace markproof
