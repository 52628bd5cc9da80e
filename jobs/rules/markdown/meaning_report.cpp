#include "jobs/rules/markdown/meaning_report.hpp"

#include <utility>

#include "base/text.hpp"
#include "jobs/rules/engine/difference.hpp"

namespace markproof {

Dialect dialect_of(const Job& job) { return job.dialect.value_or(Dialect::all()); }

void judge_output(Trial& trial, std::size_t at, const Rule& rule, const CodecOutput& output,
                  const std::function<reference::Comparison(Dialect)>& compare) {
  const auto differs = [](const reference::Comparison& each) {
    return std::holds_alternative<reference::Unlike>(each);
  };
  reference::Comparison comparison = compare(dialect_of(trial.judge.job()));
  if (differs(comparison) && !trial.judge.job().dialect) {
    using enum Feature;
    const bool holds =
        differs(compare({Html, Tables, Tasks, Strikethrough, Autolinks, Footnotes})) && differs(compare({Html}));
    if (!holds) comparison = reference::Doubt::Disputed;
  }
  if (const auto* doubt = std::get_if<reference::Doubt>(&comparison)) {
    trial.judge.count(concat({"meaning_unjudged.", reference::kDoubtNames[std::to_underlying(*doubt)]}));
  }
  const auto* unlike = std::get_if<reference::Unlike>(&comparison);
  if (unlike == nullptr) return;
  trial.report(
      at, {.rule = &rule,
           .signature = unlike->change.signature,
           .detail = fmt::format("{} as {}; a reader should see {}, and sees {}", output.made, excerpt(output.text),
                                 json_quote(unlike->change.expected), json_quote(unlike->change.actual)),
           .serialized = std::string(output.text),
           .expected = json_quote(reference::html_of(unlike->expected)),
           .actual = json_quote(reference::html_of(unlike->actual)),
           .harm = unlike->harm});
}

}  // namespace markproof
