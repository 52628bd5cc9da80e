// Runs the rules on chosen sources, in a forked process so that a codec which crashes or hangs cannot end the report.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/platform/child.hpp"
#include "jobs/job.hpp"

namespace markproof {

class Explainer {
 public:
  // One source costs a step of the budget; a long one, a crash or a timeout costs more. The price depends on no clock,
  // so the same run is always triaged alike.
  Explainer(Workload& workload, CodecSpec codec, std::uint64_t steps)
      : workload_(workload), spec_(std::move(codec)), steps_left_(steps) {}

  // Opens the codec, unless it is open.
  Result<> start();
  [[nodiscard]] const std::string& codec_build() const { return build_; }
  [[nodiscard]] const Capabilities& capabilities() const { return capabilities_; }
  [[nodiscard]] bool exhausted() const { return steps_left_ == 0; }

  // How the subject fails the rule. Nothing if it passes, if it cannot be checked, or if the budget is spent.
  std::optional<Explanation> explain(const Case& subject, std::string_view rule);

 private:
  std::vector<Explanation> ask(const Case& subject);
  void charge(std::uint64_t steps) { steps_left_ -= std::min(steps, steps_left_); }

  Workload& workload_;
  CodecSpec spec_;
  std::uint64_t steps_left_;
  std::optional<Child> child_;
  std::string build_;
  Capabilities capabilities_;
  // By part, source and rule.
  std::map<std::tuple<CaseKind, std::string, std::string>, std::vector<Explanation>> answers_;
};

}  // namespace markproof
