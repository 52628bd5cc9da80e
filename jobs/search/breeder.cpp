#include "jobs/search/breeder.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/dialect/usage.hpp"

namespace markproof {

namespace {

// A codec's time goes by the byte, and a stream's by its square. A mutant may pass these only as far as its parent did.
constexpr std::size_t kLongestMutant = 64;
constexpr std::size_t kLongestStreamed = 24;
constexpr std::size_t kGrowthBytes = 8;

// Of so many candidates, the one with the most shapes for its length that the standard space lacks is the case.
constexpr int kCandidates = 2;
constexpr int kMostAttempts = 32;

}  // namespace

Breeder::Breeder(Repertoire syntax, std::shared_ptr<const StandardCases> standard, std::vector<std::string> own,
                 std::uint64_t seed)
    : syntax_(std::move(syntax)),
      mixer_(syntax_),
      mutator_(syntax_),
      standard_(std::move(standard)),
      own_(std::move(own)),
      seed_(seed) {}

const std::string& Breeder::seed(std::size_t number) const {
  number %= seeds();
  return number < own_.size() ? own_[number] : standard_->sources[number - own_.size()].text;
}

Dice Breeder::dice_for(std::string_view purpose, std::uint64_t number) const {
  return Dice(hash_text(fmt::format("{} {}", purpose, number), seed_));
}

CaseKind Breeder::kind_at(const RoundSheet& sheet, std::uint64_t index) {
  return index + sheet.streams < sheet.indexes.end ? CaseKind::RoundTrip : CaseKind::Stream;
}

bool Breeder::shapes_of(const std::string& source, std::vector<Shape>& shapes) const {
  shapes.clear();
  const auto document = markdown::read(source);
  if (!document) return true;
  if (!syntax_.dialect.covers(features_of(source, *document))) return false;
  find_shapes(*document, has_tag_for_a_node(source) ? 1 : 0, shapes);
  return true;
}

std::optional<std::string> Breeder::candidate(const RoundSheet& sheet, CaseKind kind, Dice& dice) const {
  const auto any_parent = [&]() -> const std::string& {
    const bool from_sheet = !sheet.parents.empty() && dice.below(4) != 0;
    return from_sheet ? sheet.parents[dice.below(sheet.parents.size())] : seed(dice.below(seeds()));
  };
  // Half are mutants of what has proved telling, and half start afresh, so that the search does not narrow.
  const std::size_t way = dice.below(6);
  const std::string parent = way < 3 ? any_parent() : mixer_.mix(kThemes[dice.below(kThemes.size())], dice);
  const std::string& other = any_parent();
  std::string source = way < 4 ? mutator_.mutate(parent, other, sheet.tokens, dice) : parent;
  const std::size_t longest = std::max(kLongestMutant, way < 3 ? parent.size() + kGrowthBytes : 0);
  if (source.size() > (kind == CaseKind::Stream ? kLongestStreamed : longest)) return std::nullopt;
  return source;
}

std::string Breeder::source_at(const RoundSheet& sheet, std::uint64_t index) const {
  std::uint64_t place = index - sheet.indexes.begin;
  if (place < sheet.seeds.size()) return seed(sheet.seeds.begin + place);
  place -= sheet.seeds.size();
  if (place < sheet.direct.size()) return sheet.direct[place];

  Dice dice = dice_for("case", index);
  std::string best = "a";
  std::size_t best_score = 0;
  std::vector<Shape> shapes;
  for (int attempts = 0, found = 0; attempts < kMostAttempts && found < kCandidates; ++attempts) {
    auto source = candidate(sheet, kind_at(sheet, index), dice);
    if (!source || !shapes_of(*source, shapes)) continue;
    ++found;
    if (const std::size_t score = worth_of(*source, standard_->shapes.count_new(shapes)); score > best_score) {
      best_score = score;
      best = *std::move(source);
    }
  }
  return best;
}

}  // namespace markproof
