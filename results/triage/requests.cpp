#include "results/triage/requests.hpp"

#include <algorithm>

#include "base/clipped.hpp"
#include "results/triage/harm.hpp"
#include "results/triage/json_forms.hpp"

namespace markproof {

// Found by argument-dependent lookup, so they cannot be in the anonymous namespace.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, cases, rules, in_full)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, checked, refused, failures, losses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answers, cases, calls)

namespace {

constexpr std::size_t kExplanationBytes = 32'768;
constexpr std::size_t kCasesInAShare = 128;
constexpr std::size_t kBytesInAShare = 65'536;

// CBOR, since it takes any bytes.
std::string as_bytes(const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_cbor(value, bytes);
  return bytes;
}

template <typename T>
T from_bytes(std::string_view bytes) try {
  return nlohmann::json::from_cbor(bytes).get<T>();
} catch (const nlohmann::json::exception&) {
  return {};
}

Answer answer_for(Explained explained, bool in_full) {
  Answer answer{true, explained.refused, std::move(explained.failures)};
  for (Explanation& failure : answer.failures) {
    failure.harm = harm_done(failure);
    if (in_full) answer.losses.push_back(bytes_that_differ(failure));
    if (!in_full) failure.finding.detail.clear();
    for (auto* text : {&failure.serialized, &failure.expected, &failure.actual}) {
      *text = in_full ? clipped(*text, kExplanationBytes) : "";
    }
  }
  return answer;
}

std::vector<Request> shares_of(std::span<const Request> requests, std::size_t most_cases) {
  std::vector<Request> shares;
  for (const Request& request : requests) {
    std::size_t bytes = kBytesInAShare;
    for (const Case& subject : request.cases) {
      if (bytes >= kBytesInAShare || shares.back().cases.size() == most_cases) {
        shares.push_back({{}, request.rules, request.in_full});
        bytes = 0;
      }
      shares.back().cases.push_back(subject);
      bytes += subject.source.size();
    }
  }
  return shares;
}

Result<Answers> ask_in_shares(Helpers& helpers, std::span<const Request> requests, std::size_t most_cases) {
  const std::vector<Request> shares = shares_of(requests, most_cases);
  std::vector<std::string> encoded;
  encoded.reserve(shares.size());
  for (const Request& share : shares) encoded.push_back(as_bytes(share));
  const auto replies = TRY(helpers.ask(encoded));
  Answers all;
  for (std::size_t at = 0; at < shares.size(); ++at) {
    auto some = from_bytes<Answers>(replies[at].value_or(""));
    const std::size_t asked = shares[at].cases.size();
    if (some.cases.size() != asked && asked > 1) some = TRY(ask_in_shares(helpers, {&shares[at], 1}, 1));
    some.cases.resize(asked);
    std::ranges::move(some.cases, std::back_inserter(all.cases));
    if (!some.calls.empty()) all.calls = std::move(some.calls);
  }
  return all;
}

}  // namespace

std::string answer_request(std::string_view request, Workload& workload, Codec& codec) {
  const auto [cases, rules, in_full] = from_bytes<Request>(request);
  Answers answers;
  for (Explained& explained : workload.explain_all(cases, rules, codec).value_or(std::vector<Explained>())) {
    answers.cases.push_back(answer_for(std::move(explained), in_full));
  }
  for (const CallInfo& one : kCalls) {
    if (codec.capabilities().has(one.call)) answers.calls.push_back(one.call);
  }
  return as_bytes(answers);
}

Result<Answers> ask_helpers(Helpers& helpers, std::span<const Request> requests) {
  std::size_t cases = 0;
  for (const Request& request : requests) cases += request.cases.size();
  if (cases == 0) return Answers();
  return ask_in_shares(helpers, requests,
                       std::min(kCasesInAShare, (cases - 1) / std::max<std::size_t>(helpers.count(), 1) + 1));
}

}  // namespace markproof
