#include "results/triage/explainer.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/clipped.hpp"
#include "base/platform/limits.hpp"
#include "results/run/json_line.hpp"
#include "results/triage/helpers.hpp"

namespace markproof {

// Found by argument-dependent lookup, so they cannot be in the anonymous namespace.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Case, kind, identity, source, only_rule)
void to_json(nlohmann::json& json, const std::optional<Fault::Type>& fault) {
  json = fault ? nlohmann::json(*fault) : nullptr;
}
void from_json(const nlohmann::json& json, std::optional<Fault::Type>& fault) {
  if (!json.is_null()) fault = json.get<Fault::Type>();
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, rule, identity, signature, detail, fault)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Explanation, finding, serialized, expected, actual, cuts)

namespace {

constexpr std::size_t kBytesPerStep = 2048;
constexpr std::uint64_t kCrashSteps = 100;
constexpr std::uint64_t kTimeoutSteps = 5000;
constexpr std::size_t kRememberedSourceBytes = 256;
constexpr std::size_t kRememberedAnswers = 20'000;
constexpr std::size_t kExplanationBytes = 32'768;

std::vector<Call> calls_of(const Capabilities& codec) {
  std::vector<Call> calls;
  for (const CallInfo& one : kCalls) {
    if (codec.has(one.call)) calls.push_back(one.call);
  }
  return calls;
}

// The child's side: a greeting, then an answer to each request.
int serve_explanations(int socket, Workload& workload, const CodecSpec& spec) {
  dup2(STDERR_FILENO, STDOUT_FILENO);
  forbid_core_dumps();
  const auto opened = open_codec(spec);
  if (!opened) {
    write_frame(socket, json_line({{"error", opened.error().message}}));
    return 1;
  }
  if (!opened->codec->capabilities().external) limit_memory_growth(spec.memory_mib);
  write_frame(socket, json_line({{"build", opened->build}, {"calls", calls_of(opened->codec->capabilities())}}));
  while (const auto request = read_frame(socket))
    write_frame(socket, answer_request(*request, workload, *opened->codec));
  return 0;
}

}  // namespace

std::string answer_request(std::string_view request, Workload& workload, Codec& codec) try {
  auto found = workload.explain(nlohmann::json::parse(request), codec).value_or(std::vector<Explanation>());
  for (Explanation& one : found) {
    for (auto* text : {&one.serialized, &one.expected, &one.actual}) *text = clipped(*text, kExplanationBytes);
  }
  return json_line(nlohmann::json(found));
} catch (const nlohmann::json::exception&) {
  return "[]";
}

Result<> Explainer::start() {
  if (child_) return {};
  auto child =
      TRY(Child::start(Child::Group::Own, [this](int socket) { return serve_explanations(socket, workload_, spec_); }));
  const auto line = child.speaks_within(120 + spec_.deadline_seconds) ? read_frame(child.socket()) : std::nullopt;
  if (!line) return fail("the codec did not start");
  const auto greeting = nlohmann::json::parse(*line);
  if (greeting.contains("error")) return fail("{}", greeting["error"].get<std::string>());
  build_ = greeting["build"];
  for (const Call call : greeting["calls"]) capabilities_.calls.add(call);
  child_ = std::move(child);
  return {};
}

std::vector<Explanation> Explainer::ask(const Case& subject) {
  charge(1 + subject.source.size() / kBytesPerStep);
  if (!start()) {
    steps_left_ = 0;
    return {};
  }
  write_frame(child_->socket(), json_line(nlohmann::json(subject)));
  // An external codec's hang takes up to three deadlines to confirm.
  const bool in_time = child_->speaks_within(10 + 4 * spec_.deadline_seconds);
  const auto line = in_time ? read_frame(child_->socket()) : std::nullopt;
  if (!line) {
    charge(in_time ? kCrashSteps : kTimeoutSteps);
    child_.reset();
    return {};
  }
  std::vector<Explanation> found = nlohmann::json::parse(*line);
  for (const Explanation& one : found) {
    if (one.finding.fault == Fault::Type::TimedOut) charge(kTimeoutSteps);
    if (one.finding.fault == Fault::Type::Crashed) charge(kCrashSteps);
  }
  return found;
}

std::optional<Explanation> Explainer::explain(const Case& subject, std::string_view rule) {
  const auto pick = [&](const std::vector<Explanation>& found) {
    const auto match = std::ranges::find_if(found, [&](const Explanation& one) { return one.finding.rule == rule; });
    return match == found.end() ? std::nullopt : std::optional(*match);
  };
  auto key = std::tuple(subject.kind, subject.source, std::string(rule));
  if (const auto known = answers_.find(key); known != answers_.end()) return pick(known->second);
  if (exhausted()) return std::nullopt;
  const Case asked{
      .kind = subject.kind, .identity = subject.identity, .source = subject.source, .only_rule = std::string(rule)};
  if (subject.source.size() > kRememberedSourceBytes) return pick(ask(asked));
  if (answers_.size() == kRememberedAnswers) answers_.clear();
  return pick(answers_[std::move(key)] = ask(asked));
}

}  // namespace markproof
