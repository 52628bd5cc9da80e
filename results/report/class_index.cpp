#include "results/report/class_index.hpp"

#include <algorithm>
#include <numeric>

#include "base/clipped.hpp"
#include "base/wording.hpp"
#include "results/report/comparison.hpp"
#include "results/report/html.hpp"
#include "results/triage/harm.hpp"

namespace markproof::html {

namespace {

constexpr std::size_t kIndexCellBytes = 120;
constexpr std::size_t kIndexCellLines = 5;

constexpr std::string_view kIndexStyle = R"(
.controls { display: flex; flex-wrap: wrap; gap: .4rem 1rem; margin: .6rem 0; color: var(--dim) }
select { font: inherit; max-width: 14rem } .classes { display: flex; flex-direction: column; counter-reset: shown }
.class { border-bottom: 1px solid var(--line); counter-increment: shown } .class > div { padding: 0 0 1rem }
.class > summary, .columns { display: grid; grid-template-columns: 3.2rem 6.2rem 1fr 1fr 1.2fr 4.6rem; gap: .2rem .7rem;
  align-items: start; margin: 0; padding: .4rem 0 } .class > summary > * { min-width: 0; overflow-wrap: anywhere }
.class > summary:hover, .class[open] > summary { background: var(--hover) } .class > summary pre { padding: .15rem .4rem }
.columns { font-size: .8rem; font-weight: 600; color: var(--dim); border-bottom: 2px solid var(--line) }
.columns label { cursor: pointer; white-space: nowrap } .columns input { position: absolute; opacity: 0 }
.columns label:has(:checked) { color: var(--ink) } .columns label:has(:checked)::after { content: " ▾" }
.columns label:has(:focus-visible) { outline: 2px solid var(--link) } .count { text-align: right }
.rank::before { content: "▸ "; color: var(--dim) } [open] > summary > .rank::before { content: "▾ " }
.rank { white-space: nowrap } .what small { display: block; color: var(--dim) }
.severity { font-size: .8rem; font-weight: 600; border-radius: 1rem; padding: .1rem .55rem; border: 1px solid }
.crash { background: var(--bad); color: var(--paper); border-color: var(--bad) } .content { color: var(--bad) }
.structure { color: var(--warn) } .whitespace { color: var(--dim) } .shown::before { content: counter(shown) }
.shown { order: 1000000; color: var(--dim) }
@media (max-width: 44rem) {
  body { padding: .6rem .7rem 3rem } .pair { grid-template-columns: 1fr } .list .rule { white-space: normal }
  .columns { display: flex; flex-wrap: wrap; gap: .3rem 1rem } .columns::before { content: "Sort by" }
  .class > summary { grid-template-columns: 2.6rem 1fr 2.6rem 1fr; grid-template-areas: "r v c c" "w w w w" "s s t t" }
  .class > summary > .rank { grid-area: r } .class > summary > .harm { grid-area: v } .class > summary > .count { grid-area: c }
  .class > summary > .what { grid-area: w } .class > summary > .source { grid-area: s } .class > summary > .saved { grid-area: t }
  .source::before, .saved::before { font-size: .75rem; color: var(--dim); content: "Source" } .saved::before { content: "Saved as" }
}
)";

struct Column {
  std::string_view name;
  std::string_view title;
  std::string (*key)(const ClassReport& one);
};

// In the order of a row's cells. Classes that a column does not tell apart keep their rank.
constexpr std::array kColumns{
    Column{"rank", "Rank", [](const ClassReport&) { return std::string(); }},
    Column{"harm", "Severity",
           [](const ClassReport& one) { return std::to_string(static_cast<int>(one.about.harm())); }},
    Column{"source", "Source", [](const ClassReport& one) { return source_text(one.about.example()); }},
    Column{"saved", "Saved as", [](const ClassReport& one) { return one.about.example().explanation.serialized; }},
    Column{"what", "Rule and failure",
           [](const ClassReport& one) { return one.about.failure().rule + ' ' + one.about.failure().signature; }},
    Column{"count", "Findings",
           [](const ClassReport& one) { return fmt::format("{:020}", UINT64_MAX - one.findings); }},
};

struct Filter {
  std::string_view name;
  std::vector<std::string> (*values)(const ClassReport& one);
};

constexpr std::array kFilters{
    Filter{"severity", [](const ClassReport& one) { return std::vector{std::string(name_of(one.about.harm()))}; }},
    Filter{"rule",
           [](const ClassReport& one) {
             std::vector<std::string> rules;
             for (const auto& [rule, count] : one.by_rule) rules.push_back(rule);
             return rules;
           }},
    Filter{"construct", [](const ClassReport& one) { return one.about.constructs; }},
};

// What each row's element carries for the style sheet to go by.
struct RowMarks {
  std::string classes;
  std::string places;
};

// A choice hides the rows that lack its class. Values may be users' text, so they go by number.
void add_filter(Styled& index, std::vector<RowMarks>& marks, const Filter& filter,
                std::span<const ClassReport> classes) {
  std::vector<std::pair<std::string, std::vector<std::size_t>>> choices;
  for (std::size_t row = 0; row < classes.size(); ++row) {
    for (const std::string& value : filter.values(classes[row])) {
      auto choice = std::ranges::find(choices, value, [](const auto& one) { return one.first; });
      if (choice == choices.end()) choice = choices.insert(choice, {value, {}});
      choice->second.push_back(row);
    }
  }
  if (filter.name != kFilters.front().name) std::ranges::sort(choices);
  index.body += fmt::format(R"(<select id="{0}" aria-label="Filter by {0}"><option>Any {0}</option>)", filter.name);
  for (std::size_t number = 0; const auto& [value, rows] : choices) {
    const std::string mark = fmt::format("{}-{}", filter.name, ++number);
    index.body += fmt::format(R"(<option value="{}">{} ({})</option>)", mark, text(value), rows.size());
    index.style += fmt::format("body:has([value={0}]:checked) .class:not(.{0}) {{ display: none }}\n", mark);
    for (const std::size_t row : rows) marks[row].classes += ' ' + mark;
  }
  index.body += "</select>\n";
}

// Each row knows its place under each column, and the chosen column's becomes its `order`.
void add_column(Styled& index, std::vector<RowMarks>& marks, const Column& column,
                std::span<const ClassReport> classes) {
  std::vector<std::pair<std::string, std::size_t>> keys;
  for (const ClassReport& one : classes) keys.emplace_back(column.key(one), keys.size());
  std::ranges::sort(keys);
  for (std::size_t place = 0; const auto& [key, row] : keys)
    marks[row].places += fmt::format("--{}:{};", column.name, place++);
  index.body += fmt::format(R"(<label{0}><input type="radio" name="sort" id="by-{1}"{2}>{3}</label>)",
                            column.name == "count" ? R"( class="count")" : "", column.name,
                            &column == kColumns.data() ? " checked" : "", column.title);
  index.style += fmt::format("body:has(#by-{0}:checked) .class {{ order: var(--{0}) }}\n", column.name);
}

std::string text_cell(std::string_view name, std::string_view whole) {
  if (whole.size() > 1 && whole.ends_with('\n')) whole.remove_suffix(1);
  const auto lines = lines_in(whole);
  const std::size_t bytes =
      lines.size() > kIndexCellLines ? lines[kIndexCellLines].data() - whole.data() : whole.size();
  // A browser drops a newline that follows <pre>, so give it one to drop.
  return fmt::format("<div class=\"{}\"><pre class=\"cell\">\n{}</pre></div>", name,
                     whole.empty() ? "<i>nothing</i>" : visible(clipped(whole, std::min(bytes, kIndexCellBytes))));
}

std::string summary_cells(const Report& report, const ClassReport& one, std::size_t rank) {
  const Example& example = one.about.example();
  const auto saved = saved_text(example);
  std::string remarks = text(one.about.failure().rule);
  if (one.by_rule.size() > 1) remarks += fmt::format(" and {} more", one.by_rule.size() - 1);
  if (!one.about.placed) remarks += ", <b>unplaced</b>";
  if (one.found_before) remarks += ", found before";
  if (report.has_baseline)
    remarks += one.unlisted == 0 ? ", in the baseline"
                                 : fmt::format(", <b class=\"bad\">{} new</b>", with_commas(one.unlisted));
  return fmt::format(
      R"(<span class="rank">{0}</span><span class="harm"><span class="severity {1}">{1}</span></span>{2}{3})"
      R"(<span class="what">{4}<small>{5}</small></span><span class="count">{6}</span>)",
      rank, name_of(one.about.harm()),
      text_cell("source", example.subject.source.empty() ? example.found_in : source_text(example)),
      saved ? text_cell("saved", *saved) : "<div></div>", text(one.about.failure().signature), remarks,
      with_commas(one.findings));
}

}  // namespace

Styled class_index(const Report& report,
                   const std::function<std::string(const ClassReport&, std::size_t rank)>& details) {
  const std::vector<ClassReport>& classes = report.classes;
  if (classes.empty()) return {};
  Styled index{std::string(kIndexStyle), "<h2>Classes</h2>\n<div class=\"controls\">\n"};
  std::vector<RowMarks> marks(classes.size());
  for (const Filter& filter : kFilters) add_filter(index, marks, filter, classes);
  index.body += "</div>\n<div class=\"columns\">";
  for (const Column& column : kColumns) add_column(index, marks, column, classes);
  index.body += "</div>\n<div class=\"classes\">\n";
  for (std::size_t row = 0; row < classes.size(); ++row) {
    index.body += fmt::format(
        "<details class=\"class{}\" id=\"class-{}\" style=\"{}\"><summary>{}</summary>\n<div>{}</div></details>\n",
        marks[row].classes, row + 1, marks[row].places, summary_cells(report, classes[row], row + 1),
        details(classes[row], row + 1));
  }
  index.body += fmt::format("<p class=\"shown\"> of {} shown</p>\n</div>\n", classes.size());
  return index;
}

}  // namespace markproof::html
