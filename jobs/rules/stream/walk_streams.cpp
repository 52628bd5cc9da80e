#include "jobs/rules/stream/walk_streams.hpp"

#include "jobs/rules/engine/discernment.hpp"
#include "jobs/rules/stream/fixed_chunkings.hpp"
#include "jobs/rules/stream/merged_walk.hpp"
#include "jobs/rules/stream/sampled_walk.hpp"

namespace markproof {

namespace {

using StreamedTexts = std::span<const std::string_view>;

// A way to choose chunkings and walk them, with the count that tells a summary's reader of it.
struct Walk {
  std::string_view count;
  Result<std::vector<CaseResult>> (*run)(Streamer& streamer, StreamedTexts texts);
};
constexpr Walk kEveryChunking{"chunkings.exhaustive", walk_merged};
constexpr Walk kLeftToTasks{"chunkings.exhaustive", [](Streamer& streamer, StreamedTexts texts) {
                              return walk_fixed(streamer, texts, one_chunk);
                            }};
constexpr Walk kSplits{"chunkings.splits", [](Streamer& streamer, StreamedTexts texts) {
                         return walk_fixed(streamer, texts, splits_and_characters);
                       }};
constexpr Walk kSample{"chunkings.sampled",
                       [](Streamer& streamer, StreamedTexts file) -> Result<std::vector<CaseResult>> {
                         return std::vector{TRY(walk_sampled(streamer, file.front()))};
                       }};

Walk choose_walk(Trial& trial, const StreamStyle& style, bool is_first_style) {
  const StreamSettings& settings = trial.judge.job().stream;
  const bool is_long = trial.kind == CaseKind::File && trial.sources.front().size() > settings.all_chunkings_bytes;
  if (is_long && !settings.all_chunkings) return kSample;
  if (!style.has_segments) return kSplits;
  // A codec that streams in both styles is checked in both. Tasks take up only the first.
  LongFile* offer = trial.shared.find<LongFile>();
  if (!is_long || !is_first_style || offer == nullptr) return kEveryChunking;
  offer->left_to_tasks = true;
  return kLeftToTasks;
}

Result<> require_discerning_stream(Streamer& streamer, const StreamStyle& style) {
  const auto finish = [&](Judge& /*judge*/, std::span<const std::string_view> texts) -> Batch<DocumentPtr> {
    std::vector<Step> steps;
    for (const std::string_view text : texts) steps.push_back({text});
    std::vector<Outcome<DocumentPtr>> documents;
    for (const Shown& shown : TRY(streamer.run(steps))) documents.push_back(shown.finished());
    return documents;
  };
  if (!style.answers) return {};
  return require_discernment(streamer.judge(), name_of(style.slices ? Call::ParseSlice : Call::OpenStream), finish);
}

Result<std::vector<CaseResult>> walk_each_style(Trial& trial, std::span<const std::string_view> texts,
                                                std::size_t lead) {
  std::vector<CaseResult> results(texts.size());
  const std::vector<StreamStyle>& styles = TRY(trial.judge.shared.get<StreamStyles>(trial.judge))->all;
  for (const StreamStyle& style : styles) {
    Streamer streamer(trial, style, lead);
    TRY(require_discerning_stream(streamer, style));
    const Walk walk = choose_walk(trial, style, &style == &styles.front());
    const auto walked = TRY(walk.run(streamer, texts));
    trial.judge.count(walk.count, std::ranges::count(walked, false, &CaseResult::refused));
    for (std::size_t at = 0; at < texts.size(); ++at) results[at].add(walked[at]);
  }
  return results;
}

// A file that another call has accepted stays a case, so that its other findings stand.
Result<> walk_file(Trial& trial) {
  CaseResult& file = trial.results.front();
  if (file.refused) return {};
  const CaseResult streamed = TRY(walk_each_style(trial, trial.sources, 0)).front();
  if (!streamed.refused || !file.accepted) file.add(streamed);
  trial.judge.count("streamed", streamed.refused ? 0 : 1);
  trial.judge.count("refused_streams", streamed.refused && file.accepted ? 1 : 0);
  return {};
}

Result<> walk_after_lead_in(Trial& trial) {
  const std::string& lead_in = trial.judge.job().stream.lead_in;
  std::vector<std::string> texts;
  texts.reserve(trial.sources.size());
  for (const std::string_view source : trial.sources) texts.push_back(lead_in + std::string(source));
  const auto walked =
      TRY(walk_each_style(trial, std::vector<std::string_view>(texts.begin(), texts.end()), lead_in.size()));
  for (std::size_t at = 0; at < walked.size(); ++at) {
    trial.results[at].add(walked[at]);
    trial.results[at].accepted = !walked[at].refused;
  }
  return {};
}

}  // namespace

Result<> walk_streams(Trial& trial) {
  struct Walked {};
  if (trial.shared.find<Walked>() != nullptr) return {};
  trial.shared.put(Walked{});
  trial.forget_steps();
  return trial.kind == CaseKind::File ? walk_file(trial) : walk_after_lead_in(trial);
}

Result<std::vector<Checkpoint>> walk_task(Trial& trial, const Exploration& task) {
  const std::vector<StreamStyle>& styles = TRY(trial.judge.shared.get<StreamStyles>(trial.judge))->all;
  if (styles.empty() || !styles.front().has_segments) return fail("it is not streamed in tasks");
  Streamer streamer(trial, styles.front(), 0);
  StateMerge reached;
  trial.results.front() = TRY(walk_stretches(streamer, trial.sources.front(), task, reached));
  std::vector<Checkpoint> checkpoints;
  for (const ReachedPtr& state : reached.states()) checkpoints.push_back({state->state, state->cuts});
  return checkpoints;
}

}  // namespace markproof
