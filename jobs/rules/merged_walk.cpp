#include "jobs/rules/merged_walk.hpp"

#include <numeric>

#include "base/text.hpp"
#include "jobs/rules/difference.hpp"

namespace markproof {

namespace {

// A spot check starts at one prefix in so many, and lasts so many bytes. Other people's codecs get more of them.
constexpr std::uint64_t kSpotCheckExternal = 4;
constexpr std::uint64_t kSpotCheckInProcess = 32;
constexpr std::size_t kSpotCheckBytes = 12;

// A preview that was merged into a state, and is continued beside it to see that the two really behave alike.
struct Witness {
  ReachedPtr reached;
  std::size_t until = 0;
  bool creeps = false;  // it goes on a character at a time, rather than by ever longer chunks
};

// All that is known after some prefix. It depends on that prefix alone.
struct Level {
  StateMerge states{is_lesser};
  std::vector<Witness> witnesses;
  Verdict verdict;
};

// A level that is being moved on to a longer prefix.
struct Visit {
  std::string_view prefix;
  Level level;
  Shown fresh;
  std::vector<ReachedPtr> continuing;  // the states that are yet to be continued to this prefix
  std::span<const std::size_t> texts;  // the positions of the texts that have this prefix
};

bool has_failed(const Verdict& verdict) {
  return verdict.has(Rule::Stream) || verdict.has(Rule::StreamFinal) || verdict.has(Rule::Throws);
}

class Advance {
 public:
  // With `elsewhere`, the states that are reached go there, and are not continued.
  explicit Advance(Streamer& streamer, StateMerge* elsewhere = nullptr) : streamer_(streamer), elsewhere_(elsewhere) {}

  // Parses each prefix fresh and continues every state to it, those that turn up on the way included.
  Result<> operator()(std::span<Visit> visits) {
    for (Visit& visit : visits) {
      visit.continuing = visit.level.states.states();
      std::erase_if(visit.level.witnesses, [&](const Witness& witness) {
        return witness.until < visit.prefix.size() || visit.level.states.find(witness.reached->state) == nullptr;
      });
    }
    for (bool first = true;; first = false) {
      const std::vector<Step> steps = plan(visits, first);
      if (steps.empty()) break;
      std::vector<Shown> shown = TRY(streamer_.run(steps));
      std::span<Shown> rest = shown;
      for (Visit& visit : visits) TRY(absorb(visit, first, rest));
    }
    streamer_.judge().count("states_merged", std::exchange(merged_, 0));
    streamer_.judge().count("spot_checks", std::exchange(spot_checks_, 0));
    return {};
  }

 private:
  static std::vector<Step> plan(std::span<const Visit> visits, bool first) {
    std::vector<Step> steps;
    for (const Visit& visit : visits) {
      for (const ReachedPtr& state : visit.continuing) steps.push_back({visit.prefix, state.get()});
      if (!first) continue;
      steps.push_back({visit.prefix});
      for (const Witness& witness : visit.level.witnesses) steps.push_back({visit.prefix, witness.reached.get()});
    }
    return steps;
  }

  static std::span<Shown> take(std::span<Shown>& rest, std::size_t count) {
    return std::exchange(rest, rest.subspan(count)).first(count);
  }

  // Takes the results of the visit's steps, in the order of `plan`, from the front of `rest`.
  Result<> absorb(Visit& visit, bool first, std::span<Shown>& rest) {
    const std::vector<ReachedPtr> from = std::exchange(visit.continuing, {});
    const std::span<Shown> shown = take(rest, from.size());
    if (first) {
      visit.fresh = std::move(take(rest, 1).front());
      streamer_.judge_fresh(visit.prefix, visit.fresh, visit.level.verdict);
    }
    for (std::size_t at = 0; at < from.size(); ++at) {
      TRY(streamer_.judge_continued({visit.prefix, from[at].get()}, shown[at], visit.fresh, visit.level.verdict));
    }
    if (first) TRY(hear_witnesses(visit, from, shown, take(rest, visit.level.witnesses.size())));

    merged_here_.clear();
    if (first) TRY(reach(visit, checkpoint_of({visit.prefix}, visit.fresh.preview)));
    for (std::size_t at = 0; at < from.size(); ++at) {
      TRY(reach(visit, checkpoint_of({visit.prefix, from[at].get()}, std::move(shown[at].preview))));
    }
    if (first) choose_witness(visit);
    return {};
  }

  Result<> reach(Visit& visit, const ReachedPtr& reached) {
    if (!reached) return {};
    StateMerge& states = visit.level.states;
    const bool known = states.find(reached->state) != nullptr;
    const std::size_t held = states.states().size();
    if (elsewhere_ != nullptr) {
      elsewhere_->offer(Checkpoint(*reached));
    } else if (!known && held >= state_limit(visit.prefix.size(), has_failed(visit.level.verdict))) {
      return has_failed(visit.level.verdict) ? Result<>() : too_many_states(excerpt(visit.prefix), visit.prefix.size());
    } else if (states.offer(reached)) {
      std::erase_if(visit.continuing, [&](const ReachedPtr& other) { return other->state == reached->state; });
      visit.continuing.push_back(reached);
      return {};
    }
    if (known) merged_here_.push_back(reached);
    merged_ += known ? 1 : 0;
    return {};
  }

  // The choice is a hash of the prefix, so it is the same in every run.
  void choose_witness(Visit& visit) const {
    const std::uint64_t hash = hash_text(visit.prefix);
    const bool external = streamer_.judge().capabilities().external;
    if (merged_here_.empty() || hash % (external ? kSpotCheckExternal : kSpotCheckInProcess) != 0) return;
    visit.level.witnesses.push_back(
        {merged_here_[(hash >> 16) % merged_here_.size()], visit.prefix.size() + kSpotCheckBytes, (hash >> 63) != 0});
  }

  Result<> hear_witnesses(Visit& visit, std::span<const ReachedPtr> states, std::span<const Shown> by_state,
                          std::span<Shown> by_witness) {
    for (std::size_t at = 0; at < by_witness.size(); ++at) {
      Witness& witness = visit.level.witnesses[at];
      const auto state = std::ranges::find(states, witness.reached->state, &Reached::state);
      const Step step{visit.prefix, witness.reached.get()};
      ++spot_checks_;
      // Where the text has already failed, merging can no longer turn a failure into a pass.
      if (!streamer_.alike(by_state[state - states.begin()], by_witness[at]) && !has_failed(visit.level.verdict)) {
        return fail(
            "segment ends and stateKey do not determine the codec's state: {} gives one result {} and another {}, "
            "though both continue the same state. Put whatever else a continuation reads into stateKey",
            excerpt(visit.prefix), streamer_.describe({visit.prefix, state->get()}), streamer_.describe(step));
      }
      if (witness.creeps && by_witness[at].preview) {
        witness.reached = checkpoint_of(step, std::move(by_witness[at].preview));
      }
    }
    return {};
  }

  Streamer& streamer_;
  StateMerge* elsewhere_;
  std::vector<ReachedPtr> merged_here_;
  std::uint64_t merged_ = 0;
  std::uint64_t spot_checks_ = 0;
};

// Walks the trie of the texts' prefixes. Many visits go to the codec together if a round trip is dear; otherwise it
// takes a few at a time, depth first, which keeps their documents in the processor's cache.
class TrieWalk {
 public:
  TrieWalk(Streamer& streamer, std::span<const std::string_view> texts)
      : streamer_(streamer), texts_(texts), order_(texts.size()), verdicts_(texts.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](std::size_t at) { return texts[at]; });
  }

  Result<std::vector<Verdict>> run() && {
    const std::size_t width = streamer_.judge().capabilities().external ? 128 : 4;
    Advance advance(streamer_);
    branch({}, order_, std::nullopt);
    while (!waiting_.empty()) {
      const auto first = waiting_.end() - static_cast<std::ptrdiff_t>(std::min(width, waiting_.size()));
      std::vector<Visit> visits(std::make_move_iterator(first), std::make_move_iterator(waiting_.end()));
      waiting_.erase(first, waiting_.end());
      TRY(advance(visits));
      TRY(move_on(visits));
    }
    return std::move(verdicts_);
  }

 private:
  // Gives their verdicts to the texts that end here, and queues the next prefixes of the others.
  Result<> move_on(std::span<Visit> visits) {
    std::vector<Ending> endings;
    for (Visit& visit : visits) {
      auto texts = visit.texts;
      for (; !texts.empty() && texts_[texts.front()].size() == visit.prefix.size(); texts = texts.subspan(1)) {
        verdicts_[texts.front()] = visit.level.verdict;
        endings.push_back({visit.prefix, &visit.fresh, &verdicts_[texts.front()]});
      }
      branch(std::move(visit.level), texts, visit.prefix.size());
    }
    return streamer_.judge_endings(endings);
  }

  void branch(Level level, std::span<const std::size_t> texts, std::optional<std::size_t> length) {
    const auto next_prefix = [&](std::size_t at) {
      return texts_[at].substr(0, length ? streamer_.next_cut(texts_[at], *length) : streamer_.first_cut(texts_[at]));
    };
    while (!texts.empty()) {
      const std::string_view prefix = next_prefix(texts.front());
      const auto end = std::ranges::partition_point(texts, [&](std::size_t at) { return next_prefix(at) == prefix; });
      if (end == texts.end()) {
        waiting_.push_back({.prefix = prefix, .level = std::move(level), .texts = texts});
        return;
      }
      waiting_.push_back({.prefix = prefix, .level = level, .texts = {texts.begin(), end}});
      texts = {end, texts.end()};
    }
  }

  Streamer& streamer_;
  std::span<const std::string_view> texts_;
  std::vector<std::size_t> order_;  // the texts' positions, sorted by text
  std::vector<Verdict> verdicts_;
  std::vector<Visit> waiting_;
};

Result<ReachedPtr> rebuild(Streamer& streamer, std::string_view text, const Checkpoint& checkpoint) {
  const auto fits = [&](std::size_t cut) { return cut <= text.size() && streamer.is_cut(text, cut); };
  if (checkpoint.cuts.empty() || !std::ranges::is_sorted(checkpoint.cuts) ||
      !std::ranges::all_of(checkpoint.cuts, fits)) {
    return fail("a checkpoint's chunking does not fit its document");
  }
  ReachedPtr reached;
  for (const std::size_t cut : checkpoint.cuts) {
    const Step step{text.substr(0, cut), reached.get()};
    reached = checkpoint_of(step, TRY(streamer.run({&step, 1})).front().preview);
  }
  if (reached && static_cast<const Checkpoint&>(*reached) == checkpoint) return reached;
  return fail("the codec is not deterministic: replaying a chunking of {} reaches another state", excerpt(text));
}

}  // namespace

Result<std::vector<Verdict>> walk_merged(Streamer& streamer, std::span<const std::string_view> texts) {
  return TrieWalk(streamer, texts).run();
}

Result<Verdict> walk_stretches(Streamer& streamer, std::string_view text, const Exploration& task,
                               StateMerge& reached) {
  if (task.prefixes.end > text.size() + 1) return fail("a task's prefixes do not fit its document");
  std::vector<ReachedPtr> rebuilt;
  rebuilt.reserve(task.states.size());
  for (const Stretch& stretch : task.states) rebuilt.push_back(TRY(rebuild(streamer, text, stretch.from)));
  Advance advance(streamer, &reached);
  Visit visit;
  for (std::size_t length = task.prefixes.begin; length < task.prefixes.end; ++length) {
    if (!streamer.is_cut(text, length)) continue;
    for (std::size_t at = 0; at < rebuilt.size(); ++at) {
      if (length >= task.states[at].until) {
        visit.level.states.erase(rebuilt[at]->state);
      } else if (length >= rebuilt[at]->cuts.back()) {
        visit.level.states.offer(rebuilt[at]);
      }
    }
    visit.prefix = text.substr(0, length);
    TRY(advance({&visit, 1}));
  }
  return std::move(visit.level.verdict);
}

}  // namespace markproof
