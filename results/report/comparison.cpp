#include "results/report/comparison.hpp"

#include <algorithm>
#include <ranges>

#include "base/align.hpp"
#include "base/text.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/reference/document_html.hpp"
#include "jobs/reference/reading.hpp"
#include "results/shrink/specimen.hpp"
#include "results/triage/family.hpp"
#include "results/triage/harm.hpp"

namespace markproof {

namespace {

// The two lines, with what they share at either end set apart.
std::pair<DiffLine, DiffLine> marked_pair(std::string_view before, std::string_view after) {
  std::size_t start = std::ranges::mismatch(before, after).in1 - before.begin();
  while (start > 0 && start < before.size() && is_continuation(before[start])) --start;
  const auto old_rest = std::views::reverse(before.substr(start));
  std::size_t end = std::ranges::mismatch(old_rest, std::views::reverse(after.substr(start))).in1 - old_rest.begin();
  while (end > 0 && is_continuation(before[before.size() - end])) --end;
  const auto cut = [&](DiffLine::Side side, std::string_view line) {
    return DiffLine{side, std::string(line.substr(0, start)),
                    std::string(line.substr(start, line.size() - start - end)),
                    std::string(line.substr(line.size() - end))};
  };
  return {cut(DiffLine::Side::Before, before), cut(DiffLine::Side::After, after)};
}

void add_hunk(std::vector<DiffLine>& lines, std::span<const std::string_view> gone,
              std::span<const std::string_view> come) {
  std::vector<DiffLine> after;
  for (std::size_t at = 0; at < std::max(gone.size(), come.size()); ++at) {
    auto [old_line, new_line] = marked_pair(at < gone.size() ? gone[at] : "", at < come.size() ? come[at] : "");
    if (at < gone.size()) lines.push_back(std::move(old_line));
    if (at < come.size()) after.push_back(std::move(new_line));
  }
  std::ranges::move(after, std::back_inserter(lines));
}

std::string with_a_line_for_each_block(std::string html) {
  for (const char* closing :
       {"</p>", "</li>", "</tr>", "</pre>", "</ul>", "</ol>", "</table>", "</blockquote>", "<hr>"}) {
    for (const char* next : {"<p", "<h", "<li", "<tr", "<ul", "<ol", "<table", "<blockquote"}) {
      html = replace_all(html, concat({closing, next}), concat({closing, "\n", next}));
    }
  }
  return html;
}

}  // namespace

std::vector<std::string_view> lines_in(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const auto line : std::views::split(text, '\n')) lines.emplace_back(line.begin(), line.end());
  return lines;
}

std::vector<DiffLine> diff_lines(std::string_view before, std::string_view after) {
  const auto old_lines = lines_in(before);
  const auto new_lines = lines_in(after);
  std::vector<DiffLine> lines;
  std::size_t done = 0;
  const auto keep_up_to = [&](std::size_t end) {
    for (; done < end; ++done) lines.push_back({.start = std::string(old_lines[done])});
  };
  for (const Hunk& hunk : hunks_of(align_texts(new_lines, old_lines), old_lines.size())) {
    keep_up_to(hunk.before_begin);
    add_hunk(lines, std::span(old_lines).first(hunk.before_end).subspan(hunk.before_begin),
             std::span(new_lines).first(hunk.after_end).subspan(hunk.after_begin));
    done = hunk.before_end;
  }
  keep_up_to(old_lines.size());
  return lines;
}

std::string source_text(const Example& example) {
  const Case& subject = example.subject;
  return subject.kind == CaseKind::Document ? markdown::write(shrink::tree_of(subject.kind, subject.source))
                                            : subject.source;
}

std::optional<std::string> saved_text(const Example& example) {
  const Explanation& shown = example.explanation;
  const bool saved_as_nothing =
      area_of(shown.finding.rule) == Area::Saving && !shown.finding.fault && !example.trigger.empty();
  // A renderer leaves its HTML there.
  if (area_of(shown.finding.rule) == Area::Other && !shown.finding.fault) return std::nullopt;
  return shown.serialized.empty() && !saved_as_nothing ? std::nullopt : std::optional(shown.serialized);
}

std::vector<DiffLine> reader_diff(const Example& example, const Job& job) {
  const Explanation& shown = example.explanation;
  const auto saved = area_of(shown.finding.rule) == Area::Saving ? saved_text(example) : std::nullopt;
  const auto read = [&](std::string_view text) {
    return reference::view_of_markdown(text, job.dialect.value_or(Dialect::all()));
  };
  const auto view = [](std::string_view side) {
    const auto html = html_in(side);
    return html ? reference::view_of_html(*html) : std::nullopt;
  };
  auto before = saved ? read(example.subject.source) : std::nullopt;
  if (saved && example.subject.kind == CaseKind::Document) {
    before = reference::view_of_html(
        reference::html_of_document(shrink::tree_of(CaseKind::Document, example.subject.source)));
  }
  auto after = saved ? read(*saved) : std::nullopt;
  if (before == after) std::tie(before, after) = std::pair(view(shown.expected), view(shown.actual));
  if (!before || !after || before == after) return {};
  return diff_lines(with_a_line_for_each_block(html_of(*before)), with_a_line_for_each_block(html_of(*after)));
}

}  // namespace markproof
