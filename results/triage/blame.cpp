#include "results/triage/blame.hpp"

#include <algorithm>
#include <ranges>

#include "codec/document/json.hpp"
#include "jobs/rules/examiner.hpp"
#include "results/shrink/specimen.hpp"
#include "results/triage/classes.hpp"
#include "results/triage/family.hpp"
#include "results/triage/forked_helpers.hpp"
#include "results/triage/json_forms.hpp"

namespace markproof {

namespace {

constexpr std::size_t kClassesBlamed = 40;
constexpr std::size_t kExamplesCompared = 3;
constexpr std::size_t kNeighbours = 12;
constexpr std::size_t kPlacesNamed = 3;
constexpr std::size_t kLongestBlamedBytes = 4096;

using Examples = std::vector<const Example*>;

std::vector<Case> neighbours_of(const Example& example) {
  const shrink::Specimen specimen(example.subject.kind, example.trigger);
  std::vector<Case> cases;
  for (const auto& [trait, count] : specimen.traits) {
    if (auto rest = without(specimen, trait)) cases.push_back({.kind = rest->kind, .source = std::move(rest->source)});
  }
  shrink::Reductions reductions(specimen);
  for (auto step = reductions.next(); step && cases.size() < kNeighbours; step = reductions.next()) {
    cases.push_back({.kind = step->kind, .source = std::move(step->source)});
  }
  return cases;
}

// The child's side. It has the codec open for coverage.
class Blamer {
 public:
  Blamer(const Job& job, Codec& codec, Coverage& coverage) : job_(job), codec_(codec), coverage_(coverage) {}

  Result<std::vector<CodePlace>> places_of(const Examples& examples) {
    const Example& first = *examples.front();
    rules_ = Family(first.explanation.finding).rules();
    // A document that changes on being saved points to the serializer. The parser's many branches would drown that.
    const bool reopens_changed = first.rules != std::vector<std::string>{"markdown-meaning"};
    const bool serializes =
        area_of(first.explanation.finding.rule) == Area::Saving && codec_.capabilities().has(Call::Serialize);
    std::vector<CodePlace> places;
    if (serializes && reopens_changed) places = TRY(compare(examples, &Blamer::serializing));
    return places.empty() ? compare(examples, &Blamer::checking) : places;
  }

 private:
  using Measure = Result<CodeSet> (Blamer::*)(std::span<const Case>);

  // A fresh examiner remembers no result.
  Result<std::vector<Explained>> check(std::span<const Case> cases) {
    return Examiner(job_, codec_).explain(cases, rules_);
  }

  Result<CodeSet> checking(std::span<const Case> cases) {
    TRY(coverage_.take());
    TRY(check(cases));
    return coverage_.take();
  }

  Result<CodeSet> serializing(std::span<const Case> cases) {
    std::vector<DocumentPtr> documents;
    for (const Case& subject : cases) {
      const auto opened = TRY(subject.kind == CaseKind::Document
                                  ? codec_.from_document(std::array{shrink::tree_of(subject.kind, subject.source)})
                                  : codec_.read(Call::Parse, std::array{std::string_view(subject.source)}));
      if (opened.front()) documents.push_back(*opened.front());
    }
    TRY(coverage_.take());
    TRY(codec_.write(Call::Serialize, documents));
    return coverage_.take();
  }

  Result<std::vector<Case>> passing_neighbours(const Example& example) {
    std::vector<Case> cases = neighbours_of(example);
    // Running the example too does whatever a process does only once.
    cases.push_back({.kind = example.subject.kind, .source = example.trigger});
    const std::vector<Explained> results = TRY(check(cases));
    std::vector<Case> passing;
    for (std::size_t at = 0; at < cases.size(); ++at) {
      if (!results[at].refused && results[at].failures.empty()) passing.push_back(cases[at]);
    }
    return passing;
  }

  // What speaks against one function.
  struct Suspicion {
    CodePlace place;
    double score = 0;
  };

  Result<std::vector<CodePlace>> compare(const Examples& examples, Measure measure) {
    std::map<std::pair<std::string, std::string>, Suspicion> functions;
    for (const Example* example : examples) {
      const std::vector<Case> neighbours = TRY(passing_neighbours(*example));
      const CodeSet passing = TRY((this->*measure)(neighbours));
      const CodeSet failing =
          TRY((this->*measure)(std::array{Case{.kind = example->subject.kind, .source = example->trigger}}));
      const CodeSet own = failing.minus(passing);
      std::vector<std::uint64_t> starts;
      for (const CodeSpan& span : own.spans()) starts.push_back(span.begin);
      const std::vector<CodePlace> places = TRY(coverage_.places(starts));
      std::map<std::pair<std::string, std::string>, Suspicion> seen;
      for (std::size_t at = 0; at < places.size(); ++at) {
        if (places[at].file.empty()) continue;
        // Where the two part ways inside a function, it made a choice. A function that only the example enters was sent
        // for.
        const double score = passing.contains(starts[at] - 1) ? 1 : 0.7;
        Suspicion& function = seen[{places[at].file, places[at].function}];
        if (score > function.score) function = {places[at], score};
      }
      for (const auto& [name, suspicion] : seen)
        functions.try_emplace(name, Suspicion{suspicion.place}).first->second.score += suspicion.score;
    }
    std::vector<Suspicion> ranked;
    for (auto& [name, suspicion] : functions) ranked.push_back(std::move(suspicion));
    std::ranges::stable_sort(ranked, std::greater(), &Suspicion::score);
    std::vector<CodePlace> likeliest;
    for (const Suspicion& one : ranked | std::views::take(kPlacesNamed)) likeliest.push_back(one.place);
    return likeliest;
  }

  const Job& job_;
  Codec& codec_;
  Coverage& coverage_;
  std::vector<std::string> rules_;
};

bool can_be_blamed(const Example& example) {
  const auto fault = example.explanation.finding.fault;
  // A process that dies takes its counts with it.
  return fault != Fault::Type::Crashed && fault != Fault::Type::TimedOut &&
         example.trigger.size() <= kLongestBlamedBytes;
}

}  // namespace

void find_places(Evidence& evidence, const Job& job, Workload& workload) {
  if (job.codec.is_command() || !job.codec.name.contains('.')) return;
  std::vector<FindingClass> classes = Classes(evidence).all();
  std::erase_if(classes, [](const FindingClass& one) { return !can_be_blamed(one.example()); });
  std::ranges::stable_sort(classes, {}, [](const FindingClass& one) { return std::pair(one.harm(), one.oddness); });
  classes.resize(std::min(classes.size(), kClassesBlamed));
  if (classes.empty()) return;

  CodecSpec spec = job.codec;
  spec.coverage = true;
  ForkedHelpers child(workload, spec, 1, [&](std::string_view /*request*/, Workload& /*workload*/, Codec& codec) {
    std::vector<std::vector<CodePlace>> places;
    if (codec.coverage() == nullptr) return std::string("[]");
    Blamer blamer(job, codec, *codec.coverage());
    for (const FindingClass& one : classes) {
      Examples examples;
      for (const Example& example : one.examples | std::views::take(kExamplesCompared)) examples.push_back(&example);
      places.push_back(blamer.places_of(examples).value_or(std::vector<CodePlace>()));
    }
    return nlohmann::json(places).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  });
  const auto answers = child.ask(std::array{std::string()});
  if (!answers || !answers->front()) return;
  const std::vector<std::vector<CodePlace>> places = nlohmann::json::parse(*answers->front());
  for (std::size_t at = 0; at < places.size(); ++at) {
    const Example& first = classes[at].example();
    for (Example& example : evidence.examples) {
      if (example.trigger == first.trigger && example.rules == first.rules) example.places = places[at];
    }
  }
}

}  // namespace markproof
