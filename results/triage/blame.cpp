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

constexpr std::size_t kClassesBlamed = 100;
constexpr std::size_t kClassesComparedClosely = 20;
constexpr std::size_t kExamplesCompared = 3;
constexpr std::size_t kNeighbours = 12;
constexpr std::size_t kPlacesNamed = 3;
constexpr std::size_t kLongestBlamedBytes = 4096;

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

// Cases that can be run again with nothing else in between.
struct Rehearsed {
  std::vector<Case> cases;
  std::vector<DocumentPtr> documents;  // theirs, if only the serializer is watched
  CodeSet ran;
};

// An example beside its nearest passing neighbours.
struct Contrast {
  std::size_t class_index = 0;
  std::vector<std::string> rules;
  bool of_serializer = false;
  Rehearsed failing;
  Rehearsed passing;
};

// What speaks against one function.
struct Suspicion {
  CodePlace place;
  double score = 0;
};
using Suspicions = std::map<std::pair<std::string, std::string>, Suspicion>;  // by file and name

// The child's side. It has the codec open for coverage.
class Blamer {
 public:
  Blamer(const Job& job, Codec& codec, Coverage& coverage) : job_(job), codec_(codec), coverage_(coverage) {}

  Result<std::vector<std::vector<CodePlace>>> places_of(std::span<const FindingClass> classes) {
    std::vector<Contrast> contrasts;
    for (std::size_t at = 0; at < classes.size(); ++at) {
      const std::size_t compared = at < kClassesComparedClosely ? kExamplesCompared : 1;
      for (const Example& example : classes[at].examples | std::views::take(compared))
        contrasts.push_back(TRY(rehearse(at, example)));
    }
    TRY(coverage_.take());
    for (Contrast& contrast : contrasts) {
      TRY(watch(contrast, contrast.passing));
      TRY(watch(contrast, contrast.failing));
      all_passing_.add(contrast.passing.ran);
    }
    std::vector<Suspicions> suspicions(classes.size());
    for (const Contrast& contrast : contrasts) {
      for (const auto& [name, one] : TRY(weigh(contrast))) {
        suspicions[contrast.class_index].try_emplace(name, Suspicion{one.place}).first->second.score += one.score;
      }
    }
    std::vector<std::vector<CodePlace>> places(classes.size());
    std::ranges::transform(suspicions, places.begin(), likeliest);
    return places;
  }

 private:
  // A fresh examiner remembers no result.
  Result<std::vector<Explained>> check(std::span<const Case> cases, std::span<const std::string> rules) {
    return Examiner(job_, codec_).explain(cases, rules);
  }

  Result<> open(Rehearsed& side) {
    for (const Case& subject : side.cases) {
      const auto opened = TRY(subject.kind == CaseKind::Document
                                  ? codec_.from_document(std::array{shrink::tree_of(subject.kind, subject.source)})
                                  : codec_.read(Call::Parse, std::array{std::string_view(subject.source)}));
      if (opened.front()) side.documents.push_back(*opened.front());
    }
    return {};
  }

  // Running everything once beforehand also does whatever a process does only once.
  Result<Contrast> rehearse(std::size_t class_index, const Example& example) {
    const Finding& failure = example.explanation.finding;
    Contrast contrast{class_index, Family(failure).rules()};
    std::vector<Case> cases = neighbours_of(example);
    cases.push_back({.kind = example.subject.kind, .source = example.trigger});
    contrast.failing.cases = {cases.back()};
    const std::vector<Explained> results = TRY(check(cases, contrast.rules));
    for (std::size_t at = 0; at < cases.size(); ++at) {
      if (!results[at].refused && results[at].failures.empty()) contrast.passing.cases.push_back(cases[at]);
    }
    // The parser's many branches would drown the serializer's few. But where the document survives and only the meaning
    // is lost, it was lost in parsing.
    const bool changes_in_saving =
        area_of(failure.rule) == Area::Saving && example.rules != std::vector<std::string>{"markdown-meaning"};
    if (!codec_.capabilities().has(Call::Serialize) || area_of(failure.rule) == Area::Storage ||
        !(changes_in_saving || failure.fault))
      return contrast;
    TRY(open(contrast.failing));
    if (contrast.failing.documents.empty()) return contrast;
    contrast.of_serializer = !failure.fault || !TRY(codec_.write(Call::Serialize, contrast.failing.documents)).front();
    if (contrast.of_serializer) TRY(open(contrast.passing));
    return contrast;
  }

  Result<> watch(const Contrast& contrast, Rehearsed& side) {
    if (side.cases.empty()) return {};
    if (contrast.of_serializer) {
      TRY(codec_.write(Call::Serialize, side.documents));
    } else {
      TRY(check(side.cases, contrast.rules));
    }
    side.ran = TRY(coverage_.take());
    return {};
  }

  // Each function scores by the strongest sign against it, and a little for how much of it is involved.
  Result<Suspicions> weigh(const Contrast& contrast) {
    const CodeSet& failing = contrast.failing.ran;
    const CodeSet& passing = contrast.passing.ran;
    std::vector<std::uint64_t> points;
    std::vector<double> scores;
    const auto suspect = [&](const CodeSet& code, double in_a_branch, double in_a_call) {
      for (const CodeSpan& span : code.spans()) {
        points.push_back(span.begin);
        // What comes just before a function is never counted as run.
        scores.push_back(failing.contains(span.begin - 1) ? in_a_branch : in_a_call);
      }
    };
    suspect(failing.minus(all_passing_), 3, 2.5);  // no passing case runs it
    suspect(failing.minus(passing), 2, 1.5);       // the neighbours do not
    suspect(passing.minus(failing), 1, 0);         // the example skips what they run
    suspect(failing, 0.1, 0.1);
    const std::vector<CodePlace> places = TRY(coverage_.places(points));
    Suspicions functions;
    for (std::size_t at = 0; at < places.size(); ++at) {
      if (places[at].file.empty() || scores[at] == 0) continue;
      const auto [entry, is_first] =
          functions.try_emplace({places[at].file, places[at].function}, Suspicion{places[at], scores[at]});
      if (!is_first) entry->second.score += scores[at] / 20;
    }
    return functions;
  }

  static std::vector<CodePlace> likeliest(const Suspicions& suspicions) {
    std::vector<Suspicion> ranked;
    for (const auto& [name, suspicion] : suspicions) ranked.push_back(suspicion);
    std::ranges::stable_sort(ranked, std::greater(), &Suspicion::score);
    std::vector<CodePlace> places;
    for (const Suspicion& one : ranked | std::views::take(kPlacesNamed)) places.push_back(one.place);
    return places;
  }

  const Job& job_;
  Codec& codec_;
  Coverage& coverage_;
  CodeSet all_passing_;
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
    if (codec.coverage() == nullptr) return std::string("[]");
    const auto places =
        Blamer(job, codec, *codec.coverage()).places_of(classes).value_or(std::vector<std::vector<CodePlace>>());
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
