// An indexed set of cases with the rules that apply to them: all that the coordinator and workers know of a job.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "codec/codec.hpp"
#include "jobs/finding.hpp"
#include "jobs/rules/long_walk.hpp"

namespace markproof {

struct Case {
  std::string part;  // "round-trip", "stream", "document", "file"...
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
  // Runs the rules of `subject.part` on any source, in this workload or not. Reports and shrinking use it.
  virtual Result<std::vector<Explanation>> explain(const Case& subject, Codec& codec) = 0;

  // The indexes, in order, whose work is worth spreading over workers with a LongWalk. `check` does them alone.
  [[nodiscard]] virtual std::vector<std::uint64_t> long_cases() const { return {}; }
  // Does one task of such a walk. It refuses a task that does not fit the case.
  virtual Result<Explored> explore(const Exploration& task, Codec& /*codec*/) {
    return fail("case {} is not a long document", task.index);
  }
};

}  // namespace markproof
