#include "cli/coverage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace markproof::cli {

namespace {

// What the terminal shows when coverage.lcov has the rest.
constexpr std::size_t kFilesShown = 15;
constexpr std::size_t kPlacesShown = 12;

struct Reach {
  std::size_t functions = 0;
  std::size_t functions_reached = 0;
  std::size_t lines = 0;
  std::size_t lines_reached = 0;

  void add(const FileCoverage& file) {
    functions += file.functions.size();
    functions_reached += std::ranges::count(file.functions, true, &FileCoverage::Function::reached);
    lines += file.lines.size();
    lines_reached += std::ranges::count_if(file.lines, [](const auto& line) { return line.second; });
  }
  [[nodiscard]] std::string in_words() const {
    return fmt::format("{} of {} and {} of {}", with_commas(functions_reached), counted(functions, "function"),
                       with_commas(lines_reached), counted(lines, "line"));
  }
};

Reach reach_of(const FileCoverage& file) {
  Reach reach;
  reach.add(file);
  return reach;
}

// The tracefile format of lcov's geninfo(1). Counts are 0 or 1.
std::string lcov_record(const FileCoverage& file) {
  std::string text = fmt::format("SF:{}\n", printable(replace_all(file.file, "\n", " ")));
  std::map<std::string, int> uses;
  for (const auto& function : file.functions) {
    // Names must differ within a file.
    std::string name = function.name.empty() ? "(anonymous)" : function.name;
    if (const int use = ++uses[name]; use > 1) name += fmt::format("_{}", use);
    text += fmt::format("FN:{},{}\nFNDA:{:d},{}\n", function.line, name, function.reached, name);
  }
  const Reach reach = reach_of(file);
  text += fmt::format("FNF:{}\nFNH:{}\n", reach.functions, reach.functions_reached);
  // Only the decisions that always went one way are known. Each is the way that was taken, and the one that was not.
  std::size_t branches = 0;
  for (const std::uint32_t line : file.missed_branches) {
    if (file.lines.contains(line)) text += fmt::format("BRDA:{0},{1},0,1\nBRDA:{0},{1},1,0\n", line, branches++);
  }
  text += fmt::format("BRF:{}\nBRH:{}\n", 2 * branches, branches);
  for (const auto& [line, reached] : file.lines) text += fmt::format("DA:{},{:d}\n", line, reached);
  return text + fmt::format("LF:{}\nLH:{}\nend_of_record\n", reach.lines, reach.lines_reached);
}

std::string listed(std::string_view title, std::vector<std::string> places, bool in_full) {
  if (places.empty()) return "";
  if (const std::size_t all = places.size(); !in_full && all > kPlacesShown) {
    places.resize(kPlacesShown);
    places.push_back(fmt::format("and {} more", all - kPlacesShown));
  }
  return fmt::format("    {} {}\n", title, fmt::join(places, ", "));
}

// Empty if all of the file was reached.
std::string describe_gaps(const FileCoverage& file, bool in_full) {
  std::vector<std::string> functions;
  for (const auto& [line, reached, name] : file.functions) {
    if (!reached)
      functions.push_back(name.empty() ? fmt::format("line {}", line) : fmt::format("{} (line {})", name, line));
  }
  std::vector<std::string> branches;
  for (const std::uint32_t line : std::set(file.missed_branches.begin(), file.missed_branches.end())) {
    branches.push_back(std::to_string(line));
  }
  if (functions.empty() && branches.empty()) return "";
  return fmt::format("  {}: {}\n{}{}", file.file, reach_of(file).in_words(),
                     listed("functions not reached:", functions, in_full),
                     listed("branches not taken, by line:", branches, in_full));
}

}  // namespace

Result<> report_coverage(const Job& job, const CodeSet& reached, const std::optional<std::string>& out) {
  const OpenedCodec opened = TRY(open_codec(job.codec));
  if (opened.codec->coverage() == nullptr) return fail("--coverage: the codec's adapter has no `coverage` call");
  std::vector<FileCoverage> files = TRY(opened.codec->coverage()->outline(reached));
  Reach total;
  std::string lcov;
  for (const FileCoverage& file : files) {
    total.add(file);
    lcov += lcov_record(file);
  }
  const auto path = std::filesystem::path(out.value_or("")) / "coverage.lcov";
  if (out) TRY(write_file(path, lcov));

  std::string text = fmt::format("The cases reached {} in {}.\n", total.in_words(), counted(files.size(), "file"));
  std::ranges::stable_sort(files, std::greater(), [](const FileCoverage& file) {
    const Reach reach = reach_of(file);
    return reach.lines - reach.lines_reached;
  });
  std::size_t with_gaps = 0;
  for (const FileCoverage& file : files) {
    const std::string gaps = describe_gaps(file, !out);
    if (!gaps.empty() && (++with_gaps <= kFilesShown || !out)) text += gaps;
  }
  if (out && with_gaps > kFilesShown) text += fmt::format("  and {} more with gaps\n", with_gaps - kFilesShown);
  text += out ? fmt::format("All of it is in {}.\n", path.string()) : "With --out, this is also written as lcov.\n";
  fmt::print(stderr, "{}\n", printable(text));
  return {};
}

}  // namespace markproof::cli
