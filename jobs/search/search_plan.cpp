#include "jobs/search/search_plan.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace markproof {

namespace {

// Rounds start small, while nearly every case reaches new code, and grow, so that many workers seldom wait for a few.
constexpr std::uint64_t kFirstRound = 64;
constexpr std::uint64_t kUsualRound = 8192;
constexpr std::uint64_t kLateRoundShare = 16;  // of all that came before
constexpr std::uint64_t kLargestRound = 1 << 22;

constexpr std::uint64_t kOnlySeeds = 1024;  // the first cases; after them, seeds take half of a round while they last
constexpr std::uint64_t kStreamShare = 32;  // one case in so many is streamed
constexpr std::uint64_t kExaminedForShapes = 1024;  // of a round's mutants; this bounds the coordinator's work
constexpr std::size_t kParentsOfEachSort = 384;
constexpr std::size_t kTokensOnASheet = 256;
constexpr std::size_t kLongestToken = 24;
constexpr std::size_t kMostShapesInCorpus = 4096;

bool has_punctuation(std::string_view token) {
  return std::ranges::any_of(token, [](char c) { return !is_alnum(c) && c != ' '; });
}

}  // namespace

SearchPlan::SearchPlan(std::shared_ptr<const Breeder> breeder, const SearchSettings& settings)
    : breeder_(std::move(breeder)),
      size_(settings.size()),
      saves_(settings.saves),
      streams_(settings.streams),
      earlier_corpus_(settings.corpus),
      shapes_(breeder_->standard().shapes) {
  open_next();
}

void SearchPlan::close(std::span<const Discovery> discoveries) {
  for (const Discovery& discovery : discoveries) {
    auto lesson = Lesson::decode(discovery.bytes);
    if (!lesson || discovery.index < sheet_.indexes.begin) continue;
    if (!lesson->tokens.empty()) take_tokens(std::move(lesson->tokens));
    // Each worker reports what was new to it. The lowest index gets the credit, however the round was split.
    if (lesson->code.minus(sheet_.known).empty()) continue;
    sheet_.known.add(lesson->code);
    const std::uint64_t seed = sheet_.seeds.begin + (discovery.index - sheet_.indexes.begin);
    reached_code_.push_back(
        {breeder_->source_at(sheet_, discovery.index), seed >= breeder_->own_seeds() && seed < sheet_.seeds.end});
  }
  look_for_shapes();
  open_next();
}

// Syntax is mostly punctuation, and mostly short.
void SearchPlan::take_tokens(std::vector<std::string> tokens) {
  std::erase_if(tokens, [](const std::string& token) { return token.empty() || token.size() > kLongestToken; });
  std::ranges::stable_sort(tokens, {},
                           [](const std::string& token) { return std::pair(!has_punctuation(token), token.size()); });
  tokens_ = std::move(tokens);
  untried_.clear();
  std::vector<Shape> shapes;
  for (const std::string& token : tokens_) {
    for (std::string& use : has_punctuation(token) ? uses_of(token) : std::vector{token}) {
      if (breeder_->shapes_of(use, shapes)) untried_.push_back(std::move(use));
    }
  }
  std::ranges::reverse(untried_);
}

void SearchPlan::look_for_shapes() {
  const std::uint64_t first = sheet_.indexes.begin + sheet_.seeds.size() + sheet_.direct.size();
  std::vector<Shape> shapes;
  for (std::uint64_t index = first; index < std::min(first + kExaminedForShapes, sheet_.indexes.end); ++index) {
    std::string source = breeder_->source_at(sheet_, index);
    if (!breeder_->shapes_of(source, shapes) || shapes_.count_new(shapes) == 0) continue;
    shapes_.add(shapes);
    had_shapes_.push_back(std::move(source));
  }
}

// The latest finds are the likeliest to be chosen: theirs is the code that is hard to reach.
void SearchPlan::choose_parents(Dice& dice) {
  sheet_.parents.clear();
  const auto late = [&](const auto& all) { return all[all.size() - 1 - dice.mostly_low(all.size())]; };
  for (std::size_t n = 0; n < kParentsOfEachSort; ++n) {
    if (!reached_code_.empty()) sheet_.parents.push_back(late(reached_code_).source);
    if (!had_shapes_.empty() && n % 2 == 0) sheet_.parents.push_back(late(had_shapes_));
    if (breeder_->own_seeds() > 0 && n % 2 == 1)
      sheet_.parents.push_back(breeder_->seed(dice.below(breeder_->own_seeds())));
  }
  sheet_.tokens.clear();
  for (std::size_t n = 0; n < std::min(kTokensOnASheet, 4 * tokens_.size()); ++n) {
    sheet_.tokens.push_back(tokens_[dice.mostly_low(tokens_.size())]);
  }
}

void SearchPlan::open_next() {
  const std::uint64_t done = sheet_.indexes.end;
  const std::uint64_t wanted =
      std::max(std::clamp(done, kFirstRound, kUsualRound), std::min(done / kLateRoundShare, kLargestRound));
  const std::uint64_t size = std::min(wanted, size_ - done);
  sheet_.indexes = {done, done + size};
  sheet_.streams = !saves_ ? size : streams_ ? size / kStreamShare : 0;

  const std::uint64_t room = done < kOnlySeeds && saves_ ? size - sheet_.streams : size / 2;
  sheet_.seeds = {sheet_.seeds.end, std::min<std::uint64_t>(sheet_.seeds.end + room, breeder_->seeds())};
  sheet_.direct.clear();
  for (; !untried_.empty() && sheet_.direct.size() < (size - sheet_.seeds.size()) / 2; untried_.pop_back()) {
    sheet_.direct.push_back(std::move(untried_.back()));
  }
  Dice dice = breeder_->dice_for("round", done);
  choose_parents(dice);

  encoded_ = sheet_.encode();
  RoundSheet for_the_record = sheet_;
  for_the_record.known = {};
  if (size > 0) sheets_.push_back(for_the_record.encode());
}

std::vector<std::string> SearchPlan::corpus() const {
  std::set<std::string> kept;
  for (const Finder& finder : reached_code_) {
    if (!finder.is_standard) kept.insert(finder.source);
  }
  // Nothing is known against those that this search was too short to run.
  const std::size_t run = std::min<std::size_t>(sheet_.seeds.begin, earlier_corpus_.size());
  kept.insert(earlier_corpus_.begin() + static_cast<std::ptrdiff_t>(run), earlier_corpus_.end());

  ShapeSet seen = breeder_->standard().shapes;
  std::vector<Shape> shapes;
  for (const std::string& source : kept) {
    if (breeder_->shapes_of(source, shapes)) seen.add(shapes);
  }
  std::vector<std::string> others = had_shapes_;
  others.insert(others.end(), earlier_corpus_.begin(), earlier_corpus_.end());
  std::ranges::stable_sort(others, {}, &std::string::size);
  const std::size_t most = kept.size() + kMostShapesInCorpus;
  for (std::string& source : others) {
    if (kept.size() == most) break;
    if (!breeder_->shapes_of(source, shapes) || seen.count_new(shapes) == 0) continue;
    seen.add(shapes);
    kept.insert(std::move(source));
  }
  return {kept.begin(), kept.end()};
}

}  // namespace markproof
