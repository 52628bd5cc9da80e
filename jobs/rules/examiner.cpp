#include "jobs/rules/examiner.hpp"

#include <ranges>

#include "base/text.hpp"
#include "jobs/rules/registry.hpp"
#include "jobs/rules/stream/walk_streams.hpp"

namespace markproof {

namespace {

Finding finding_of(const Failure& failure, std::uint64_t index, std::string_view identity, std::string_view source) {
  return {index,
          std::string(failure.rule->name),
          std::string(identity),
          std::string(source),
          failure.signature,
          failure.detail,
          failure.fault};
}

void count_cases(const Trial& trial) {
  const std::uint64_t cases = std::ranges::count(trial.results, false, &CaseResult::refused);
  trial.judge.count("cases", cases);
  trial.judge.count("refused", trial.results.size() - cases);
  if (const std::string_view name = info(trial.kind).count; !name.empty()) trial.judge.count(name, cases);
  // A file's tasks each hide their own, so its LongWalk counts them.
  if (trial.kind == CaseKind::File) return;
  for (const CaseResult& result : trial.results) {
    const auto passed = [&](const Rule* rule) { return !result.refused && !result.has(*rule); };
    trial.judge.count("hidden_by_equality", std::ranges::count_if(result.hidden(), passed));
  }
}

}  // namespace

const Rules& Examiner::rules(CaseKind kind) {
  const auto [held, is_new] = rules_.try_emplace(kind);
  if (is_new) held->second = rules_for(kind, judge_.job(), judge_.capabilities());
  return held->second;
}

// Streams share work within a batch. Round trips in this process are fastest while their documents stay in the cache.
std::size_t Examiner::batch_size(CaseKind kind) const {
  if (kind == CaseKind::Stream) return 4096;
  if (kind != CaseKind::RoundTrip && kind != CaseKind::Document) return 1;
  return judge_.capabilities().external ? 512 : 320;
}

Result<> Examiner::run(Trial& trial, std::span<const std::string> only) {
  const auto is_named = [&](const Rule* rule) { return std::ranges::count(only, rule->name) > 0; };
  const auto is_always_on = [](const Rule* rule) { return rule->by_default == Default::Always; };
  // Any rule's call can throw, so to ask about throwing is to ask about them all.
  const bool all = only.empty() || std::ranges::any_of(trial.rules | std::views::filter(is_always_on), is_named);
  for (const Rule* rule : trial.rules) {
    if (rule->check != nullptr && (all || is_named(rule) || is_always_on(rule))) TRY(rule->check(trial));
  }
  count_cases(trial);
  return {};
}

Result<std::vector<Explained>> Examiner::explain(Trial& trial, std::span<const Case> subjects,
                                                 std::span<const std::string> only) {
  TRY(run(trial, only));
  take_tally();
  const std::string lead_in = trial.kind == CaseKind::Stream ? judge_.job().stream.lead_in : "";
  std::vector<Explained> all(subjects.size());
  for (std::size_t at = 0; at < subjects.size(); ++at) {
    const Case& subject = subjects[at];
    all[at].refused = trial.results[at].refused;
    if (all[at].refused) continue;
    for (const auto& failure : trial.results[at].failures()) {
      all[at].failures.push_back(
          {finding_of(*failure, 0, subject.identity, trial.kind == CaseKind::File ? "" : subject.source),
           failure->serialized, failure->expected, failure->actual,
           in_code_points(failure->cuts, lead_in + subject.source, lead_in.size()),
           failure->harm.value_or(failure->rule->harm)});
    }
  }
  return all;
}

// Neighbours of one kind share a trial, but each file has its own.
Result<std::vector<Explained>> Examiner::explain(std::span<const Case> subjects, std::span<const std::string> only) {
  std::vector<Explained> all;
  while (all.size() < subjects.size()) {
    const std::span<const Case> rest = subjects.subspan(all.size());
    const CaseKind kind = rest.front().kind;
    std::vector<std::string_view> sources;
    for (const Case& subject : rest.first(std::min(rest.size(), batch_size(kind)))) {
      if (subject.kind != kind) break;
      sources.push_back(subject.source);
    }
    Trial trial = prepare(kind, sources);
    std::ranges::move(TRY(explain(trial, rest.first(sources.size()), only)), std::back_inserter(all));
  }
  return all;
}

Result<std::vector<Explanation>> Examiner::explain(const Case& subject) {
  const std::span<const std::string> only(&subject.only_rule, subject.only_rule.empty() ? 0 : 1);
  return std::move(TRY(explain({&subject, 1}, only)).front().failures);
}

Result<Explored> Examiner::explore(const InputFile& file, const Exploration& task) {
  const std::string_view content = file.content;
  Trial trial = prepare(CaseKind::File, {&content, 1});
  Explored explored;
  if (task.prefixes.size() > 0) {
    explored.reached = TRY(walk_task(trial, task));
  } else {
    const LongFile& offer = trial.shared.put(LongFile{});
    TRY(run(trial));
    if (offer.left_to_tasks) explored.prefixes = static_cast<std::uint32_t>(content.size() + 1);
  }
  const CaseResult& result = trial.results.front();
  if (result.refused) return Explored{.tally = take_tally()};
  explored.tally = take_tally();
  for (const auto& failure : result.failures()) {
    explored.findings.push_back({finding_of(*failure, task.index, file.name, ""), failure->cuts});
  }
  for (const Rule* rule : result.hidden()) explored.hidden.emplace_back(rule->name);
  return explored;
}

Examiner& ExaminerSlot::get(const Job& job, Codec& codec) {
  if (!examiner_ || instance_ != codec.instance()) examiner_ = std::make_unique<Examiner>(job, codec);
  instance_ = codec.instance();
  return *examiner_;
}

std::string identity_of(CaseKind kind, std::string_view source) {
  return kind == CaseKind::Document ? std::string(source) : json_quote(source);
}

void add_findings(const CaseResult& result, std::uint64_t index, std::string_view identity, std::string_view source,
                  std::vector<Finding>& findings) {
  if (result.refused) return;
  for (const auto& failure : result.failures()) findings.push_back(finding_of(*failure, index, identity, source));
}

}  // namespace markproof
