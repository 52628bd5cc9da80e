// What the parts that apply the Markdown rules have in common.
#pragma once

#include "jobs/rules/checker.hpp"

namespace markproof {

class MarkdownPart : public Workload {
 public:
  explicit MarkdownPart(const Job& job) : job_(job) {}

  // The job's own fingerprint covers its parts.
  [[nodiscard]] std::string fingerprint() const final { return ""; }
  Result<std::vector<Explanation>> explain(const Case& subject, Codec& codec) final {
    return checker(codec).explain(subject);
  }

 protected:
  [[nodiscard]] const Job& job() const { return job_; }
  Checker& checker(Codec& codec) { return checker_.get(job_, codec); }

 private:
  const Job& job_;
  CheckerSlot checker_;
};

}  // namespace markproof
