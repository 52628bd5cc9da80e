#include "results/report/html.hpp"

#include <algorithm>
#include <vector>

#include "base/align.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "results/report/comparison.hpp"

namespace markproof::html {

namespace {

constexpr std::string_view kStyleSheet = R"(
:root { color-scheme: light dark; --ink: #1c2128; --paper: #fff; --panel: #f5f6f8; --line: #d5dae0; --dim: #5c6672;
  --bad: #b3261e; --good: #17692f; --gone: #ffe1de; --come: #d9f5df; --link: #0b57b8;
  --warn: #8a5a00; --hover: #eef3fb }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ec; --paper: #14171b; --panel: #1e2329; --line: #39414a;
  --dim: #9ba6b2; --bad: #ff8f87; --good: #72d68a; --gone: #512320; --come: #1c4027; --link: #84b9ff;
  --warn: #e8b85c; --hover: #1a2330 } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 72rem;
  margin: 0 auto; padding: 1rem 1.5rem 4rem }
h1 { font-size: 1.45rem; margin: .5rem 0 .2rem } h2 { font-size: 1.15rem; margin: 2rem 0 .5rem }
h3 { font-size: 1rem; margin: 0 0 .3rem; overflow-wrap: anywhere }
h4 { font-size: .8rem; margin: .8rem 0 .2rem; color: var(--dim) }
h3, p, td { white-space: pre-wrap }
a { color: var(--link) } p { margin: .3rem 0; overflow-wrap: anywhere } summary { cursor: pointer; margin-top: .6rem }
pre, code, .diff td { font: 13px/1.4 ui-monospace, "DejaVu Sans Mono", monospace; white-space: pre-wrap;
  overflow-wrap: anywhere; unicode-bidi: isolate }
pre { background: var(--panel); margin: 0; padding: .5rem .7rem; border-radius: 4px; max-height: 28rem; overflow: auto }
pre.copy { user-select: all } pre i { font-style: normal; color: var(--link) }
table { border-collapse: collapse } th { text-align: left; font-size: .8rem; color: var(--dim) }
.list { width: 100% } .list td, .list th { padding: .25rem .8rem .25rem 0; border-bottom: 1px solid var(--line);
  vertical-align: top; overflow-wrap: anywhere }
.list .number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
.list .rule { white-space: nowrap } .bad { color: var(--bad) } .good { color: var(--good) } .dim { color: var(--dim) }
section { border: 1px solid var(--line); border-radius: 6px; padding: 1rem; margin: 1rem 0 }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 0 1rem } .pair > * { min-width: 0 }
.diff { width: 100%; table-layout: fixed; margin-top: .8rem } .diff td { background: var(--panel); padding: 0 .7rem;
  vertical-align: top } .diff td.gone { background: var(--gone) } .diff td.come { background: var(--come) }
.lines > span { display: block } .lines > .gone { background: var(--gone) } .lines > .come { background: var(--come) }
mark { color: inherit; background: #8884; font-weight: 700 }
.chunk { border: 1px solid var(--link); border-radius: 3px; padding: 0 2px; margin-right: 4px }
.scroll { overflow-x: auto } .map td { border: 1px solid var(--line); min-width: 1.9rem; text-align: center;
  font-size: 11px } .map th { padding: .1rem .4rem } .map code { white-space: pre }
.map thead th { vertical-align: bottom } .map thead code { writing-mode: vertical-rl }
)";

constexpr std::size_t kContextLines = 8;

using Lines = std::vector<std::string_view>;

using LineRun = std::span<const std::string_view>;

std::string diff_cell(std::string_view style, LineRun lines, std::size_t index) {
  if (index >= lines.size()) return "<td></td>";
  return fmt::format("<td{}>{}</td>", style, text(lines[index]));
}

std::string changed_rows(LineRun gone, LineRun come) {
  std::string rows;
  for (std::size_t row = 0; row < std::max(gone.size(), come.size()); ++row) {
    rows += "<tr>" + diff_cell(" class=\"gone\"", gone, row) + diff_cell(" class=\"come\"", come, row) + "</tr>\n";
  }
  return rows;
}

std::string equal_rows(LineRun same) {
  std::string rows;
  for (std::size_t row = 0; row < same.size(); ++row) {
    if (row == kContextLines && same.size() > 3 * kContextLines) {
      const std::size_t folded = same.size() - 2 * kContextLines;
      rows += fmt::format("<tr><td colspan=\"2\" class=\"dim\">({} equal lines)</td></tr>\n", folded);
      row += folded;
    }
    rows += fmt::format("<tr>{0}{0}</tr>\n", diff_cell("", same, row));
  }
  return rows;
}

}  // namespace

std::string page(std::string_view title, std::string_view body, std::string_view more_style) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>{}{}</style>
</head>
<body>
{}</body>
</html>
)",
                     text(title), kStyleSheet, more_style, body);
}

std::string text(std::string_view raw) { return escape_markup(spelled_out(raw)); }

std::string verbatim(std::string_view raw) { return escape_markup(printable(raw)); }

std::string visible(std::string_view raw) {
  std::string out;
  std::size_t spaces_end = 0;
  for (std::size_t at = 0, length = 1; at < raw.size(); at += length) {
    for (length = 1; at + length < raw.size() && is_continuation(raw[at + length]);) ++length;
    const std::string_view character = raw.substr(at, length);
    if (character == " " && at >= spaces_end) spaces_end = std::min(raw.find_first_not_of(' ', at), raw.size());
    if (character == "\n") {
      out += "<i>↵</i>\n";
    } else if (character == " " && (at == 0 || spaces_end == raw.size() || raw[spaces_end] == '\n')) {
      out += "<i>·</i>";
    } else {
      const std::string spelled = character == "\t" ? "\\t" : spelled_out(character);
      out += spelled == character ? escape_markup(character) : "<i>" + spelled + "</i>";
    }
  }
  return out;
}

std::string side_by_side(std::string_view left_title, std::string_view left, std::string_view right_title,
                         std::string_view right) {
  const Lines before = lines_in(left);
  const Lines after = lines_in(right);
  const std::vector<std::size_t> matches = align_texts(before, after);
  std::string rows;
  for (std::size_t from = 0, to = 0; from < before.size() || to < after.size();) {
    std::size_t next = from;
    while (next < before.size() && matches[next] == kUnpaired) ++next;
    const std::size_t next_to = next < before.size() ? matches[next] : after.size();
    rows += changed_rows(LineRun(before).subspan(from, next - from), LineRun(after).subspan(to, next_to - to));
    for (from = next, to = next_to; from < before.size() && matches[from] == to; ++from) ++to;
    rows += equal_rows(LineRun(before).subspan(next, from - next));
  }
  return fmt::format("<table class=\"diff\"><tr><th>{}</th><th>{}</th></tr>\n{}</table>\n", text(left_title),
                     text(right_title), rows);
}

}  // namespace markproof::html
