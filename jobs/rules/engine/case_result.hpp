// What the rules made of one case.
#pragma once

#include <algorithm>

#include "jobs/rules/engine/rule.hpp"

namespace markproof {

// Of two chunkings: fewest cuts, then lowest.
inline bool is_lesser(const Cuts& a, const Cuts& b) { return a.size() != b.size() ? a.size() < b.size() : a < b; }
// The shorter prefix, then the lesser chunking. No chunking at all comes first.
inline bool is_earlier(const Cuts& a, const Cuts& b) {
  return a.empty() || b.empty() || a.back() == b.back() ? is_lesser(a, b) : a.back() < b.back();
}

struct Failure {
  const Rule* rule = nullptr;
  std::string signature;
  std::string detail;
  std::string serialized;
  std::string expected;
  std::string actual;
  Cuts cuts;
  std::optional<Fault::Type> fault;  // if a call gave no result
  std::optional<Harm> harm;          // if it is known better than by the rule
};

// Keeps the earliest failure under each rule. Copies are cheap, since sources that share a prefix share its failures.
class CaseResult {
 public:
  bool accepted = false;  // some call has taken the source, so it is a case even if another refuses it
  bool refused = false;   // the first call refused it, so it is no case

  [[nodiscard]] bool has(const Rule& rule) const { return find(rule) != failures_.end(); }
  // Whether a failure at this chunking would be kept.
  [[nodiscard]] bool wants(const Rule& rule, const Cuts& cuts) const {
    const auto held = find(rule);
    return held == failures_.end() || is_earlier(cuts, (*held)->cuts);
  }

  void add(Failure failure) { keep(std::make_shared<Failure>(std::move(failure))); }
  void add(const CaseResult& other) {
    refused = refused || other.refused;
    for (const Rule* rule : other.hidden_) hide(*rule);
    for (const auto& failure : other.failures_) keep(failure);
  }
  // Notes that declared equality hid a difference under the rule.
  void hide(const Rule& rule) {
    if (std::ranges::count(hidden_, &rule) == 0) hidden_.push_back(&rule);
  }

  // In the order of their rules' names.
  [[nodiscard]] const std::vector<std::shared_ptr<const Failure>>& failures() const { return failures_; }
  [[nodiscard]] const Rules& hidden() const { return hidden_; }

 private:
  using Failures = std::vector<std::shared_ptr<const Failure>>;

  [[nodiscard]] Failures::const_iterator find(const Rule& rule) const {
    return std::ranges::find(failures_, &rule, &Failure::rule);
  }
  void keep(const std::shared_ptr<const Failure>& failure) {
    if (!wants(*failure->rule, failure->cuts)) return;
    std::erase_if(failures_, [&](const auto& held) { return held->rule == failure->rule; });
    failures_.push_back(failure);
    std::ranges::sort(failures_, {}, [](const auto& held) { return held->rule->name; });
  }

  Failures failures_;
  Rules hidden_;
};

}  // namespace markproof
