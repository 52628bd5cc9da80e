#include <algorithm>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "jobs/reference/source/extensions.hpp"
#include "jobs/reference/source/layout.hpp"

namespace markproof::reference {

namespace {

constexpr std::string_view kMacroStart = "{{confluence";

// Where the dollars of one paragraph, heading or cell are.
using Dollars = std::span<const std::size_t>;

// A later line of the math has its containers' markers before it.
void add_math(StandIns& source, std::size_t begin, std::size_t end, std::size_t fence, bool display) {
  std::string_view math = std::string_view(source.text()).substr(begin + fence, end - begin - 2 * fence);
  std::string lines;
  for (auto newline = math.find('\n'); newline != std::string_view::npos; newline = math.find('\n')) {
    lines += math.substr(0, newline + 1);
    math.remove_prefix(std::min(math.find_first_not_of(" \t>", newline + 1), math.size()));
  }
  source.add_inline(begin, end, html_of_math(lines.append(math), display));
}

// `$a$` has no space inside its ends and no letter or digit outside them. Code outranks it, except in $`a`$.
void pair_narrowly(StandIns& source, Dollars dollars) {
  const std::string& text = source.text();
  for (std::size_t n = 0; n + 1 < dollars.size(); ++n) {
    const std::size_t begin = dollars[n];
    const std::size_t fence = dollars[n + 1] == begin + 1 ? 2 : 1;
    if (n + 2 * fence > dollars.size() || (begin > 0 && is_alnum(text[begin - 1]))) continue;
    const std::size_t closer = dollars[n + fence];
    const std::string_view math = std::string_view(text).substr(begin + fence, closer - begin - fence);
    const bool quoted = math.size() > 2 && math.starts_with('`') && math.ends_with('`') &&
                        math.find_first_of("`$", 1) == math.size() - 1;
    if (trim(math).empty() || (math.contains('`') && !quoted)) continue;
    const bool closes = fence == 2 ? dollars[n + 3] == closer + 1 : trim(math) == math && !is_alnum(text[closer + 1]);
    if (!closes) continue;
    add_math(source, begin, closer + fence, fence, fence == 2);
    n += 2 * fence - 1;
  }
}

// A run of dollars is closed by the next run of the same length, as backticks are.
void pair_broadly(StandIns& source, Dollars dollars) {
  std::vector<std::pair<std::size_t, std::size_t>> runs;  // where, and how long
  for (const std::size_t at : dollars) {
    if (runs.empty() || runs.back().first + runs.back().second != at) runs.emplace_back(at, 0);
    ++runs.back().second;
  }
  for (auto opener = runs.begin(); opener != runs.end(); ++opener) {
    // A backslash escapes a dollar outside math, and not inside it.
    if (is_escaped(source.text(), opener->first)) *opener = {opener->first + 1, opener->second - 1};
    const std::size_t length = opener->second;
    if (length == 0) continue;
    const auto closer = std::find_if(opener + 1, runs.end(), [&](const auto& run) { return run.second == length; });
    if (closer == runs.end()) continue;
    add_math(source, opener->first, closer->first + length, length, false);
    opener = closer;
  }
}

// Adds the macro that starts at `begin`, and returns where it ends. Returns `begin` if there is none.
std::size_t add_macro(StandIns& source, std::size_t begin) {
  const std::string_view text = source.text();
  const std::string_view name = text.substr(begin + kMacroStart.size());
  if (!name.starts_with(':') && !name.starts_with("-raw:")) return begin;
  const std::size_t name_end = text.find_first_of(" \t\n\"{}", begin + 2);
  const std::size_t end = name_end + attributes_length(text.substr(name_end));
  if (!text.substr(end).starts_with("}}")) return begin;
  source.add_inline(begin, end + 2, html_of_macro(text.substr(begin, end - begin)));
  return end + 2;
}

// A stand-in changes the text of a link such as `[$a$]`, which is also its label. So the label is spelled out after it.
void spell_out_labels(StandIns& source, const Layout& layout, Dialect dialect) {
  const std::string_view text = source.text();
  const auto is_syntax = [&](std::size_t at, char c) { return text[at] == c && layout.prose_at(at) == nullptr; };
  std::size_t open = std::string_view::npos;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((text[at] != '[' && text[at] != ']') || is_escaped(text, at)) continue;
    const std::size_t begin = std::exchange(open, is_syntax(at, '[') ? at : std::string_view::npos);
    if (begin == std::string_view::npos || !is_syntax(at, ']')) continue;
    const std::size_t sign = begin + std::min(text.substr(begin, at - begin).find_first_of("${"), at - begin);
    const bool collapsed = text.substr(at + 1).starts_with("[]");
    const bool has_target = is_syntax(at + 1, '(') || (is_syntax(at + 1, '[') && !collapsed);
    if (layout.prose_at(sign) == nullptr || has_target) continue;
    const std::string_view label = text.substr(begin + 1, at - begin - 1);
    if (label.find('$') == label.rfind('$') && !label.contains(kMacroStart)) continue;
    source.replace(at + 1, at + 1, "[");
    // As correct_cmark does to the definition's label.
    if (label.starts_with('^') && dialect.has(Feature::Footnotes)) source.add_gap(at + 1);
    source.replace(at + 1, at + (collapsed ? 3 : 1), concat({label, "]"}));
  }
}

}  // namespace

std::string html_of_math(std::string_view math, bool display) {
  if (math.size() > 2 && math.starts_with('`') && math.ends_with('`')) math = math.substr(1, math.size() - 2);
  return concat({display ? "<md-math display>" : "<md-math>", escape_markup(trim(math)), "</md-math>"});
}

std::string html_of_macro(std::string_view head) {
  return concat({"<md-macro>", escape_markup(normal_head(head)), "</md-macro>"});
}

std::size_t attributes_length(std::string_view text) {
  const auto is_name = [](char c) { return is_alnum(c) || std::string_view("_-:.").contains(c); };
  for (std::size_t done = 0;;) {
    done = std::min(text.find_first_not_of(" \t", done), text.size());
    std::size_t at = std::find_if_not(text.begin() + done, text.end(), is_name) - text.begin();
    if (at == done || !text.substr(at).starts_with("=\"")) return done;
    for (at += 2; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at) {
      if (text.substr(at).starts_with("\\\"") || text.substr(at).starts_with("\\\\")) ++at;
    }
    if (at == text.size() || text[at] != '"') return done;
    done = at + 1;
  }
}

std::string normal_head(std::string_view head) {
  std::vector<std::string> words{""};
  bool quoted = false;
  for (std::size_t at = 0; at < head.size(); ++at) {
    const char c = head[at];
    if (quoted && c == '\\' && at + 1 < head.size()) {
      // Before any other character a backslash stands for itself, as if it were doubled.
      const bool escapes = std::string_view("\\\"nr").contains(head[at + 1]);
      words.back() += escapes ? head.substr(at++, 2) : "\\\\";
    } else if (c == '"') {
      quoted = !quoted;
    } else if (quoted || !std::string_view(" \t{}").contains(c)) {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  std::sort(words.begin() + 1, words.end());
  std::string normal = words[0];
  for (const std::string& word : std::span(words).subspan(1)) {
    if (!word.empty()) normal += " " + word;
  }
  return normal;
}

void add_extension_inlines(StandIns& source, Dialect dialect, School school) {
  const std::string_view text = source.text();
  const bool math = dialect.has(Feature::Math) && text.find('$') != text.rfind('$');
  const bool macros = dialect.has(Feature::Confluence) && text.contains(kMacroStart);
  if (!math && !macros) return;

  std::vector<std::size_t> dollars;
  const auto pair_dollars = [&] {
    school == School::GitHub ? pair_narrowly(source, dollars) : pair_broadly(source, dollars);
    dollars.clear();
  };
  std::size_t leaf = 0;
  std::size_t taken = 0;  // text before it belongs to a macro or an address
  const Layout layout(source.text(), dialect);
  for (const Prose& prose : layout.prose()) {
    if (std::exchange(leaf, prose.leaf) != prose.leaf) pair_dollars();
    for (std::size_t at = prose.begin; at < prose.end; ++at) {
      if (at < taken) continue;
      const std::string_view rest = text.substr(at);
      const bool in_address = rest.starts_with("://") && dollars.size() % 2 == 0 && !is_escaped(text, at);
      if (in_address) taken = text.find_first_of(" \t\n<>]|", at);
      if (macros && rest.starts_with(kMacroStart) && !is_escaped(text, at)) taken = add_macro(source, at);
      if (math && rest[0] == '$' && (school == School::Remark || !is_escaped(text, at))) dollars.push_back(at);
    }
  }
  pair_dollars();
  if (text.contains("]:")) spell_out_labels(source, layout, dialect);
}

}  // namespace markproof::reference
