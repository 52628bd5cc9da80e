// markdown-render: a renderer's HTML is what the reference readings see, wherever they agree with each other.
#include "jobs/rules/markdown/meaning_report.hpp"

namespace markproof {

extern const Rule kRender{
    .name = "markdown-render",
    .cases = {CaseKind::RoundTrip, CaseKind::File},
    .needs = {{Call::Render}},
    .check = [](Trial& trial) -> Result<> {
      const Job& job = trial.judge.job();
      const auto rendered = TRY(trial.judge.transform(Call::Render, trial.sources));
      for (std::size_t at = 0; at < rendered.size(); ++at) {
        if (!trial.admit(at, "render", rendered[at])) continue;
        judge_output(trial, at, kRender, {"rendered", *rendered[at]}, [&](Dialect dialect) {
          return reference::compare_rendering(trial.sources[at], *rendered[at], dialect, job.html);
        });
      }
      return {};
    },
};

}  // namespace markproof
