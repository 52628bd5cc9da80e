// markdown-meaning: the reference readings see the same in a source and in its serialized form.
#include "jobs/rules/markdown/meaning_report.hpp"
#include "jobs/rules/markdown/trip.hpp"

namespace markproof {

extern const Rule kMeaning{
    .name = "markdown-meaning",
    .cases = {CaseKind::RoundTrip, CaseKind::File},
    .needs = {{Call::Parse}, {Call::Serialize}},
    .by_default = Default::Off,
    .check = [](Trial& trial) -> Result<> {
      for (const Reopened::Trip& trip : TRY(trial.step<Reopened>())->trips) {
        judge_output(trial, trip.at, kMeaning, {"serialized", trip.saved}, [&](Dialect dialect) {
          return reference::compare_meaning(trial.sources[trip.at], trip.saved, dialect);
        });
      }
      return {};
    },
};

}  // namespace markproof
