// A workload whose results are arithmetic, and a ledger in memory: the coordinator's logic needs no more than these.
#pragma once

#include <algorithm>
#include <tuple>

#include "coordinator/coordinator.hpp"
#include "jobs/rules/stream/long_walk.hpp"

namespace markproof::testing {

class ToyWorkload final : public Workload {
 public:
  static constexpr std::uint32_t kLongPrefixes = 400;

  // Another `salt` gives other findings.
  ToyWorkload(std::uint64_t size, std::vector<std::uint64_t> long_cases, std::uint64_t salt = 0)
      : size_(size), long_cases_(std::move(long_cases)), salt_(salt) {}

  [[nodiscard]] std::uint64_t size() const override { return size_; }
  [[nodiscard]] std::vector<Range> sections() const override {
    return {{0, size_ / 2}, {size_ / 2, size_ - size_ / 10}, {size_ - size_ / 10, size_}};
  }
  [[nodiscard]] std::string fingerprint() const override { return fmt::format("toy {} {}", size_, salt_); }
  [[nodiscard]] RulePlan rules(const Capabilities& /*codec*/) const override { return {.run = {"a", "b"}}; }
  [[nodiscard]] Result<std::optional<Case>> case_at(std::uint64_t index) const override {
    return Case{.identity = fmt::format("case {}", index)};
  }
  [[nodiscard]] std::vector<std::uint64_t> long_cases() const override { return long_cases_; }
  [[nodiscard]] std::unique_ptr<TaskPlan> plan_tasks(std::uint64_t index) const override {
    return std::make_unique<LongWalk>(index);
  }
  Result<RangeResult> check(Range range, Codec& /*codec*/) override { return result_of(range); }
  Result<std::vector<Explanation>> explain(const Case& /*subject*/, Codec& /*codec*/) override { return {}; }

  [[nodiscard]] RangeResult result_of(Range range) const {
    RangeResult result;
    std::uint64_t sum = 0;
    for (std::uint64_t index = range.begin; index < range.end; ++index) {
      sum += index * index;  // a case that is missed cannot make up for one that is doubled
      if ((index + salt_) % 37 == 0) result.findings.push_back({.index = index, .rule = "a", .signature = "x"});
      if ((index + salt_) % 111 == 0) result.findings.push_back({.index = index, .rule = "b", .signature = "y"});
    }
    result.tally = {{"cases", range.size()}, {"squares", sum}};
    return result;
  }

  // Every hundredth prefix is a state, and so is each pair of those. One chunking of three fails.
  [[nodiscard]] static Explored explored(const Exploration& task) {
    if (task.prefixes.size() == 0) return {.prefixes = kLongPrefixes, .tally = {{"cases", 1}}};
    Explored found{.tally = {{"steps", 1}}};
    for (auto at = static_cast<std::uint32_t>(task.prefixes.begin); at < task.prefixes.end; ++at) {
      if (at == 0 || at % 100 != 0) continue;
      if (task.states.empty()) found.reached.push_back({at, {at}});
      for (const auto& [from, until] : task.states) {
        if (at <= from.cuts.back() || at >= until) continue;
        Cuts cuts = from.cuts;
        cuts.push_back(at);
        if (cuts.size() == 2) found.reached.push_back({from.state * 1000 + at, cuts});
        if (cuts.size() == 3) found.findings.push_back({{.index = task.index, .rule = "b", .detail = "three"}, cuts});
      }
    }
    return found;
  }

  // What a worker makes of the first `count` positions of a lease.
  [[nodiscard]] wire::Work work_on(const wire::Lease& lease, std::uint64_t count) const {
    wire::Work work{.positions = {lease.positions.begin, lease.positions.begin + count}, .step = lease.step};
    if (lease.step) work.explored = explored(lease.task);
    for (const Range range : lease.step ? std::vector<Range>() : lease.indexes) {
      const std::uint64_t size = std::min(range.size(), count);
      const RangeResult part = result_of({range.begin, range.begin + size});
      add_to(work.result.tally, part.tally);
      work.result.findings.insert(work.result.findings.end(), part.findings.begin(), part.findings.end());
      count -= size;
    }
    return work;
  }

 private:
  std::uint64_t size_;
  std::vector<std::uint64_t> long_cases_;
  std::uint64_t salt_;
};

// A copy of it is a commit.
class MemoryLedger final : public coordinator::Ledger {
 public:
  Result<> keep_step(const wire::Work& work) override {
    steps.push_back(work);
    return {};
  }
  Result<> drop_steps(std::uint64_t position) override {
    std::erase_if(steps, [&](const wire::Work& work) { return work.positions.begin == position; });
    return {};
  }
  Result<> for_each_step(const std::function<Result<>(const wire::Work&)>& visit) const override {
    for (const wire::Work& work : steps) TRY(visit(work));
    return {};
  }

  std::vector<Finding> findings;
  std::vector<wire::Work> steps;

 private:
  Result<> append(std::span<const Finding> more) override {
    findings.insert(findings.end(), more.begin(), more.end());
    return {};
  }
};

inline coordinator::Assignment toy_assignment(const ToyWorkload& workload, const coordinator::Selection& selection,
                                              std::uint64_t run = 7) {
  return {run, "build", std::make_shared<std::string>(workload.fingerprint()), &workload, &selection};
}

inline void sort_findings(std::vector<Finding>& findings) {
  std::ranges::sort(findings, {}, [](const Finding& it) { return std::tie(it.index, it.rule); });
}

}  // namespace markproof::testing
