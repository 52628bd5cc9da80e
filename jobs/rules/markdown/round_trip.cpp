// markdown-round-trip: saving a document and opening it again gives that document.
// markdown-serialize: the codec refuses neither of those two steps.
#include "jobs/rules/markdown/trip.hpp"

namespace markproof {

extern const Rule kRoundTrip{
    .name = "markdown-round-trip",
    .cases = {CaseKind::RoundTrip, CaseKind::File},
    .needs = {{Call::Parse}, {Call::Serialize}},
    .check = [](Trial& trial) -> Result<> {
      for (const auto& trip : TRY(trial.step<Reopened>())->trips) TRY(compare_reopened(trial, kRoundTrip, trip));
      return {};
    },
    .test = round_trip_test,
};

const Rule kSerialize{
    .name = "markdown-serialize",
    .cases = {CaseKind::RoundTrip, CaseKind::Document, CaseKind::File},
    .needs = {{Call::Parse}, {Call::Serialize}},
    .harm = Harm::Crash,
    .check = [](Trial& trial) -> Result<> {
      TRY(trial.step<Reopened>());
      return {};
    },
    .test = round_trip_test,
};

}  // namespace markproof
