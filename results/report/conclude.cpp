#include "results/report/conclude.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/clipped.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "jobs/parts/job_workload.hpp"
#include "results/report/notes.hpp"
#include "results/report/summary.hpp"
#include "results/triage/explainer.hpp"

namespace markproof {

namespace {

namespace fs = std::filesystem;

constexpr std::size_t kFindingsKeptPerClass = 12;
constexpr std::size_t kKeptTextBytes = 2048;

void print(std::FILE* file, std::string_view text) { std::fwrite(text.data(), 1, text.size(), file); }

void count_in_class(ClassReport& tallied, const Finding& finding, bool unlisted) {
  ++tallied.findings;
  tallied.unlisted += unlisted ? 1 : 0;
  const std::size_t place = unlisted ? tallied.first_unlisted : tallied.first.size();
  if (place == kFindingsKeptPerClass) return;
  tallied.first.insert(tallied.first.begin() + static_cast<std::ptrdiff_t>(place),
                       {finding.index, finding.rule, finding.identity, clipped(finding.source, kKeptTextBytes),
                        finding.signature, clipped(finding.detail, kKeptTextBytes)});
  tallied.first_unlisted += unlisted ? 1 : 0;
  if (tallied.first.size() > kFindingsKeptPerClass) tallied.first.pop_back();
}

void count_in_map(FailureMap& map, const Workload& workload, const Finding& finding) {
  if (finding.source.empty()) return;
  auto subject = workload.case_at(finding.index).value_or(std::nullopt);
  if (!subject || subject->form.empty() || subject->tokens.empty()) return;
  auto& row = map[subject->form];
  for (const std::string& token : std::set(subject->tokens.begin(), subject->tokens.end())) ++row[token];
}

// Walks the run's findings three times, and keeps none but a few examples.
class Concluder {
 public:
  Concluder(const FinishedRun& run, const Job& job, const ConcludeOptions& options, Ratchet ratchet)
      : run_(run),
        ratchet_(std::move(ratchet)),
        report_{run.facts(), job, options},
        cap_(options.max_findings.value_or(job.max_findings)) {}

  Result<Conclusion> conclude() {
    TRY(survey());
    if (const auto& out = report_.options.out) {
      TRY(write_file_with(fs::path(*out) / "findings.jsonl", [this](std::FILE* file) { return classify(file); }));
    } else {
      TRY(classify(nullptr));
    }
    judge();
    const std::string summary = json_line(summary_json(report_)) + '\n';
    print(stdout, summary);
    TRY(print_unlisted());
    std::fflush(stdout);
    if (report_.options.out) TRY(write_reports(*report_.options.out, summary));
    if (const char* actions = std::getenv("GITHUB_ACTIONS"); actions != nullptr && actions == std::string("true")) {
      print(stderr, github_annotations(report_));
    }
    print(stderr, printable(terminal_text(report_)));
    return report_.conclusion;
  }

 private:
  Result<> survey() {
    for (const std::string& rule : report_.facts.rules.run) report_.by_rule[rule] = 0;
    TRY(run_.for_each_finding([this](const Finding& finding) {
      ++report_.conclusion.findings;
      ++report_.by_rule[finding.rule];
      triage_.sample(finding);
      return ratchet_.observe(finding);
    }));
    report_.has_baseline = ratchet_.active();
    report_.baseline = TRY(ratchet_.settle());
    if (report_.conclusion.findings == 0) return {};
    workload_ = TRY(make_workload(report_.job));
    // Someone who has just pressed Ctrl-C does not want to wait for shrinking.
    const std::uint64_t steps = report_.facts.finished ? report_.options.shrink_steps.value_or(kDefaultShrinkSteps) : 0;
    if (steps > 0 && isatty(STDERR_FILENO) != 0) {
      print(stderr, fmt::format("markproof: shrinking {}\n", counted(report_.conclusion.findings, "finding")));
    }
    triage_.group(*workload_, report_.job.codec, report_.facts.codec_build, steps);
    report_.capabilities = triage_.capabilities();
    for (const FindingClass& about : triage_.classes()) report_.classes.push_back({about});
    return {};
  }

  [[nodiscard]] OrderedJson with_class(const Finding& finding, std::size_t class_index) const {
    OrderedJson json = finding_json(finding);
    json["class"] = triage_.classes()[class_index].name;
    return json;
  }

  Result<> classify(std::FILE* lines) {
    if (report_.conclusion.findings == 0) return {};
    std::uint64_t written = 0;
    return run_.for_each_finding([&](const Finding& finding) -> Result<> {
      const Standing standing = ratchet_.standing(finding);
      const std::size_t class_index = triage_.class_of(finding);
      report_.conclusion.new_findings += standing == Standing::New ? 1 : 0;
      report_.conclusion.changed += standing == Standing::Changed ? 1 : 0;
      count_in_class(report_.classes[class_index], finding, standing != Standing::Known);
      if (lines == nullptr) return {};
      count_in_map(report_.map, *workload_, finding);
      if (written++ < cap_) print(lines, json_line(with_class(finding, class_index)) + '\n');
      return {};
    });
  }

  void judge() {
    Conclusion& conclusion = report_.conclusion;
    conclusion.fixed = report_.baseline.fixed;
    conclusion.passed = report_.facts.finished && conclusion.new_findings + conclusion.changed == 0 &&
                        report_.baseline.gone.empty() && report_.baseline.problems.empty();
    std::erase_if(report_.classes, [](const ClassReport& one) { return one.findings == 0; });
    std::ranges::stable_sort(report_.classes, {}, [](const ClassReport& one) {
      return std::tuple(one.unlisted == 0, one.about.rule, one.about.examples.front().subject.source.size());
    });
    for (const ClassReport& one : report_.classes) {
      conclusion.classes.push_back({one.about.rule, one.about.name, one.findings});
    }
    std::vector<std::string>& notes = report_.notes;
    notes = run_notes(report_.facts.tally);
    notes.insert(notes.end(), report_.options.notes.begin(), report_.options.notes.end());
    notes.insert(notes.end(), triage_.notes().begin(), triage_.notes().end());
    notes.insert(notes.end(), report_.baseline.notes.begin(), report_.baseline.notes.end());
    if (report_.facts.finished && count_in(report_.facts.tally, "cases") == 0) {
      notes.emplace_back("No case was checked, so this run proves nothing.");
    }
    if (conclusion.findings > cap_) {
      notes.push_back(
          fmt::format("Only the first {} are written out; --max-findings=N raises that.", counted(cap_, "finding")));
    }
  }

  // A terminal gets the classes instead.
  Result<> print_unlisted() {
    std::uint64_t left = std::min(cap_, report_.conclusion.new_findings + report_.conclusion.changed);
    if (left == 0 || (isatty(STDOUT_FILENO) != 0 && !report_.options.case_text)) return {};
    std::optional<Explainer> explainer;
    if (report_.options.case_text) {
      explainer.emplace(*workload_, report_.job.codec, report_.options.shrink_steps.value_or(kDefaultShrinkSteps));
    }
    return run_.for_each_finding([&](const Finding& finding) -> Result<> {
      const Standing standing = left == 0 ? Standing::Known : ratchet_.standing(finding);
      if (standing == Standing::Known) return {};
      OrderedJson json = with_class(finding, triage_.class_of(finding));
      if (standing == Standing::Changed) json["change"] = "changed";
      if (explainer) add_explanation(json, *explainer, finding);
      print(stdout, json_line(json) + '\n');
      --left;
      return {};
    });
  }

  void add_explanation(OrderedJson& json, Explainer& explainer, const Finding& finding) const {
    if (finding.fault == Fault::Type::TimedOut) return;
    const auto subject = workload_->case_at(finding.index).value_or(std::nullopt);
    const auto found = subject ? explainer.explain(*subject, finding.rule) : std::nullopt;
    if (!found) return;
    json.update({{"serialized", found->serialized},
                 {"expected", found->expected},
                 {"actual", found->actual},
                 {"cuts", found->cuts}});
  }

  [[nodiscard]] Result<> write_reports(const fs::path& folder, std::string_view summary) const {
    TRY(write_file(folder / "report.html", report_html(report_)));
    TRY(write_file(folder / "junit.xml", junit_xml(report_)));
    return write_file(folder / "summary.json", summary);
  }

  const FinishedRun& run_;
  Ratchet ratchet_;
  Report report_;
  std::uint64_t cap_;
  Triage triage_;
  std::unique_ptr<Workload> workload_;
};

}  // namespace

Result<Conclusion> conclude(const FinishedRun& run, const ConcludeOptions& options) {
  const Job job = TRY(decode_job(run.facts().job));
  // A shard may be empty, and so is the rerun of a clean run. Anything else that checks nothing is a mistake.
  const RunFacts& facts = run.facts();
  if (facts.finished && !facts.selection && count_in(facts.tally, "cases") + count_in(facts.tally, "refused") == 0) {
    if (!job.case_filter.empty())
      return fail("no case was checked: none has {} in its identity", json_quote(job.case_filter));
    return fail("no case was checked: the job has none that this codec's exports allow");
  }
  BaselineOptions baseline = options.baseline;
  if (!run.facts().finished) baseline = {};
  Ratchet ratchet = TRY(Ratchet::open(baseline, job, run.facts()));
  Conclusion conclusion = TRY(Concluder(run, job, options, std::move(ratchet)).conclude());
  if (!run.facts().finished) return fail("the run did not finish, so it has no verdict and wrote no baseline");
  return conclusion;
}

}  // namespace markproof
