// A rule is one record. jobs/rules/registry.cpp lists them all, and docs/rules.md states each.
#pragma once

#include "jobs/workload.hpp"

namespace markproof {

class Trial;
struct StreamChecks;

// Whether a rule runs in a job that does not mention it.
enum class Default : std::uint8_t {
  On,
  Off,
  Always,  // beside any other rule, and no job can switch it off: a case that it fails would pass unchecked
};

// The body of a test that a report offers to paste. Above it are `codec`, `json`, which copies a value as JSON, and the
// input: `chunks` if the template is chunked, else `source`.
struct TestTemplate {
  std::string_view javascript;
  std::string_view python;
  bool chunked = false;
};

struct Rule {
  std::string_view name;
  EnumSet<CaseKind> cases;   // the kinds of case that it judges
  std::vector<Calls> needs;  // the codec must have one call of each set
  Default by_default = Default::On;
  Harm harm = Harm::Structure;  // of a failure that does not say
  // Judges a batch of cases. Null for a rule that only takes what other rules' calls throw, or judges a whole run.
  Result<> (*check)(Trial& trial) = nullptr;
  const StreamChecks* while_streaming = nullptr;  // what it checks at each step, if its check is walk_streams
  // Null, or yielding null, if a test would be no simpler than running markproof.
  const TestTemplate* (*test)(CaseKind kind, const Capabilities& codec) = nullptr;
  bool is_timing = false;  // its findings depend on the machine, so no baseline may list them
};
using Rules = std::vector<const Rule*>;

// Where a call that throws, crashes or hangs is reported, whichever rule made it.
extern const Rule kMarkdownThrows;

}  // namespace markproof
