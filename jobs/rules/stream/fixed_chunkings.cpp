#include "jobs/rules/stream/fixed_chunkings.hpp"

#include <map>

namespace markproof {

namespace {

constexpr std::size_t kTextsAtOnce = 128;

// All the chunkings of one text, fed side by side so that each prefix is parsed fresh only once.
class Feed {
 public:
  Feed(std::string_view text, const std::vector<Cuts>& chunkings) : text_(text), latest_(chunkings.size()) {
    for (std::size_t chunking = 0; chunking < chunkings.size(); ++chunking) {
      for (const std::uint32_t cut : chunkings[chunking]) cut_by_[cut].push_back(chunking);
    }
  }

  [[nodiscard]] bool done() const { return cut_by_.empty(); }

  void plan(std::vector<Step>& steps) const {
    steps.push_back({prefix()});
    for (const std::size_t chunking : cut_by_.begin()->second) {
      if (latest_[chunking]) steps.push_back({prefix(), latest_[chunking].get()});
    }
  }

  // Takes the results of its steps from `next` on.
  Result<> absorb(Streamer& streamer, Shown*& next, CaseResult& result, std::vector<Ending>& endings) {
    const Shown& fresh = *next++;
    streamer.judge_fresh(prefix(), fresh, result);
    for (const std::size_t chunking : cut_by_.begin()->second) {
      const Step step{prefix(), latest_[chunking].get()};
      if (step.from != nullptr) TRY(streamer.judge_continued(step, *next, fresh, result));
      latest_[chunking] = checkpoint_of(step, step.from != nullptr ? (next++)->preview : fresh.preview);
    }
    cut_by_.erase(cut_by_.begin());
    if (done()) endings.push_back({text_, &fresh, &result});
    return {};
  }

 private:
  [[nodiscard]] std::string_view prefix() const { return text_.substr(0, cut_by_.begin()->first); }

  std::string_view text_;
  std::map<std::uint32_t, std::vector<std::size_t>> cut_by_;  // the chunkings that cut at each prefix still to come
  std::vector<ReachedPtr> latest_;                            // for each chunking
};

}  // namespace

std::vector<Cuts> one_chunk(const Streamer& /*streamer*/, std::string_view text) {
  return {Cuts{static_cast<std::uint32_t>(text.size())}};
}

std::vector<Cuts> splits_and_characters(const Streamer& streamer, std::string_view text) {
  Cuts every{static_cast<std::uint32_t>(streamer.first_cut(text))};
  while (every.back() < text.size()) every.push_back(static_cast<std::uint32_t>(streamer.next_cut(text, every.back())));
  std::vector<Cuts> chunkings{every};
  for (const std::uint32_t cut : std::span(every).first(every.size() - 1)) chunkings.push_back({cut, every.back()});
  return chunkings;
}

Result<std::vector<CaseResult>> walk_fixed(Streamer& streamer, std::span<const std::string_view> texts,
                                           ChunkingPlan plan) {
  std::vector<CaseResult> results(texts.size());
  std::map<std::size_t, Feed> feeds;
  for (std::size_t started = 0; started < texts.size() || !feeds.empty();) {
    for (; started < texts.size() && feeds.size() < kTextsAtOnce; ++started) {
      feeds.try_emplace(started, texts[started], plan(streamer, texts[started]));
    }
    std::vector<Step> steps;
    for (const auto& [at, feed] : feeds) feed.plan(steps);
    std::vector<Shown> shown = TRY(streamer.run(steps));
    std::vector<Ending> endings;
    Shown* next = shown.data();
    for (auto& [at, feed] : feeds) TRY(feed.absorb(streamer, next, results[at], endings));
    TRY(streamer.judge_endings(endings));
    std::erase_if(feeds, [](const auto& entry) { return entry.second.done(); });
  }
  return results;
}

}  // namespace markproof
