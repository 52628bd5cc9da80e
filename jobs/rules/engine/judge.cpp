#include "jobs/rules/engine/judge.hpp"

#include "base/clipped.hpp"
#include "base/text.hpp"
#include "jobs/reference/change.hpp"
#include "jobs/rules/engine/difference.hpp"
#include "jobs/rules/engine/html_documents.hpp"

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
      parsed_([](const DocumentPtr& document) { return 2 * document->json().size(); }) {}

// `call` is the Call, for the methods that take one.
template <typename T, typename... Parameters, typename Input>
Batch<T> Judge::ask(Batch<T> (Codec::*method)(Parameters...), std::span<const Input> inputs, auto... call) {
  if (inputs.empty()) return {};
  Batch<T> outcomes = (codec_.*method)(call..., inputs);
  if (outcomes && outcomes->size() != inputs.size()) {
    return fail("the codec gave {} results for {} inputs", outcomes->size(), inputs.size());
  }
  count("codec_calls", inputs.size());
  return outcomes;
}

Batch<DocumentPtr> Judge::parse(std::span<const std::string_view> sources) {
  if (!capabilities_.external) return read(Call::Parse, sources);
  return parsed_.answer(sources, [&](const auto& unknown) { return read(Call::Parse, picked(sources, unknown)); });
}

Batch<std::string> Judge::write(Call call, std::span<const DocumentPtr> documents) {
  const auto write_anew = [&](std::span<const DocumentPtr> some) { return ask(&Codec::write, some, call); };
  if (!capabilities_.external) return write_anew(documents);
  std::vector<std::string> jsons;
  jsons.reserve(documents.size());
  for (const DocumentPtr& document : documents) jsons.push_back(document->json());
  const std::vector<std::string_view> keys(jsons.begin(), jsons.end());
  auto& memo = written_.try_emplace(call, [](const std::string& text) { return text.size(); }).first->second;
  return memo.answer(keys, [&](const auto& unknown) { return write_anew(picked(documents, unknown)); });
}

Batch<DocumentPtr> Judge::read(Call call, std::span<const std::string_view> texts) {
  return ask(&Codec::read, texts, call);
}
Batch<std::string> Judge::transform(Call call, std::span<const std::string_view> texts) {
  return ask(&Codec::transform, texts, call);
}
Batch<std::string> Judge::push(Call call, std::span<const StorageRequest> requests) {
  return ask(&Codec::push, requests, call);
}
Batch<DocumentPtr> Judge::reparse(std::span<const ReparseRequest> requests) { return ask(&Codec::reparse, requests); }
Batch<DocumentPtr> Judge::from_document(std::span<const Node> documents) {
  return ask(&Codec::from_document, documents);
}
Batch<Snapshot> Judge::parse_slice(std::span<const SliceRequest> requests) {
  return ask(&Codec::parse_slice, requests);
}

// Each chunk that is pushed is a call, and so is the end of the stream.
Batch<Replay> Judge::replay(std::span<const ReplayRequest> requests) {
  for (const ReplayRequest& request : requests) count("codec_calls", request.chunks.size());
  return ask(&Codec::replay, requests);
}

bool Judge::same(const CodecDocument& a, const CodecDocument& b) const {
  CaseResult unused;
  return agree(kMarkdownThrows, a, b, unused);
}

bool Judge::agree(const Rule& rule, const CodecDocument& a, const CodecDocument& b, CaseResult& result) const {
  if (&a == &b || a.equals(b)) return true;
  if (exact_ && !capabilities_.external) return false;
  const std::string one = a.json();
  const std::string other = b.json();
  if (const auto html = as_html_documents(one, other); html && html->first == html->second) return true;
  if (exact_ || !equal_as_declared(one, other, job_.equality)) return false;
  result.hide(rule);
  return true;
}

Failure Judge::mismatch(const Rule& rule, std::string_view context, const CodecDocument& expected,
                        const CodecDocument& actual) const {
  Failure failure{.rule = &rule, .expected = expected.json(), .actual = actual.json()};
  if (const auto html = as_html_documents(failure.expected, failure.actual)) {
    reference::Change change = first_change(html->first, html->second).value();
    failure.signature = std::move(change.signature);
    failure.detail = fmt::format("{}; expected {}, got {}", context, excerpt(change.expected), excerpt(change.actual));
    failure.harm = harm_of(html->first, html->second);
    return failure;
  }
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
  const auto again = TRY(read(Call::Parse, {&text, 1}));
  return again.front() ? require_stable(text, document, **again.front()) : Result<>();
}

void Judge::count(std::string_view name, std::uint64_t amount) {
  if (amount == 0) return;
  auto held = tally_.find(name);
  if (held == tally_.end()) held = tally_.emplace(name, 0).first;
  held->second += amount;
}

Tally Judge::take_tally() { return std::exchange(tally_, {}); }

const Rule kMarkdownThrows{
    .name = "markdown-throws",
    .cases = {CaseKind::RoundTrip, CaseKind::Stream, CaseKind::Document, CaseKind::File},
    .by_default = Default::Always,
    .harm = Harm::Crash,
};

Failure faulted(const Rule& rule, std::string_view call, const Fault& fault, std::string_view context,
                const Rule& thrown) {
  Failure failure{.rule = is_refusal(fault) ? &rule : &thrown, .fault = fault.type, .harm = Harm::Crash};
  failure.signature = fmt::format("{} {}", call, verb_of(fault));
  failure.detail = fmt::format("{}{}{}: {}", context, context.empty() ? "" : "; ", failure.signature,
                               printable(clipped(fault.message, 1000)));
  return failure;
}

}  // namespace markproof
