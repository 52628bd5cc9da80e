#include "jobs/rules/stream/merged_walk.hpp"

#include <numeric>

#include "base/text.hpp"
#include "jobs/rules/engine/difference.hpp"

namespace markproof {

namespace {

// A spot check starts at one prefix in so many, and lasts so many bytes. Other people's codecs get more of them.
constexpr std::uint64_t kSpotCheckExternal = 4;
constexpr std::uint64_t kSpotCheckInProcess = 32;
constexpr std::size_t kSpotCheckBytes = 12;

// A preview that was merged into a state, and is continued beside it to see that the two really behave alike.
struct SpotCheck {
  ReachedPtr reached;
  std::size_t until = 0;
  bool creeps = false;  // it goes on a character at a time, rather than by ever longer chunks
};

// All that is known after some prefix. It depends on that prefix alone.
struct Level {
  StateMerge states{is_lesser};
  std::vector<SpotCheck> spot_checks;
  CaseResult result;
};

// A level that is being moved on to a longer prefix.
struct Visit {
  std::string_view prefix;
  Level level;
  Shown fresh;
  std::vector<ReachedPtr> continuing;  // the states that are yet to be continued to this prefix
  std::span<const std::size_t> texts;  // the positions of the texts that have this prefix
};

bool has_failed(const CaseResult& result) {
  return result.has(kStream) || result.has(kStreamFinal) || result.has(kMarkdownThrows);
}

class Advance {
 public:
  // With `elsewhere`, the states that are reached go there, and are not continued.
  explicit Advance(Streamer& streamer, StateMerge* elsewhere = nullptr) : streamer_(streamer), elsewhere_(elsewhere) {}

  // Moves each visit's level on to its prefix. The first round parses the prefix fresh and continues every known state
  // to it. That may reach new states, so further rounds continue those, by an empty chunk, until none is new.
  Result<> operator()(std::span<Visit> visits) {
    for (Visit& visit : visits) begin(visit);
    TRY(run_round(visits, plan_first_round, &Advance::absorb_first_round));
    const auto has_new_states = [](const Visit& visit) { return !visit.continuing.empty(); };
    while (std::ranges::any_of(visits, has_new_states)) {
      TRY(run_round(visits, plan_continuations, &Advance::absorb_continuations));
    }
    streamer_.judge().count("states_merged", std::exchange(merged_, 0));
    streamer_.judge().count("spot_checks", std::exchange(spot_checks_, 0));
    return {};
  }

 private:
  using Plan = void (*)(const Visit&, std::vector<Step>&);
  // Takes the results of the visit's steps, in the order of the plan, off the front of the span.
  using Absorb = Result<> (Advance::*)(Visit&, std::span<Shown>&);

  static void begin(Visit& visit) {
    visit.continuing = visit.level.states.states();
    std::erase_if(visit.level.spot_checks, [&](const SpotCheck& check) {
      return check.until < visit.prefix.size() || visit.level.states.find(check.reached->state) == nullptr;
    });
  }

  // The steps of all visits go to the codec as one batch.
  Result<> run_round(std::span<Visit> visits, Plan plan, Absorb absorb) {
    std::vector<Step> steps;
    for (const Visit& visit : visits) plan(visit, steps);
    std::vector<Shown> shown = TRY(streamer_.run(steps));
    std::span<Shown> rest = shown;
    for (Visit& visit : visits) TRY((this->*absorb)(visit, rest));
    return {};
  }

  static void plan_continuations(const Visit& visit, std::vector<Step>& steps) {
    for (const ReachedPtr& state : visit.continuing) steps.push_back({visit.prefix, state.get()});
  }

  static void plan_first_round(const Visit& visit, std::vector<Step>& steps) {
    plan_continuations(visit, steps);
    steps.push_back({visit.prefix});
    for (const SpotCheck& check : visit.level.spot_checks) steps.push_back({visit.prefix, check.reached.get()});
  }

  static std::span<Shown> take(std::span<Shown>& rest, std::size_t count) {
    return std::exchange(rest, rest.subspan(count)).first(count);
  }

  Result<> absorb_first_round(Visit& visit, std::span<Shown>& rest) {
    const std::vector<ReachedPtr> from = std::exchange(visit.continuing, {});
    const std::span<Shown> continued = take(rest, from.size());
    visit.fresh = std::move(take(rest, 1).front());
    streamer_.judge_fresh(visit.prefix, visit.fresh, visit.level.result);
    TRY(judge_continuations(visit, from, continued));
    TRY(compare_spot_checks(visit, from, continued, take(rest, visit.level.spot_checks.size())));
    merged_here_.clear();
    TRY(note_state(visit, checkpoint_of({visit.prefix}, visit.fresh.preview)));
    TRY(note_states(visit, from, continued));
    start_spot_check(visit);
    return {};
  }

  Result<> absorb_continuations(Visit& visit, std::span<Shown>& rest) {
    const std::vector<ReachedPtr> from = std::exchange(visit.continuing, {});
    const std::span<Shown> continued = take(rest, from.size());
    TRY(judge_continuations(visit, from, continued));
    return note_states(visit, from, continued);
  }

  Result<> judge_continuations(Visit& visit, std::span<const ReachedPtr> from, std::span<const Shown> continued) {
    for (std::size_t at = 0; at < from.size(); ++at) {
      TRY(streamer_.judge_continued({visit.prefix, from[at].get()}, continued[at], visit.fresh, visit.level.result));
    }
    return {};
  }

  Result<> note_states(Visit& visit, std::span<const ReachedPtr> from, std::span<Shown> continued) {
    for (std::size_t at = 0; at < from.size(); ++at) {
      TRY(note_state(visit, checkpoint_of({visit.prefix, from[at].get()}, std::move(continued[at].preview))));
    }
    return {};
  }

  // A state that is new, or is now reached by a lesser chunking, has to be continued. Any other merges into the one
  // held.
  Result<> note_state(Visit& visit, const ReachedPtr& reached) {
    if (!reached) return {};
    StateMerge& states = visit.level.states;
    const bool is_known = states.find(reached->state) != nullptr;
    const bool failed = has_failed(visit.level.result);
    if (elsewhere_ != nullptr) {
      elsewhere_->offer(Checkpoint(*reached));
    } else if (!is_known && states.states().size() >= state_limit(visit.prefix.size(), failed)) {
      return failed ? Result<>() : too_many_states(excerpt(visit.prefix), visit.prefix.size());
    } else if (states.offer(reached)) {
      std::erase_if(visit.continuing, [&](const ReachedPtr& other) { return other->state == reached->state; });
      visit.continuing.push_back(reached);
      return {};
    }
    if (is_known) {
      merged_here_.push_back(reached);
      ++merged_;
    }
    return {};
  }

  // The choice is a hash of the prefix, so it is the same in every run.
  void start_spot_check(Visit& visit) const {
    const std::uint64_t hash = hash_text(visit.prefix);
    const bool external = streamer_.judge().capabilities().external;
    if (merged_here_.empty() || hash % (external ? kSpotCheckExternal : kSpotCheckInProcess) != 0) return;
    visit.level.spot_checks.push_back(
        {merged_here_[(hash >> 16) % merged_here_.size()], visit.prefix.size() + kSpotCheckBytes, (hash >> 63) != 0});
  }

  Result<> compare_spot_checks(Visit& visit, std::span<const ReachedPtr> states, std::span<const Shown> by_state,
                               std::span<Shown> by_check) {
    for (std::size_t at = 0; at < by_check.size(); ++at) {
      SpotCheck& check = visit.level.spot_checks[at];
      const auto state = std::ranges::find(states, check.reached->state, &Reached::state);
      const Step step{visit.prefix, check.reached.get()};
      ++spot_checks_;
      // Where the text has already failed, merging can no longer turn a failure into a pass.
      if (!streamer_.alike(by_state[state - states.begin()], by_check[at]) && !has_failed(visit.level.result)) {
        return fail(
            "segment ends and stateKey do not determine the codec's state: {} gives one result {} and another {}, "
            "though both continue the same state. Put whatever else a continuation reads into stateKey",
            excerpt(visit.prefix), streamer_.describe({visit.prefix, state->get()}), streamer_.describe(step));
      }
      if (check.creeps && by_check[at].preview) {
        check.reached = checkpoint_of(step, std::move(by_check[at].preview));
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
      : streamer_(streamer), texts_(texts), order_(texts.size()), results_(texts.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::sort(order_, {}, [&](std::size_t at) { return texts[at]; });
  }

  Result<std::vector<CaseResult>> run() && {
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
    return std::move(results_);
  }

 private:
  // Gives their results to the texts that end here, and queues the next prefixes of the others.
  Result<> move_on(std::span<Visit> visits) {
    std::vector<Ending> endings;
    for (Visit& visit : visits) {
      auto texts = visit.texts;
      for (; !texts.empty() && texts_[texts.front()].size() == visit.prefix.size(); texts = texts.subspan(1)) {
        results_[texts.front()] = visit.level.result;
        endings.push_back({visit.prefix, &visit.fresh, &results_[texts.front()]});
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
  std::vector<CaseResult> results_;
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

Result<std::vector<CaseResult>> walk_merged(Streamer& streamer, std::span<const std::string_view> texts) {
  return TrieWalk(streamer, texts).run();
}

Result<CaseResult> walk_stretches(Streamer& streamer, std::string_view text, const Exploration& task,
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
  return std::move(visit.level.result);
}

}  // namespace markproof
