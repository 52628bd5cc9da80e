// An indexed set of cases with the rules that apply to them: all that the coordinator and workers know of a job.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "codec/codec.hpp"
#include "jobs/finding.hpp"
#include "jobs/rounds.hpp"
#include "jobs/tasks.hpp"

namespace markproof {

// What a case's source is, which decides the rules that it meets.
enum class CaseKind : std::uint8_t {
  RoundTrip,     // Markdown, which the codec is given whole
  Stream,        // Markdown, which it is given in chunks
  Document,      // document JSON
  File,          // a user's Markdown file, given both ways
  Page,          // a page in Confluence's storage format
  PageMarkdown,  // Markdown under the storage rules
};

struct CaseKindInfo {
  std::string_view name;   // in space files and for --part
  std::string_view count;  // what a summary counts such cases under, if the engine counts them
};
constexpr CaseKindInfo info(CaseKind kind) {
  constexpr std::array<CaseKindInfo, 6> kKinds{{{"round-trip", "round_trips"},
                                                {"stream", "streamed"},
                                                {"document", "documents"},
                                                {"file", "files"},
                                                {"page"},
                                                {"markdown"}}};
  return kKinds[static_cast<std::size_t>(kind)];
}
constexpr std::string_view name_of(CaseKind kind) { return info(kind).name; }

struct Case {
  CaseKind kind = CaseKind::RoundTrip;
  std::string identity;
  std::string source;
  std::string form;                 // what it was built from, where it comes from a space
  std::vector<std::string> tokens;  // likewise
  std::string only_rule;            // if set, `explain` may leave out the other rules
};

// A finding with all that a report shows of it.
struct Explanation {
  Finding finding;
  std::string serialized;
  std::string expected;           // JSON
  std::string actual;             // JSON
  std::vector<std::size_t> cuts;  // where each chunk ends, in code points; the last ends the prefix that fails
  Harm harm = Harm::Structure;
};

struct Explained {
  bool refused = false;
  std::vector<Explanation> failures;
};

struct RulePlan {
  std::vector<std::string> run;
  std::map<std::string, std::string> not_run;  // each with the reason
};

class Workload {
 public:
  virtual ~Workload() = default;

  // The number of indexes. Some hold no case: a source is checked only at its first index.
  [[nodiscard]] virtual std::uint64_t size() const = 0;
  // Where the cost of a case changes abruptly, in order and covering every index. No shard should span two.
  [[nodiscard]] virtual std::vector<Range> sections() const = 0;
  // Equal for two workloads only if they have the same cases at the same indexes, under the same rules and settings.
  [[nodiscard]] virtual std::string fingerprint() const = 0;
  [[nodiscard]] virtual RulePlan rules(const Capabilities& codec) const = 0;

  [[nodiscard]] virtual Result<std::optional<Case>> case_at(std::uint64_t index) const = 0;
  // Findings, and counts other than measures of work, are the same however the indexes are split into ranges.
  virtual Result<RangeResult> check(Range range, Codec& codec) = 0;
  // Runs the rules of `subject.kind` on any source, in this workload or not. Reports and shrinking use it.
  virtual Result<std::vector<Explanation>> explain(const Case& subject, Codec& codec) = 0;
  // The same for many, in as few calls to the codec as may be. It may leave out all but `rules`, if any are named.
  virtual Result<std::vector<Explained>> explain_all(std::span<const Case> subjects,
                                                     std::span<const std::string> /*rules*/, Codec& codec) {
    std::vector<Explained> all;
    for (const Case& subject : subjects) all.push_back({.failures = TRY(explain(subject, codec))});
    return all;
  }

  // Null unless the workload runs in rounds. Then `check` works on the round whose sheet it was last given.
  [[nodiscard]] virtual std::unique_ptr<RoundPlan> plan_rounds() const { return nullptr; }
  virtual Result<> use_sheet(const std::string& /*sheet*/) { return fail("the job has no rounds"); }

  // The indexes, in order, whose work is worth spreading over workers as tasks. `check` does them alone.
  [[nodiscard]] virtual std::vector<std::uint64_t> long_cases() const { return {}; }
  // The tasks of one of those.
  [[nodiscard]] virtual std::unique_ptr<TaskPlan> plan_tasks(std::uint64_t /*index*/) const { return nullptr; }
  // Does one such task. It refuses a task that does not fit the case.
  virtual Result<Explored> explore(const Exploration& task, Codec& /*codec*/) {
    return fail("case {} is not a long document", task.index);
  }
};

}  // namespace markproof
