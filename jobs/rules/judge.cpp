#include "jobs/rules/judge.hpp"

#include "base/clipped.hpp"
#include "base/text.hpp"
#include "jobs/rules/difference.hpp"

namespace markproof {

namespace {

template <typename T>
std::vector<T> picked(std::span<const T> items, const std::vector<std::size_t>& positions) {
  std::vector<T> some;
  some.reserve(positions.size());
  for (const std::size_t at : positions) some.push_back(items[at]);
  return some;
}

std::string_view verb_of(const Fault& fault) {
  constexpr std::array<std::string_view, 4> kVerbs{"refused", "threw", "crashed", "timed out"};
  return kVerbs[static_cast<std::size_t>(fault.type)];
}

}  // namespace

Judge::Judge(const Job& job, Codec& codec)
    : job_(job),
      codec_(codec),
      capabilities_(codec.capabilities()),
      exact_(job.equality.exact()),
      parsed_([](const DocumentPtr& document) { return 2 * document->json().size(); }),
      serialized_([](const std::string& text) { return text.size(); }) {}

template <typename T>
Batch<T> Judge::counted(std::size_t inputs, Batch<T> outcomes) {
  if (outcomes && outcomes->size() != inputs) {
    return fail("the codec gave {} results for {} inputs", outcomes->size(), inputs);
  }
  count("codec_calls", inputs);
  return outcomes;
}

Batch<DocumentPtr> Judge::parse_anew(std::span<const std::string_view> sources) {
  return sources.empty() ? Batch<DocumentPtr>() : counted(sources.size(), codec_.parse(sources));
}

Batch<DocumentPtr> Judge::parse(std::span<const std::string_view> sources) {
  if (!capabilities_.external) return parse_anew(sources);
  return parsed_.answer(sources, [&](const auto& unknown) { return parse_anew(picked(sources, unknown)); });
}

Batch<std::string> Judge::serialize(std::span<const DocumentPtr> documents) {
  const auto ask = [&](std::span<const DocumentPtr> some) {
    return some.empty() ? Batch<std::string>() : counted(some.size(), codec_.serialize(some));
  };
  if (!capabilities_.external) return ask(documents);
  std::vector<std::string> jsons;
  jsons.reserve(documents.size());
  for (const DocumentPtr& document : documents) jsons.push_back(document->json());
  const std::vector<std::string_view> keys(jsons.begin(), jsons.end());
  return serialized_.answer(keys, [&](const auto& unknown) { return ask(picked(documents, unknown)); });
}

Batch<DocumentPtr> Judge::from_document(std::span<const Node> documents) {
  return documents.empty() ? Batch<DocumentPtr>() : counted(documents.size(), codec_.from_document(documents));
}

Batch<Snapshot> Judge::parse_slice(std::span<const SliceRequest> requests) {
  return requests.empty() ? Batch<Snapshot>() : counted(requests.size(), codec_.parse_slice(requests));
}

// Each chunk that is pushed is a call, and so is the end of the stream.
Batch<Replay> Judge::replay(std::span<const ReplayRequest> requests) {
  for (const ReplayRequest& request : requests) count("codec_calls", request.chunks.size());
  return requests.empty() ? Batch<Replay>() : counted(requests.size(), codec_.replay(requests));
}

bool Judge::same(const CodecDocument& a, const CodecDocument& b) const {
  Verdict unused;
  return agree(Rule::Throws, a, b, unused);
}

bool Judge::agree(Rule rule, const CodecDocument& a, const CodecDocument& b, Verdict& verdict) const {
  if (&a == &b || a.equals(b)) return true;
  if (exact_ || !equal_as_declared(a.json(), b.json(), job_.equality)) return false;
  verdict.hidden.set(bit(rule));
  return true;
}

Failure Judge::mismatch(Rule rule, std::string_view context, const CodecDocument& expected,
                        const CodecDocument& actual) const {
  Failure failure{.rule = rule, .expected = expected.json(), .actual = actual.json()};
  Difference found = find_difference(failure.expected, failure.actual, job_.equality);
  failure.detail = fmt::format("{}; at {}: expected {}, got {}", context, found.path, found.expected, found.actual);
  failure.signature = std::move(found.signature);
  return failure;
}

Result<> Judge::require_stable(std::string_view text, const CodecDocument& once, const CodecDocument& again) const {
  if (same(once, again)) return {};
  const Difference found = find_difference(once.json(), again.json(), job_.equality);
  return fail(
      "two parses of {0} give different documents, at {1}: {2}, then {3}. If that is a generated id, add "
      "id_keys = [{4}] under [equality] in the job file; to leave it out altogether, add ignore_keys = [{4}]",
      excerpt(text), found.path, found.expected, found.actual, json_quote(found.key));
}

Result<> Judge::confirm(const Failure& failure, std::string_view text, const CodecDocument& document) {
  if (!is_first_with_signature(failure)) return {};
  const auto again = TRY(parse_anew({&text, 1}));
  return again.front() ? require_stable(text, document, **again.front()) : Result<>();
}

void Judge::count(std::string_view name, std::uint64_t amount) {
  if (amount == 0) return;
  auto held = tally_.find(name);
  if (held == tally_.end()) held = tally_.emplace(name, 0).first;
  held->second += amount;
}

Tally Judge::take_tally() { return std::exchange(tally_, {}); }

Failure faulted(Rule rule, std::string_view call, const Fault& fault, std::string_view context) {
  Failure failure{.rule = is_refusal(fault) ? rule : Rule::Throws};
  failure.signature = fmt::format("{} {}", call, verb_of(fault));
  failure.detail = fmt::format("{}{}{}: {}", context, context.empty() ? "" : "; ", failure.signature,
                               printable(clipped(fault.message, 1000)));
  return failure;
}

}  // namespace markproof
