#include "results/report/diff.hpp"

#include <cstdio>
#include <vector>

#include "base/wording.hpp"
#include "results/report/summary.hpp"

namespace markproof {

namespace {

void write_line(std::FILE* file, const OrderedJson& json) { std::fputs((json_line(json) + '\n').c_str(), file); }

Result<> copy_to_output(std::FILE* file) {
  if (std::ferror(file) != 0 || std::fseek(file, 0, SEEK_SET) != 0) return fail("cannot write a temporary file");
  std::vector<char> buffer(1 << 16);
  for (std::size_t count = 0; (count = std::fread(buffer.data(), 1, buffer.size(), file)) > 0;) {
    std::fwrite(buffer.data(), 1, count, stdout);
  }
  std::fflush(stdout);
  return {};
}

}  // namespace

Result<bool> print_diff(const ExaminedRun& before, const ExaminedRun& after) {
  const RunFacts& old = before.run->facts();
  const RunFacts& now = after.run->facts();
  if (!old.finished || !now.finished) {
    return fail("the {} run did not finish, so what it lacks means nothing", old.finished ? "second" : "first");
  }
  // The summary line comes first but is known last, so the other lines wait in a temporary file.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> lines(std::tmpfile(), std::fclose);
  if (!lines) return fail("cannot make a temporary file");
  std::map<Change, std::uint64_t> counts;
  const auto classes = TRY(compare_runs(before, after, [&](Change change, const Finding& finding) {
    ++counts[change];
    OrderedJson json{{"change", name_of(change)}};
    json.update(finding_json(finding));
    write_line(lines.get(), json);
  }));
  const bool same = counts.empty();
  const auto refused = [](const RunFacts& facts) { return count_in(facts.tally, "refused"); };
  const bool comparable = old.fingerprint == now.fingerprint && old.rules.run == now.rules.run &&
                          old.complete == now.complete && refused(old) == refused(now);
  write_line(stdout, {{"new", counts[Change::New]},
                      {"fixed", counts[Change::Fixed]},
                      {"changed", counts[Change::Changed]},
                      {"same_cases", comparable},
                      {"version", kSummaryVersion},
                      {"class_changes", count_changes(classes)}});
  TRY(copy_to_output(lines.get()));
  fmt::print(stderr, "{}", changes_text(classes));
  if (!comparable) {
    fmt::print(
        stderr,
        "The runs differ in their cases, rules or refusals ({} and {} refused), so a finding may be missing from "
        "one because it was not checked.\n",
        refused(old), refused(now));
  }
  fmt::print(stderr, "Findings: {} new, {} fixed, {} changed.\n", with_commas(counts[Change::New]),
             with_commas(counts[Change::Fixed]), with_commas(counts[Change::Changed]));
  return same;
}

}  // namespace markproof
