// What the parts that apply the Markdown rules have in common.
#pragma once

#include "jobs/rules/examiner.hpp"
#include "jobs/rules/registry.hpp"

namespace markproof {

class MarkdownPart : public Workload {
 public:
  explicit MarkdownPart(const Job& job) : job_(job) {}

  // Only what the job's own fingerprint does not cover.
  [[nodiscard]] std::string fingerprint() const override { return ""; }
  Result<std::vector<Explanation>> explain(const Case& subject, Codec& codec) final {
    return examiner(codec).explain(subject);
  }

 protected:
  [[nodiscard]] const Job& job() const { return job_; }
  Examiner& examiner(Codec& codec) { return examiner_.get(job_, codec); }

 private:
  const Job& job_;
  ExaminerSlot examiner_;
};

}  // namespace markproof
