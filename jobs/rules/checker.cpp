#include "jobs/rules/checker.hpp"

#include "base/text.hpp"
#include "jobs/rules/fixed_chunkings.hpp"
#include "jobs/rules/merged_walk.hpp"
#include "jobs/rules/round_trip.hpp"

namespace markproof {

namespace {

std::uint64_t count_accepted(std::span<const Verdict> verdicts) {
  return std::ranges::count(verdicts, false, &Verdict::refused);
}

std::uint64_t count_hidden(std::span<const Verdict> verdicts) {
  std::uint64_t hidden = 0;
  for (const Verdict& verdict : verdicts) {
    if (verdict.refused || verdict.hidden.none()) continue;
    RuleSet passed = verdict.hidden;
    for (const auto& failure : verdict.failures()) passed.reset(bit(failure->rule));
    hidden += passed.count();
  }
  return hidden;
}

}  // namespace

// Streams share work within a batch. Round trips in this process are fastest while their documents stay in the cache.
std::size_t Checker::batch_size(Trial trial) const {
  if (trial == Trial::Stream) return 4096;
  return judge_.capabilities().external ? 512 : 320;
}

Result<std::vector<Verdict>> Checker::check(Trial trial, std::span<const std::string_view> sources) {
  std::vector<Verdict> verdicts = TRY(trial == Trial::Stream     ? stream_after_lead_in(sources)
                                      : trial == Trial::Document ? judge_documents(judge_, rules(trial), sources)
                                                                 : round_trip(sources));
  count(trial == Trial::Stream ? "streamed" : trial == Trial::Document ? "documents" : "round_trips", verdicts);
  judge_.count("hidden_by_equality", count_hidden(verdicts));
  return verdicts;
}

Result<Verdict> Checker::check_one(Trial trial, std::string_view source) {
  return TRY(check(trial, {&source, 1})).front();
}

void Checker::count(std::string_view name, std::span<const Verdict> verdicts) {
  const std::uint64_t accepted = count_accepted(verdicts);
  judge_.count(name, accepted);
  judge_.count("cases", accepted);
  judge_.count("refused", verdicts.size() - accepted);
}

Result<std::vector<Verdict>> Checker::round_trip(std::span<const std::string_view> sources) {
  if (!empty_) empty_ = TRY(judge_.parse(std::array{std::string_view("")})).front().value_or(nullptr);
  return judge_round_trips(judge_, rules(Trial::RoundTrip), sources, empty_->get());
}

Result<std::vector<StreamStyle>> Checker::styles() {
  if (!styles_) styles_ = TRY(find_stream_styles(judge_));
  return *styles_;
}

Result<std::vector<Verdict>> Checker::stream_after_lead_in(std::span<const std::string_view> sources) {
  const std::string& lead_in = judge_.job().stream.lead_in;
  if (lead_in.empty()) return stream(sources, 0, Reach::All);
  std::vector<std::string> texts;
  for (const std::string_view source : sources) texts.push_back(lead_in + std::string(source));
  return stream(std::vector<std::string_view>(texts.begin(), texts.end()), lead_in.size(), Reach::All);
}

// A codec that streams in both styles is checked in both. Tasks take up only the first.
Result<std::vector<Verdict>> Checker::stream(std::span<const std::string_view> texts, std::size_t lead, Reach reach) {
  std::vector<Verdict> verdicts(texts.size());
  for (const StreamStyle style : TRY(styles())) {
    Streamer streamer(judge_, rules(Trial::Stream), style, lead);
    const bool all = reach != Reach::Sample && style.has_segments;
    const auto walked = TRY(reach == Reach::Sample        ? walk_fixed(streamer, texts, sampled_chunkings)
                            : !all                        ? walk_fixed(streamer, texts, splits_and_characters)
                            : reach == Reach::LeftToTasks ? walk_fixed(streamer, texts, one_chunk)
                                                          : walk_merged(streamer, texts));
    const char* way = all ? "chunkings.exhaustive" : reach == Reach::Sample ? "chunkings.sampled" : "chunkings.splits";
    judge_.count(way, count_accepted(walked));
    for (std::size_t at = 0; at < texts.size(); ++at) verdicts[at].add(walked[at]);
    if (reach == Reach::LeftToTasks) reach = Reach::All;
  }
  return verdicts;
}

Checker::Reach Checker::reach_for(std::string_view content) const {
  const StreamSettings& settings = judge_.job().stream;
  if (content.size() <= settings.all_chunkings_bytes) return Reach::All;
  return settings.all_chunkings ? Reach::LeftToTasks : Reach::Sample;
}

Result<Verdict> Checker::check_file(std::string_view content, Reach reach) {
  Verdict verdict;
  if (applies(Trial::RoundTrip)) verdict = TRY(round_trip({&content, 1})).front();
  if (applies(Trial::Stream) && !verdict.refused) {
    const Verdict streamed = TRY(stream({&content, 1}, 0, reach)).front();
    // A file that the plain parse accepts stays a case, so that its other findings stand.
    if (!streamed.refused || !applies(Trial::RoundTrip)) verdict.add(streamed);
    judge_.count("streamed", streamed.refused ? 0 : 1);
    judge_.count("refused_streams", streamed.refused && !verdict.refused ? 1 : 0);
  }
  judge_.count("round_trips", applies(Trial::RoundTrip) && !verdict.refused ? 1 : 0);
  count("files", {&verdict, 1});
  return verdict;
}

Result<Explored> Checker::explore(const InputFile& file, const Exploration& task) {
  const auto streaming = applies(Trial::Stream) ? TRY(styles()) : std::vector<StreamStyle>();
  const Reach reach = reach_for(file.content);
  const bool by_tasks = reach == Reach::LeftToTasks && !streaming.empty() && streaming.front().has_segments;
  Explored explored;
  Verdict verdict;
  if (task.prefixes.size() == 0) {
    verdict = TRY(check_file(file.content, reach));
    if (by_tasks && !verdict.refused) explored.prefixes = static_cast<std::uint32_t>(file.content.size() + 1);
  } else if (by_tasks) {
    Streamer streamer(judge_, rules(Trial::Stream), streaming.front(), 0);
    StateMerge reached;
    verdict = TRY(walk_stretches(streamer, file.content, task, reached));
    for (const ReachedPtr& state : reached.states()) explored.reached.push_back({state->state, state->cuts});
  } else {
    return fail("{} is not streamed in tasks", printable(file.name));
  }
  explored.tally = take_tally();
  if (verdict.refused) return explored;
  for (const auto& failure : verdict.failures()) {
    explored.findings.push_back({finding_of(*failure, task.index, file.name, ""), failure->cuts});
  }
  explored.hidden = static_cast<std::uint32_t>(verdict.hidden.to_ulong());
  return explored;
}

Result<std::vector<Explanation>> Checker::explain(const Case& subject) {
  const Trial trial = TRY(trial_named(subject.part));
  std::vector<Explanation> explanations;
  if (!applies(trial)) return explanations;
  const std::string_view source = subject.source;
  const bool is_file = trial == Trial::File;
  const Reach reach = reach_for(source) == Reach::Sample ? Reach::Sample : Reach::All;
  only_rule_ = subject.only_rule;
  const auto checked = is_file ? check_file(source, reach) : check_one(trial, source);
  only_rule_ = "";
  const Verdict verdict = TRY(checked);
  take_tally();
  if (verdict.refused) return explanations;
  const std::string lead_in = trial == Trial::Stream ? judge_.job().stream.lead_in : "";
  for (const auto& failure : verdict.failures()) {
    explanations.push_back({finding_of(*failure, 0, subject.identity, is_file ? "" : source), failure->serialized,
                            failure->expected, failure->actual,
                            in_code_points(failure->cuts, lead_in + subject.source, lead_in.size())});
  }
  return explanations;
}

Checker& CheckerSlot::get(const Job& job, Codec& codec) {
  if (!checker_ || instance_ != codec.instance()) checker_ = std::make_unique<Checker>(job, codec);
  instance_ = codec.instance();
  return *checker_;
}

std::string identity_of(Trial trial, std::string_view source) {
  return trial == Trial::Document ? std::string(source) : json_quote(source);
}

Finding finding_of(const Failure& failure, std::uint64_t index, std::string identity, std::string_view source) {
  return {
      index,         std::string(name_of(failure.rule)), std::move(identity), std::string(source), failure.signature,
      failure.detail};
}

}  // namespace markproof
