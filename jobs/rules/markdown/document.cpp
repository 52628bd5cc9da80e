// markdown-document: a generated document, saved and opened again, is what `fromDocument` made of it; and the reference
// readings see that document in the saved text, so that a fault of the parser cannot hide one of the serializer.
#include <iterator>

#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/rules/markdown/meaning_report.hpp"
#include "jobs/rules/markdown/meaning_spaces.hpp"
#include "jobs/rules/markdown/trip.hpp"

namespace markproof {

extern const Rule kDocumentRoundTrip;

namespace {

void read_independently(Trial& trial, const Reopened::Trip& trip, const Node& document) {
  judge_output(trial, trip.at, kDocumentRoundTrip, {"serialized", trip.saved},
               [&](Dialect dialect) { return reference::compare_with_document(document, trip.saved, dialect); });
}

Result<> check_documents(Trial& trial) {
  // The trips that reopened as another document. Each has its variants at `first` and after.
  struct Changed {
    const Reopened::Trip* trip;
    std::size_t first;
    std::size_t count;
  };
  std::vector<Changed> changed;
  std::vector<Node> variants;
  for (const Reopened::Trip& trip : TRY(trial.step<Reopened>())->trips) {
    if (!trip.after) continue;
    Node document = TRY(read_json(trial.sources[trip.at]));
    markdown::settle(document);
    if (trial.judge.agree(kDocumentRoundTrip, *trip.before, *trip.after, trial.results[trip.at])) {
      read_independently(trial, trip, document);
      continue;
    }
    std::vector<Node> moved = with_spaces_outside_marks(document);
    changed.push_back({&trip, variants.size(), moved.size()});
    std::ranges::move(moved, std::back_inserter(variants));
  }

  const auto made = TRY(trial.judge.from_document(variants));
  for (const auto& [trip, first, count] : changed) {
    std::size_t at = first;
    while (at < first + count && !(made[at] && trial.judge.same(**made[at], *trip->after))) ++at;
    if (at < first + count) {
      read_independently(trial, *trip, variants[at]);
    } else {
      TRY(compare_reopened(trial, kDocumentRoundTrip, *trip));
    }
  }
  return {};
}

}  // namespace

const Rule kDocumentRoundTrip{
    .name = "markdown-document",
    .cases = {CaseKind::Document},
    .needs = {{Call::Parse}, {Call::Serialize}},
    .check = check_documents,
    .test = round_trip_test,
};

}  // namespace markproof
