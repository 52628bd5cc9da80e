#include "results/report/conclude.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <utility>

#include "base/clipped.hpp"
#include "base/files.hpp"
#include "base/wording.hpp"
#include "jobs/parts/job_workload.hpp"
#include "results/report/known_classes.hpp"
#include "results/report/notes.hpp"
#include "results/report/out_folder.hpp"
#include "results/report/summary.hpp"
#include "results/report/verdict.hpp"
#include "results/triage/harm.hpp"

namespace markproof {

namespace {

namespace fs = std::filesystem;

constexpr std::size_t kFindingsKeptPerClass = 12;
constexpr std::size_t kKeptTextBytes = 2048;
// Input is ordinary, unusual or exotic. A finer scale would put a class of one finding above one of a thousand.
constexpr unsigned kOddnessOfATier = 2;
constexpr unsigned kLastTier = 2;

void print(std::FILE* file, std::string_view text) { std::fwrite(text.data(), 1, text.size(), file); }

void count_in_class(ClassReport& tallied, const Finding& finding, bool unlisted) {
  ++tallied.findings;
  ++tallied.by_rule[finding.rule];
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

// News first; then by harm; then ordinary input before odd; then many findings before few.
void rank(std::vector<ClassReport>& classes) {
  std::ranges::sort(classes, {}, [](const ClassReport& one) {
    const FindingClass& about = one.about;
    return std::tuple(!one.is_new(), !about.placed && about.harm() != Harm::Crash, about.harm(),
                      std::min(about.oddness / kOddnessOfATier, kLastTier), UINT64_MAX - one.findings,
                      std::string_view(about.name), std::string_view(about.failure().rule));
  });
}

// Walks the run's findings three times, and keeps none but a few of each class.
class Concluder {
 public:
  Concluder(const ExaminedRun& run, const Job& job, const ConcludeOptions& options, Ratchet ratchet)
      : run_(*run.run),
        ratchet_(std::move(ratchet)),
        report_{run_.facts(), job, options, *run.evidence},
        cap_(options.max_findings.value_or(job.max_findings)),
        classes_(*run.evidence) {}

  Result<Conclusion> conclude() {
    const ConcludeOptions& options = report_.options;
    TRY(hold_to_baseline());
    TRY(options.out ? write_file_with(
                          fs::path(*options.out) / "findings.jsonl", [this](std::FILE* file) { return classify(file); },
                          permissions())
                    : classify(nullptr));
    TRY(list_classes());
    if (options.earlier) report_.changes = TRY(compare_runs(*options.earlier, {&run_, &report_.evidence}));
    add_notes();
    judge_run(report_, ratchet_.pins_most_refused());
    const std::string summary = json_line(summary_json(report_)) + '\n';
    // The files come first, since standard output may be a pipe that nobody reads any more.
    if (options.out) TRY(write_reports(*options.out, summary));
    if (!options.quiet) TRY(print_all(summary));
    if (!report_.no_verdict.empty()) return fail("{}", report_.no_verdict);
    return report_.conclusion;
  }

 private:
  [[nodiscard]] fs::perms permissions() const { return report_.job.input_permissions(); }

  [[nodiscard]] std::uint64_t loss_of(const Finding& finding) const {
    const auto& losses = report_.evidence.losses;
    const auto measured = finding.source.empty() ? losses.find(key_of(finding)) : losses.end();
    return measured == losses.end() ? 0 : measured->second;
  }

  Result<> hold_to_baseline() {
    for (const std::string& rule : report_.facts.rules.run) report_.by_rule[rule] = 0;
    TRY(run_.for_each_finding([this](const Finding& finding) {
      ++report_.conclusion.findings;
      ++report_.by_rule[finding.rule];
      return ratchet_.observe(finding, loss_of(finding));
    }));
    report_.has_baseline = ratchet_.active();
    report_.baseline = TRY(ratchet_.settle());
    report_.conclusion.fixed = report_.baseline.fixed;
    return {};
  }

  [[nodiscard]] OrderedJson with_class(const Finding& finding, std::size_t class_index) const {
    const FindingClass& about = classes_.all()[class_index];
    OrderedJson json = finding_json(finding);
    json["class"] = about.placed ? about.name : kUnplaced;
    return json;
  }

  Result<> classify(std::FILE* lines) {
    if (report_.conclusion.findings == 0) return {};
    const auto workload = lines == nullptr ? nullptr : make_workload(report_.job).value_or(nullptr);
    std::uint64_t written = 0;
    return run_.for_each_finding([&](const Finding& finding) -> Result<> {
      const Standing standing = ratchet_.standing(finding, loss_of(finding));
      report_.conclusion.new_findings += standing == Standing::New ? 1 : 0;
      report_.conclusion.changed += standing == Standing::Changed ? 1 : 0;
      const std::vector<std::size_t> found = classes_.of(finding);
      report_.classes.resize(classes_.all().size());
      for (const std::size_t index : found)
        count_in_class(report_.classes[index], finding, standing != Standing::Known);
      if (workload && finding.index < workload->size()) count_in_map(report_.map, *workload, finding);
      if (lines != nullptr && written++ < cap_) print(lines, json_line(with_class(finding, found.front())) + '\n');
      return {};
    });
  }

  Result<> list_classes() {
    std::vector<ClassReport>& classes = report_.classes;
    for (std::size_t at = 0; at < classes.size(); ++at) classes[at].about = classes_.all()[at];
    std::erase_if(classes, [](const ClassReport& one) { return one.findings == 0; });
    if (const auto& file = report_.options.known_classes_file) TRY(recall_and_remember(classes, *file, permissions()));
    rank(classes);
    for (const ClassReport& one : classes) {
      const FindingClass& about = one.about;
      report_.unplaced += about.placed ? 0 : one.findings;
      report_.conclusion.classes.push_back(
          {about.failure().rule, about.name, one.findings, std::string(name_of(about.harm())), about.ids().front(),
           about.failure().signature, about.example().subject, about.placed, one.is_new()});
    }
    return {};
  }

  void add_notes() {
    const std::uint64_t findings = report_.conclusion.findings;
    std::vector<std::string>& notes = report_.notes;
    notes = run_notes(report_.facts.tally,
                      {.has_findings = findings > 0, .has_lead_in = !report_.job.stream.lead_in.empty()});
    for (const auto* more : {&report_.options.notes, &report_.evidence.notes, &std::as_const(report_.baseline.notes)}) {
      notes.insert(notes.end(), more->begin(), more->end());
    }
    if (report_.facts.finished && count_in(report_.facts.tally, "cases") == 0) {
      notes.emplace_back("No case was checked, so this run proves nothing.");
    }
    if (findings > cap_) {
      notes.push_back(
          fmt::format("Only the first {} are written out; --max-findings=N raises that.", counted(cap_, "finding")));
    }
  }

  Result<> print_all(std::string_view summary) {
    print(stdout, summary);
    TRY(print_unlisted());
    std::fflush(stdout);
    if (const char* actions = std::getenv("GITHUB_ACTIONS"); actions != nullptr && actions == std::string("true")) {
      print(stderr, github_annotations(report_));
    }
    print(stderr, printable(terminal_text(report_)));
    return {};
  }

  // A terminal gets the classes instead.
  Result<> print_unlisted() {
    std::uint64_t left = std::min(cap_, report_.conclusion.new_findings + report_.conclusion.changed);
    if (left == 0 || (isatty(STDOUT_FILENO) != 0 && report_.job.case_filter.empty())) return {};
    return run_.for_each_finding([&](const Finding& finding) -> Result<> {
      if (left == 0 || std::ferror(stdout) != 0) return {};
      const Standing standing = ratchet_.standing(finding, loss_of(finding));
      if (standing == Standing::Known) return {};
      OrderedJson json = with_class(finding, classes_.of(finding).front());
      if (standing == Standing::Changed) json["change"] = "changed";
      if (const auto detail = report_.evidence.details.find(key_of(finding));
          detail != report_.evidence.details.end()) {
        const Explanation& full = detail->second;
        json.update({{"serialized", full.serialized},
                     {"expected", full.expected},
                     {"actual", full.actual},
                     {"cuts", full.cuts}});
      }
      print(stdout, json_line(json) + '\n');
      --left;
      return {};
    });
  }

  [[nodiscard]] Result<> write_reports(const fs::path& folder, std::string_view summary) const {
    TRY(write_file(folder / "classes.jsonl", class_lines(report_), permissions()));
    TRY(write_file(folder / "report.html", report_html(report_), permissions()));
    TRY(write_file(folder / "junit.xml", junit_xml(report_), permissions()));
    return write_file(folder / "summary.json", summary, permissions());
  }

  const FinishedRun& run_;
  Ratchet ratchet_;
  Report report_;
  std::uint64_t cap_;
  Classes classes_;
};

}  // namespace

Result<Conclusion> conclude(const FinishedRun& run, const ConcludeOptions& options) {
  const RunFacts& facts = run.facts();
  const Job job = TRY(decode_job(facts.job));
  // A shard may be empty, and so is the rerun of a clean run. Anything else that checks nothing is a mistake.
  if (facts.finished && !facts.selection && count_in(facts.tally, "cases") + count_in(facts.tally, "refused") == 0) {
    if (job.case_filter.empty()) return fail("no case was checked: the job has none that this codec's exports allow");
    return fail("no case was checked: none has {} in its identity", json_quote(job.case_filter));
  }
  if (options.out) TRY(check_out_folder(*options.out));
  const bool is_sound = facts.finished && count_in(facts.tally, "unblamed_deaths") == 0;
  Ratchet ratchet = TRY(Ratchet::open(is_sound ? options.baseline : BaselineOptions(), job, facts));
  const Evidence none;
  return Concluder({&run, options.evidence != nullptr ? options.evidence : &none}, job, options, std::move(ratchet))
      .conclude();
}

}  // namespace markproof
