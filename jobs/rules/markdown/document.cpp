// markdown-document: a generated document, saved and opened again, is what `fromDocument` made of it.
#include "jobs/rules/markdown/trip.hpp"

namespace markproof {

extern const Rule kDocumentRoundTrip{
    .name = "markdown-document",
    .cases = {CaseKind::Document},
    .needs = {{Call::Parse}, {Call::Serialize}},
    .check = [](Trial& trial) -> Result<> {
      for (const auto& trip : TRY(trial.step<Reopened>())->trips)
        TRY(compare_reopened(trial, kDocumentRoundTrip, trip));
      return {};
    },
    .test = round_trip_test,
};

}  // namespace markproof
