#include "results/report/diff.hpp"

#include <algorithm>
#include <cstdio>
#include <vector>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "results/report/summary.hpp"

namespace markproof {

namespace {

// A run's findings as 16 bytes each, so that ten million fit in memory.
class FindingIndex {
 public:
  static Result<FindingIndex> of(const FinishedRun& run) {
    std::size_t count = 0;
    TRY(run.for_each_finding([&](const Finding& /*finding*/) { return ++count, Result<>(); }));
    FindingIndex index;
    index.keys_.reserve(count);
    TRY(run.for_each_finding([&](const Finding& finding) { return index.keys_.push_back(key(finding)), Result<>(); }));
    std::ranges::sort(index.keys_);
    return index;
  }

  [[nodiscard]] Standing standing(const Finding& finding) const {
    const Key wanted = key(finding);
    const auto same_case = std::ranges::equal_range(keys_, wanted.first, {}, &Key::first);
    if (same_case.empty()) return Standing::New;
    return std::ranges::find(same_case, wanted) != same_case.end() ? Standing::Known : Standing::Changed;
  }

 private:
  using Key = std::pair<std::uint64_t, std::uint64_t>;
  static Key key(const Finding& finding) {
    const std::uint64_t which = hash_text(finding.identity, hash_text(finding.rule));
    return {which, hash_text(finding.signature, which)};
  }

  std::vector<Key> keys_;
};

// The summary line comes first but is known last, so the other lines wait in a temporary file.
struct Differences {
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> lines{std::tmpfile(), std::fclose};
  Tally counts;

  // Records the findings of `run` that `other` lacks as `missing`, and those with another signature as `changed`.
  Result<> add(const FinishedRun& run, const FinishedRun& other, std::string_view missing, std::string_view changed) {
    const FindingIndex index = TRY(FindingIndex::of(other));
    return run.for_each_finding([&](const Finding& finding) -> Result<> {
      const Standing standing = index.standing(finding);
      const std::string_view change = standing == Standing::New ? missing : changed;
      if (standing == Standing::Known || change.empty()) return {};
      ++counts[std::string(change)];
      OrderedJson json{{"change", change}};
      json.update(finding_json(finding));
      fmt::print(lines.get(), "{}\n", json_line(json));
      return {};
    });
  }
};

Result<> copy_to_output(std::FILE* file) {
  if (std::fseek(file, 0, SEEK_SET) != 0) return fail("cannot write a temporary file");
  std::vector<char> buffer(1 << 16);
  for (std::size_t count = 0; (count = std::fread(buffer.data(), 1, buffer.size(), file)) > 0;) {
    std::fwrite(buffer.data(), 1, count, stdout);
  }
  std::fflush(stdout);
  return {};
}

}  // namespace

Result<bool> print_diff(const FinishedRun& before, const FinishedRun& after) {
  const RunFacts& old = before.facts();
  const RunFacts& now = after.facts();
  if (!old.finished || !now.finished) {
    return fail("the {} run did not finish, so what it lacks means nothing", old.finished ? "second" : "first");
  }
  Differences found;
  if (!found.lines) return fail("cannot make a temporary file");
  TRY(found.add(after, before, "new", "changed"));
  TRY(found.add(before, after, "fixed", ""));
  const auto count = [&](std::string_view change) { return count_in(found.counts, change); };
  const auto refused = [](const RunFacts& facts) { return count_in(facts.tally, "refused"); };
  const bool comparable = old.fingerprint == now.fingerprint && old.rules.run == now.rules.run &&
                          old.complete == now.complete && refused(old) == refused(now);
  OrderedJson summary;
  for (const char* change : {"new", "fixed", "changed"}) summary[change] = count(change);
  summary.update({{"same_cases", comparable}, {"version", kSummaryVersion}});
  fmt::print("{}\n", json_line(summary));
  TRY(copy_to_output(found.lines.get()));
  if (!comparable) {
    fmt::print(
        stderr,
        "The runs differ in their cases, rules or refusals ({} and {} refused), so a finding may be missing from "
        "one because it was not checked.\n",
        refused(old), refused(now));
  }
  fmt::print(stderr, "{} new, {} fixed, {} changed.\n", with_commas(count("new")), with_commas(count("fixed")),
             with_commas(count("changed")));
  return found.counts.empty();
}

}  // namespace markproof
