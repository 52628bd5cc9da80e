// markdown-stream and markdown-stream-final: continuing an earlier preview gives the preview, and the strict result,
// that a fresh parse of the same prefix gives.
#include "jobs/rules/stream/walk_streams.hpp"

namespace markproof {

namespace {

const CodecDocument& shown_document(const Snapshot& preview) { return *preview.document; }
const CodecDocument& shown_document(const DocumentPtr& document) { return *document; }

// Parses the prefix fresh once more; see Judge::is_first_with_signature.
Result<> confirm_fresh(Streamer& streamer, const Failure& failure, std::string_view prefix,
                       const CodecDocument& fresh) {
  if (!streamer.judge().is_first_with_signature(failure)) return {};
  const Shown again = TRY(streamer.run(std::array{Step{prefix}})).front();
  const auto document = failure.rule == &kStream ? again.previewed() : again.finished();
  return document ? streamer.judge().require_stable(prefix, fresh, **document) : Result<>();
}

template <typename T>
Result<> compare_with_fresh(Streamer& streamer, const Rule& rule, const Step& step, const Outcome<T>& shown,
                            const Outcome<T>& fresh, CaseResult& result) {
  if (shown.has_value() != fresh.has_value()) {
    // The walk itself reports every fault but a refusal.
    const Fault& fault = shown ? fresh.error() : shown.error();
    const std::string_view call = shown ? "only the fresh parse" : &rule == &kStream ? kPreviewCall : kStrictCall;
    if (is_refusal(fault)) streamer.report(step, faulted(rule, call, fault, streamer.describe(step)), result);
    return {};
  }
  Judge& judge = streamer.judge();
  if (!shown || judge.agree(rule, shown_document(*fresh), shown_document(*shown), result)) return {};
  if (!result.wants(rule, step.cuts())) return {};
  Failure failure = judge.mismatch(rule, streamer.describe(step), shown_document(*fresh), shown_document(*shown));
  TRY(confirm_fresh(streamer, failure, step.prefix, shown_document(*fresh)));
  streamer.report(step, std::move(failure), result);
  return {};
}

constexpr StreamChecks kPreviewChecks{
    .continued = [](Streamer& streamer, const Step& step, const Shown& shown, const Shown& fresh, CaseResult& result) {
      return compare_with_fresh(streamer, kStream, step, shown.preview, fresh.preview, result);
    }};

constexpr StreamChecks kStrictChecks{
    .continued = [](Streamer& streamer, const Step& step, const Shown& shown, const Shown& fresh, CaseResult& result) {
      if (!shown.strict || !fresh.strict) return Result<>();
      return compare_with_fresh(streamer, kStreamFinal, step, *shown.strict, *fresh.strict, result);
    }};

constexpr TestTemplate kSliceTest{
    R"(  let prefix = "";
  let previous;
  for (const chunk of chunks) {
    prefix += chunk;
    for (const partial of [false, true]) {
      const [resumed, fresh] = [await codec.parseSlice(prefix, { previous, partial }), await codec.parseSlice(prefix, { partial })];
      assert.deepEqual(await json(resumed.document), await json(fresh.document));
      if (partial) previous = resumed;
    }
  })",
    R"(    prefix, previous = "", None
    for chunk in chunks:
        prefix += chunk
        for partial in (False, True):
            resumed = codec.parse_slice(prefix, previous=previous, partial=partial)
            assert resumed["document"] == codec.parse_slice(prefix, previous=None, partial=partial)["document"]
        previous = resumed)",
    true};

constexpr TestTemplate kStreamTest{
    R"(  const feed = async (parts) => {
    const stream = await codec.openStream();
    let preview;
    for (const part of parts) preview = await json(stream.push(part));
    return [preview, stream.end && (await json(stream.end()))];
  };
  assert.deepEqual(await feed(chunks), await feed([chunks.join("")]));)",
    R"(    def feed(parts):
        stream = codec.open_stream()
        previews = [copy.deepcopy(stream.push(part)) for part in parts]
        return previews[-1], stream.end() if hasattr(stream, "end") else None

    assert feed(chunks) == feed(["".join(chunks)]))",
    true};

const TestTemplate* continuation_test(CaseKind /*kind*/, const Capabilities& codec) {
  return codec.has(Call::ParseSlice) ? &kSliceTest : &kStreamTest;
}

}  // namespace

const Rule kStream{
    .name = "markdown-stream",
    .cases = {CaseKind::Stream, CaseKind::File},
    .needs = {{Call::ParseSlice, Call::OpenStream}},
    .check = walk_streams,
    .while_streaming = &kPreviewChecks,
    .test = continuation_test,
};

const Rule kStreamFinal{
    .name = "markdown-stream-final",
    .cases = {CaseKind::Stream, CaseKind::File},
    .needs = {{Call::ParseSlice, Call::OpenStream}},
    .check = walk_streams,
    .while_streaming = &kStrictChecks,
    .test = continuation_test,
};

}  // namespace markproof
