#include "results/triage/explainer.hpp"

#include "results/triage/requests.hpp"

namespace markproof {

std::optional<Explanation> Explainer::explain(const Case& subject, std::string_view rule) {
  if (left_ == 0) return std::nullopt;
  auto answers = ask_helpers(helper_, std::array{Request{{subject}, {std::string(rule)}, true}});
  left_ = answers ? left_ - 1 : 0;
  if (!answers) return std::nullopt;
  for (Explanation& failure : answers->cases.front().failures) {
    if (failure.finding.rule == rule) return std::move(failure);
  }
  return std::nullopt;
}

}  // namespace markproof
