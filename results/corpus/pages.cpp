// ir-roundtrip.html and the pages in ir-diffs/.
#include <algorithm>
#include <map>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "jobs/parts/job_workload.hpp"
#include "jobs/rules/registry.hpp"
#include "results/corpus/outputs.hpp"
#include "results/report/html.hpp"
#include "results/triage/explainer.hpp"

namespace markproof::corpus {

namespace {

namespace fs = std::filesystem;

constexpr std::size_t kFileNameBytes = 150;
constexpr std::string_view kLinkToOverview = R"(<p><a href="../ir-roundtrip.html">All fixtures</a></p>)";

// Each has the rules whose names start with it.
constexpr std::array<std::string_view, 4> kRoundTripColumns{"R1", "R2", "R3", "R4"};

// Storage is mostly one long line. A line for each block, with the page's own line ends kept, makes a diff readable.
std::string with_a_line_a_block(std::string_view text) {
  std::string lines(text);
  for (const std::string_view tag : {"<p", "<h", "<li", "<ul", "<ol", "<t", "<blockquote", "<ac:structured-macro",
                                     "<ac:layout", "<ac:task>", "<ac:image", "<ac:adf-"}) {
    lines = replace_all(lines, fmt::format(">{}", tag), fmt::format(">\n{}", tag));
  }
  return lines;
}

std::string failure_section(const Finding& finding, const std::optional<Explanation>& found) {
  std::string section = fmt::format("<section><h3 class=\"bad\">{}</h3>\n<p>{}</p>\n", html::text(finding.rule),
                                    html::text(finding.detail));
  if (found && (!found->expected.empty() || !found->actual.empty())) {
    section +=
        html::side_by_side("Before", with_a_line_a_block(found->expected), "After", with_a_line_a_block(found->actual));
  }
  if (found && !found->serialized.empty()) {
    section += fmt::format("<details><summary>The Markdown in between</summary><pre>{}</pre></details>\n",
                           html::visible(found->serialized));
  }
  return section + "</section>\n";
}

struct FailedFixture {
  std::vector<Finding> findings;
  std::string file;  // in ir-diffs/

  [[nodiscard]] bool failed(const Rule& rule) const {
    return std::ranges::count(findings, rule.name, &Finding::rule) > 0;
  }
};

class PageWriter {
 public:
  PageWriter(const CorpusRun& run, const Job& job, fs::path folder, bool may_run_codec)
      : run_(run), job_(job), folder_(std::move(folder)), may_run_codec_(may_run_codec) {}

  Result<> write() {
    TRY(run_.stored().for_each_finding([this](const Finding& finding) {
      if (finding.source.empty()) failed_[finding.identity].findings.push_back(finding);
      return Result<>();
    }));
    TRY(write_diffs());
    return write_file_with(
        folder_ / "ir-roundtrip.html", [this](std::FILE* file) { return write_overview(file); },
        job_.input_permissions());
  }

 private:
  // One flat name, of characters that need no quoting in a path or a link.
  std::string file_name_for(std::string_view name) {
    std::string flat;
    for (const char c : name) flat += c == '/' ? "__" : std::string(1, is_alnum(c) || c == '.' || c == '-' ? c : '_');
    flat.erase(0, std::max(flat.size() - std::min(flat.size(), kFileNameBytes), flat.find_first_not_of("._")));
    if (!file_names_.insert(ascii_lower(flat)).second) flat += fmt::format("-{:08x}", hash_text(name) >> 32);
    return flat + ".html";
  }

  // A diff that an earlier run left would show a failure that is gone.
  Result<> remove_old_diffs() const {
    std::error_code error;
    for (const fs::path& old : fs::directory_iterator(folder_ / "ir-diffs", error)) {
      // Any other file there is someone's own.
      if (!fs::is_regular_file(old, error) || !read_file(old).value_or("").contains(kLinkToOverview)) continue;
      if (!fs::remove(old, error) && error) return fail("cannot remove {}: {}", old.string(), error.message());
    }
    return {};
  }

  Result<> write_diffs() {
    TRY(remove_old_diffs());
    if (failed_.empty()) return {};
    const auto workload = TRY(make_workload(job_));
    Explainer explainer(*workload, job_.codec, UINT64_MAX);
    for (auto& [name, fixture] : failed_) {
      fixture.file = file_name_for(name);
      const auto subject = workload->case_at(fixture.findings.front().index).value_or(std::nullopt);
      std::string body = fmt::format("{}\n<h1>{}</h1>\n", kLinkToOverview, html::text(name));
      const bool can_repeat = may_run_codec_ && subject && !fixture.failed(kCorpusThrows);
      for (const Finding& finding : fixture.findings) {
        body += failure_section(finding, can_repeat ? explainer.explain(*subject, finding.rule) : std::nullopt);
      }
      TRY(write_file(folder_ / "ir-diffs" / fixture.file, html::page(name, body), job_.input_permissions()));
    }
    return {};
  }

  [[nodiscard]] std::string verdict_cell(std::string_view column, const Fixture& fixture,
                                         const FailedFixture& failures) const {
    std::string modes;
    bool ran = false;
    for (const Rule* rule : all_rules()) {
      if (!rule->name.starts_with(ascii_lower(column) + "-")) continue;
      ran = ran || (rule->cases.has(fixture.kind) && run_.ran(*rule));
      if (failures.failed(*rule)) modes += fmt::format("{}{}", modes.empty() ? "" : "<br>", rule->name.substr(3));
    }
    if (!modes.empty()) return fmt::format("<td class=\"bad rule\">{}</td>", modes);
    // A fixture that could not be read, or on which the codec threw, did not reach every rule.
    ran = ran && !failures.failed(kCorpusRead) && !failures.failed(kCorpusThrows);
    return ran ? "<td class=\"good rule\">pass</td>" : "<td class=\"dim\">-</td>";
  }

  [[nodiscard]] std::string score_cells(std::size_t index) const {
    const FixtureFigures figures = run_.figures(index);
    const bool scored =
        run_.fixtures()[index].kind == CaseKind::Page && run_.ran(kR3Normalising) && figures.unscored == 0;
    std::string cells;
    for (const Metric& metric : kMetrics) {
      const Score score = figures.metrics.*metric.score;
      const bool low = !shortfall(metric, score, storage::kPageFloor).empty();
      cells += fmt::format("<td class=\"number{}\">{}</td>", low ? " bad" : "", scored ? shown_score(score) : "-");
    }
    return cells;
  }

  [[nodiscard]] std::string row(std::size_t index, const FailedFixture& failures) const {
    const Fixture& fixture = run_.fixtures()[index];
    std::string cells = failures.findings.empty()
                            ? html::text(fixture.name)
                            : fmt::format("<a href=\"ir-diffs/{}\">{}</a>", failures.file, html::text(fixture.name));
    if (failures.failed(kCorpusRead)) cells += " <span class=\"bad\">cannot be read</span>";
    if (failures.failed(kCorpusThrows)) cells += " <span class=\"bad\">the codec failed</span>";
    cells += "</td>";
    for (const std::string_view column : kRoundTripColumns) cells += verdict_cell(column, fixture, failures);
    const FixtureFigures figures = run_.figures(index);
    const std::string raw =
        figures.fallbacks == 0 ? "" : fmt::format("{}, from line {}", figures.fallbacks, figures.first_fallback_line);
    return fmt::format("<tr><td>{}{}<td class=\"number{}\">{}</td></tr>\n", cells, score_cells(index),
                       failures.failed(kCorpusFallback) ? " bad" : "", raw);
  }

  [[nodiscard]] std::string heading() const {
    const bool clean = failed_.empty() && run_.corpus_findings().empty();
    std::string text = fmt::format(
        "<h1>Round trips: <span class=\"{}\">{} of {} with findings</span></h1>\n"
        "<p class=\"dim\">Job {}, codec {}. <a href=\"report.html\">Findings by class, and the baseline</a></p>\n",
        clean ? "good" : "bad", with_commas(failed_.size()), counted(count_in(run_.counts(), "files"), "fixture"),
        html::text(job_.name), html::text(job_.codec.command.empty() ? job_.codec.name : job_.codec.command));
    for (const std::string& note : corpus_notes(run_)) text += fmt::format("<p>{}</p>\n", html::text(note));
    if (!run_.is_whole()) text += "<p>This run checked a part of the corpus, so only failures are listed.</p>\n";
    if (!run_.corpus_findings().empty()) text += "<h2>The corpus as a whole</h2>\n";
    for (const Finding& finding : run_.corpus_findings()) {
      text += fmt::format("<p><span class=\"bad\">{}</span>: {}</p>\n", finding.rule, html::text(finding.detail));
    }
    text += "<h2>Fixtures</h2>\n<table class=\"list\"><tr><th>Fixture</th>";
    for (const std::string_view column : kRoundTripColumns) text += fmt::format("<th>{}</th>", column);
    for (const Metric& metric : kMetrics) text += fmt::format("<th class=\"number\">{}</th>", metric.title);
    return text + "<th class=\"number\">Kept raw</th></tr>\n";
  }

  // Failures come first. The rows go straight to the file: there may be very many.
  Result<> write_overview(std::FILE* file) const {
    const auto put = [file](std::string_view text) { std::fwrite(text.data(), 1, text.size(), file); };
    const std::string frame = html::page("markproof: round trips", heading() + "</table>\n");
    const std::size_t rows_at = frame.rfind("</table>");
    put(std::string_view(frame).substr(0, rows_at));
    for (const bool failures : {true, false}) {
      for (std::size_t index = 0; index < run_.fixtures().size() && (failures || run_.is_whole()); ++index) {
        const auto found = failed_.find(run_.fixtures()[index].name);
        if ((found != failed_.end()) != failures || !was_checked(index)) continue;
        put(failures ? row(index, found->second) : row(index, {}));
      }
    }
    put(std::string_view(frame).substr(rows_at));
    return {};
  }

  [[nodiscard]] bool was_checked(std::size_t index) const {
    return run_.counts().contains(run_.fixtures()[index].kind == CaseKind::Page ? "pages" : "markdown_files");
  }

  const CorpusRun& run_;
  const Job& job_;
  fs::path folder_;
  bool may_run_codec_;
  std::map<std::string, FailedFixture, std::less<>> failed_;
  std::set<std::string> file_names_;
};

}  // namespace

Result<> write_pages(const CorpusRun& run, const Job& job, const fs::path& folder, bool may_run_codec) {
  return PageWriter(run, job, folder, may_run_codec).write();
}

}  // namespace markproof::corpus
