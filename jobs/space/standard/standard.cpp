#include "jobs/space/standard/standard.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/space/standard/criteria.hpp"
#include "jobs/space/standard/mixes.hpp"

namespace markproof {

namespace {

struct Criterion {
  std::string_view name;
  void (*offer)(const Repertoire&, Chooser&);
};

// At each cost, in this order.
constexpr std::array kSourceCriteria{
    Criterion{"ordinary", criteria::ordinary},
    Criterion{"nesting", criteria::nesting},
    Criterion{"neighbours", criteria::neighbours},
    Criterion{"syntax as text", criteria::syntax_as_text},
    Criterion{"characters in slots", criteria::characters_in_slots},
    Criterion{"characters beside", criteria::characters_beside},
    Criterion{"enclosed delimiters", criteria::enclosed_delimiters},
    Criterion{"marks that meet", criteria::marks_that_meet},
    Criterion{"repeats", criteria::repeats},
    Criterion{"threes", criteria::threes},
    Criterion{"near misses", criteria::near_misses},
    Criterion{"character pairs", criteria::character_pairs},
};
constexpr std::array kDocumentCriteria{Criterion{"plain documents", criteria::plain_documents},
                                       Criterion{"editor documents", criteria::editor_documents}};
constexpr std::array kStreamCriteria{Criterion{"streams", criteria::streams}};

void apply(std::span<const Criterion> all, const Repertoire& syntax, std::uint32_t cost, Chooser& chooser) {
  for (const Criterion& criterion : all) {
    chooser.turn_to(criterion.name, cost);
    criterion.offer(syntax, chooser);
  }
}

// So that a codec without fromDocument meets them too.
void offer_as_markdown(std::span<const ChosenCase> documents, Chooser& sources) {
  sources.turn_to("written documents", sources.cost());
  for (const ChosenCase& json : documents) {
    const auto document = read_json(json.text);
    const std::string written = document ? markdown::write(*document) : "";
    // What the built-in codec can write only as JSON means nothing to others.
    if (!written.contains("data-markproof")) sources.offer(written, News::SomeShape);
  }
}

// Of a few mixes, the one with the most new shapes for its length is kept.
void offer_mixes(const Repertoire& syntax, std::size_t count, Chooser& chooser) {
  constexpr int kTries = 3;
  chooser.turn_to("mixes", chooser.cost());
  const Mixer mixer(syntax);
  Dice dice(chooser.cost());
  for (std::size_t n = 0; n < count; ++n) {
    std::string best;
    std::size_t best_score = 0;
    for (int tried = 0; tried < kTries; ++tried) {
      std::string mix = mixer.mix(kThemes[n % kThemes.size()], dice);
      const std::size_t score = worth_of(mix, chooser.count_news(mix));
      if (score <= best_score) continue;
      best_score = score;
      best = std::move(mix);
    }
    chooser.offer(best, News::Document);
  }
}

}  // namespace

std::string StandardCases::digest() const {
  std::uint64_t hash = 0;
  for (const auto* list : {&sources, &documents, &streams}) {
    for (const ChosenCase& chosen : *list) hash = hash_text(chosen.text, hash);
  }
  return fmt::format("{:016x}", hash);
}

StandardCases choose_standard_cases(const Repertoire& syntax, std::uint32_t size) {
  constexpr std::uint32_t kFirstMixes = 7;
  constexpr std::size_t kMixesAtFirst = 576;
  Chooser sources(syntax.dialect);
  Chooser documents(syntax.dialect);
  Chooser streams(syntax.dialect);
  for (std::uint32_t cost = 0; cost <= size; ++cost) {
    const std::size_t documents_before = documents.chosen().size();
    apply(kSourceCriteria, syntax, cost, sources);
    apply(kDocumentCriteria, syntax, cost, documents);
    apply(kStreamCriteria, syntax, cost, streams);
    offer_as_markdown(std::span(documents.chosen()).subspan(documents_before), sources);
    if (cost >= kFirstMixes) offer_mixes(syntax, kMixesAtFirst << 2 * (cost - kFirstMixes), sources);
  }
  return {sources.take_chosen(), documents.take_chosen(), streams.take_chosen(), sources.take_shapes()};
}

}  // namespace markproof
