// The steps of a round trip, which the rules on whole texts share: open each source, save it, and open that again.
#pragma once

#include "jobs/rules/engine/trial.hpp"

namespace markproof {

// The cases that have a document: from `parse` or, where the source is document JSON, from `fromDocument`.
struct Opened {
  static Result<Opened> make(Trial& trial);

  std::vector<std::size_t> positions;  // in the trial
  std::vector<DocumentPtr> documents;  // one for each of those
};

// The cases that were saved as another text than their source. The same text would parse and mean the same.
struct Reopened {
  static Result<Reopened> make(Trial& trial);

  struct Trip {
    std::size_t at = 0;  // in the trial
    const CodecDocument* before = nullptr;
    std::string saved;
    DocumentPtr after;  // null if the second parse failed, which has been reported
  };
  std::vector<Trip> trips;
};

// Reports a failure of a case that has a document, which is what was expected unless the failure says.
void report_on(Trial& trial, std::size_t at, const CodecDocument& document, Failure failure,
               std::string_view saved = "");

// How a detail starts.
std::string serialized_as(std::string_view saved);

// Fails `rule` if the reopened document is not the first.
Result<> compare_reopened(Trial& trial, const Rule& rule, const Reopened::Trip& trip);

const TestTemplate* round_trip_test(CaseKind kind, const Capabilities& codec);

extern const Rule kSerialize;

}  // namespace markproof
