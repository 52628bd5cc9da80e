// What the rules made of one case.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "jobs/rules/rule.hpp"
#include "jobs/rules/state_merge.hpp"

namespace markproof {

struct Failure {
  Rule rule = Rule::Throws;
  std::string signature;
  std::string detail;
  std::string serialized;
  std::string expected;  // JSON
  std::string actual;    // JSON
  Cuts cuts;
};

// Keeps the earliest failure under each rule. Copies are cheap, since sources that share a prefix share its failures.
class Verdict {
 public:
  bool refused = false;
  RuleSet hidden;  // the rules under which declared equality hid a difference

  [[nodiscard]] bool has(Rule rule) const { return find(rule) != failures_.end(); }
  // Whether a failure at this chunking would be kept.
  [[nodiscard]] bool wants(Rule rule, const Cuts& cuts) const {
    const auto held = find(rule);
    return held == failures_.end() || is_earlier(cuts, (*held)->cuts);
  }
  void add(Failure failure) { keep(std::make_shared<Failure>(std::move(failure))); }
  void add(const Verdict& other) {
    refused = refused || other.refused;
    hidden |= other.hidden;
    for (const auto& failure : other.failures_) keep(failure);
  }
  // In the order of their rules' names.
  [[nodiscard]] const std::vector<std::shared_ptr<const Failure>>& failures() const { return failures_; }

 private:
  using Failures = std::vector<std::shared_ptr<const Failure>>;

  [[nodiscard]] Failures::const_iterator find(Rule rule) const {
    return std::ranges::find(failures_, rule, &Failure::rule);
  }
  void keep(const std::shared_ptr<const Failure>& failure) {
    if (!wants(failure->rule, failure->cuts)) return;
    std::erase_if(failures_, [&](const auto& held) { return held->rule == failure->rule; });
    failures_.push_back(failure);
    std::ranges::sort(failures_, {}, [](const auto& held) { return name_of(held->rule); });
  }

  Failures failures_;
};

}  // namespace markproof
