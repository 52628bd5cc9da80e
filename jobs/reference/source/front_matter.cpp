#include <algorithm>
#include <iterator>

#include "base/text.hpp"
#include "jobs/reference/source/extensions.hpp"
#include "jobs/reference/source/layout.hpp"

namespace markproof::reference {

namespace {

// A line that starts a YAML mapping.
bool is_yaml_key(std::string_view line) {
  const bool starts_key = !std::string_view(" \t-*+>[{|`!&<\\=~:").contains(line[0]);
  return starts_key && (line.ends_with(':') || line.contains(": ") || line.contains(":\t"));
}

// A formatter may respell YAML. remark's school keeps a line's words, and whether it is indented.
std::string respelled_yaml(std::string_view line) {
  std::string words = is_space(line[0]) ? " " : "";
  std::ranges::copy_if(line, std::back_inserter(words), [](char c) { return !is_space(c) && c != '"' && c != '\''; });
  return words;
}

}  // namespace

std::string take_front_matter(std::string& text, School school) {
  const bool toml = school == School::GitHub && text.starts_with("+++");
  if (!toml && !text.starts_with("---")) return "";
  const std::vector<SourceLine> lines = source_lines(text);
  const auto whole = [&](const SourceLine& line) {
    return std::string_view(text).substr(line.begin, line.end - line.begin);
  };
  if (whole(lines[0]).size() != 3) return "";
  bool is_data = toml || school == School::Remark;
  std::string data;
  for (std::size_t n = 1; n < lines.size(); ++n) {
    const std::string_view line = whole(lines[n]);
    if (line == whole(lines[0]) || (school == School::GitHub && !toml && is_data && line == "...")) {
      if (!is_data && n > 1) return "";
      text.erase(0, n + 1 < lines.size() ? lines[n + 1].begin : text.size());
      return concat(
          {toml ? "<md-front-matter toml>" : "<md-front-matter>", escape_markup(data), "</md-front-matter>\n"});
    }
    if (!is_data && !line.empty() && line[0] != '#') {
      if (!is_yaml_key(line)) return "";
      is_data = true;
    }
    if (school == School::GitHub) data.append(line) += '\n';
    if (school == School::Remark && !line.empty()) data.append(respelled_yaml(line)) += '\n';
  }
  return "";
}

}  // namespace markproof::reference
