#include "jobs/rules/stream/sampled_walk.hpp"

namespace markproof {

namespace {

constexpr std::size_t kSampledChunks = 32;
constexpr std::size_t kSampledSplits = 8;

// At most `count` of the cuts, evenly spread, and then the end of the text.
Cuts thinned(const Cuts& cuts, std::size_t count, std::string_view text) {
  Cuts some;
  count = std::min(count, cuts.size());
  for (std::size_t n = 0; n < count; ++n) some.push_back(cuts[(2 * n + 1) * cuts.size() / (2 * count)]);
  some.push_back(static_cast<std::uint32_t>(text.size()));
  some.erase(std::ranges::unique(some).begin(), some.end());
  return some;
}

class SampledWalk {
 public:
  SampledWalk(Streamer& streamer, std::string_view text) : streamer_(streamer), text_(text) {}

  Result<CaseResult> run() && {
    Cuts even;
    for (std::size_t n = 1; n < kSampledChunks; ++n) even.push_back(cut_after(n * text_.size() / kSampledChunks));
    Cuts after_lines;
    Cuts into_lines;  // one character into a line, when the block that it starts is least certain
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if (text_[at] != '\n' && text_[at] != '\r') continue;
      after_lines.push_back(static_cast<std::uint32_t>(at + 1));
      into_lines.push_back(cut_after(at + 1));
    }
    after_lines = thinned(after_lines, kSampledChunks, text_);

    whole_ = TRY(parse_fresh(text_));
    TRY(feed(thinned(even, kSampledChunks, text_), {}));
    TRY(feed(after_lines, thinned(after_lines, kSampledSplits, text_)));
    TRY(feed(thinned(into_lines, kSampledChunks, text_), {}));
    TRY(streamer_.judge_endings(std::array{Ending{text_, &whole_, &result_}}));
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::uint32_t cut_after(std::size_t at) const {
    return static_cast<std::uint32_t>(streamer_.next_cut(text_, at));
  }

  Result<Shown> parse_fresh(std::string_view prefix) {
    Shown fresh = std::move(TRY(streamer_.run(std::array{Step{prefix}})).front());
    streamer_.judge_fresh(prefix, fresh, result_);
    return fresh;
  }

  // Continues `from` to the prefix, and gives the checkpoint there.
  Result<ReachedPtr> go_on(const ReachedPtr& from, std::string_view prefix, const Shown& fresh) {
    const Step step{prefix, from.get()};
    if (!from) return checkpoint_of(step, fresh.preview);
    Shown shown = std::move(TRY(streamer_.run({&step, 1})).front());
    TRY(streamer_.judge_continued(step, shown, fresh, result_));
    return checkpoint_of(step, std::move(shown.preview));
  }

  // Feeds the text in those chunks. At each of `splits`, it also feeds the rest of the text in one.
  Result<> feed(const Cuts& cuts, const Cuts& splits) {
    ReachedPtr latest;
    for (const std::uint32_t cut : std::span(cuts).first(cuts.size() - 1)) {
      const std::string_view prefix = text_.substr(0, cut);
      Shown fresh = TRY(parse_fresh(prefix));
      latest = TRY(go_on(latest, prefix, fresh));
      fresh.strict.reset();
      if (std::ranges::count(splits, cut) > 0)
        TRY(go_on(checkpoint_of({prefix}, std::move(fresh.preview)), text_, whole_));
    }
    TRY(go_on(latest, text_, whole_));
    return {};
  }

  Streamer& streamer_;
  std::string_view text_;
  Shown whole_;
  CaseResult result_;
};

}  // namespace

Result<CaseResult> walk_sampled(Streamer& streamer, std::string_view text) { return SampledWalk(streamer, text).run(); }

}  // namespace markproof
