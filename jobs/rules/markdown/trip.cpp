#include "jobs/rules/markdown/trip.hpp"

#include "base/text.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/rules/engine/difference.hpp"
#include "jobs/rules/engine/discernment.hpp"
#include "jobs/rules/markdown/kinds.hpp"

namespace markproof {

namespace {

// What the codec makes of no text at all.
struct EmptyDocument {
  static Result<EmptyDocument> make(Judge& judge) {
    return EmptyDocument{TRY(judge.parse(std::array{std::string_view("")})).front().value_or(nullptr)};
  }
  DocumentPtr document;  // null if it makes nothing of it
};

Batch<DocumentPtr> open_documents(Trial& trial) {
  std::vector<Node> documents;
  documents.reserve(trial.sources.size());
  for (const std::string_view source : trial.sources) {
    auto document = read_json(source);
    if (!document) return fail("{} is not a document: {}", printable(source), document.error().message);
    markdown::settle(*document);
    documents.push_back(*std::move(document));
  }
  return trial.judge.from_document(documents);
}

// Text that parses to nothing round-trips whatever it lost, so a summary says how often that happened.
Result<> count_empty(Trial& trial, const Opened& opened) {
  const DocumentPtr& empty = TRY(trial.judge.shared.get<EmptyDocument>(trial.judge))->document;
  std::uint64_t emptied = 0;
  for (std::size_t n = 0; empty && n < opened.documents.size(); ++n) {
    if (opened.documents[n]->equals(*empty) && !trim(trial.sources[opened.positions[n]]).empty()) ++emptied;
  }
  trial.judge.count("empty_documents", emptied);
  return {};
}

}  // namespace

Result<Opened> Opened::make(Trial& trial) {
  const bool generated = trial.kind == CaseKind::Document;
  auto outcomes = TRY(generated ? open_documents(trial) : trial.judge.parse(trial.sources));
  Opened opened;
  opened.positions.reserve(outcomes.size());
  opened.documents.reserve(outcomes.size());
  for (std::size_t at = 0; at < outcomes.size(); ++at) {
    if (!trial.admit(at, generated ? "fromDocument" : "parse", outcomes[at])) continue;
    opened.positions.push_back(at);
    opened.documents.push_back(*std::move(outcomes[at]));
  }
  if (!opened.documents.empty()) TRY(require_discernment(trial.judge, "parse", &Judge::parse));
  count_kinds(trial.judge, opened.documents);
  if (trial.kind == CaseKind::File) trial.judge.count("round_trips", trial.results.front().refused ? 0 : 1);
  if (!generated && !opened.documents.empty()) TRY(count_empty(trial, opened));
  return opened;
}

Result<Reopened> Reopened::make(Trial& trial) {
  const Opened& opened = *TRY(trial.step<Opened>());
  auto saved = TRY(trial.judge.write(Call::Serialize, opened.documents));
  Reopened reopened;
  reopened.trips.reserve(saved.size());
  std::vector<std::string_view> texts;
  texts.reserve(saved.size());
  for (std::size_t n = 0; n < saved.size(); ++n) {
    const std::size_t at = opened.positions[n];
    if (!saved[n]) {
      report_on(trial, at, *opened.documents[n], faulted(kSerialize, "serialize", saved[n].error()));
    } else if (trial.kind == CaseKind::Document || *saved[n] != trial.sources[at]) {
      texts.push_back(reopened.trips.emplace_back(at, opened.documents[n].get(), *std::move(saved[n])).saved);
    }
  }
  auto parsed = TRY(trial.judge.parse(texts));
  for (std::size_t n = 0; n < parsed.size(); ++n) {
    Trip& trip = reopened.trips[n];
    if (parsed[n]) {
      trip.after = *std::move(parsed[n]);
    } else {
      report_on(trial, trip.at, *trip.before,
                faulted(kSerialize, "the second parse", parsed[n].error(), serialized_as(trip.saved)), trip.saved);
    }
  }
  return reopened;
}

void report_on(Trial& trial, std::size_t at, const CodecDocument& document, Failure failure, std::string_view saved) {
  failure.serialized = saved;
  if (failure.expected.empty()) failure.expected = document.json();
  trial.report(at, std::move(failure));
}

std::string serialized_as(std::string_view saved) { return "serialized as " + excerpt(saved); }

Result<> compare_reopened(Trial& trial, const Rule& rule, const Reopened::Trip& trip) {
  if (!trip.after || trial.judge.agree(rule, *trip.before, *trip.after, trial.results[trip.at])) return {};
  Failure failure = trial.judge.mismatch(rule, serialized_as(trip.saved), *trip.before, *trip.after);
  TRY(trial.judge.confirm(failure, trip.saved, *trip.after));
  report_on(trial, trip.at, *trip.before, std::move(failure), trip.saved);
  return {};
}

const TestTemplate* round_trip_test(CaseKind kind, const Capabilities& /*codec*/) {
  static constexpr TestTemplate kOfSource{
      R"(  const document = await json(codec.parse(source));
  assert.deepEqual(await json(codec.parse(await codec.serialize(await json(document)))), document);)",
      R"(    document = codec.parse(source)
    assert codec.parse(codec.serialize(copy.deepcopy(document))) == document)"};
  static constexpr TestTemplate kOfDocument{
      R"(  const document = await json(codec.fromDocument(JSON.parse(source)));
  assert.deepEqual(await json(codec.parse(await codec.serialize(await json(document)))), document);)",
      R"(    document = codec.from_document(json.loads(source))
    assert codec.parse(codec.serialize(copy.deepcopy(document))) == document)"};
  return kind == CaseKind::Document ? &kOfDocument : &kOfSource;
}

}  // namespace markproof
