// markdown-stream-whole: a finished stream gives what the plain `parse` gives.
#include "jobs/rules/stream/walk_streams.hpp"

namespace markproof {

extern const Rule kStreamWhole;

namespace {

Result<> compare_with_plain_parse(Streamer& streamer, std::span<const Ending> endings) {
  Judge& judge = streamer.judge();
  std::vector<std::string_view> texts;
  for (const Ending& ending : endings) texts.push_back(ending.text);
  const auto parsed = TRY(judge.parse(texts));
  for (std::size_t at = 0; at < endings.size(); ++at) {
    const Step step{texts[at]};
    const DocumentPtr streamed = *endings[at].fresh->finished();
    CaseResult& result = *endings[at].result;
    if (!parsed[at]) {
      streamer.report(step, faulted(kStreamWhole, "the plain parse", parsed[at].error()), result);
    } else if (!judge.agree(kStreamWhole, **parsed[at], *streamed, result)) {
      Failure failure = judge.mismatch(kStreamWhole, streamer.describe(step), **parsed[at], *streamed);
      TRY(judge.confirm(failure, texts[at], **parsed[at]));
      streamer.report(step, std::move(failure), result);
    }
  }
  return {};
}

constexpr StreamChecks kWholeChecks{.ended = compare_with_plain_parse};

}  // namespace

const Rule kStreamWhole{
    .name = "markdown-stream-whole",
    .cases = {CaseKind::Stream, CaseKind::File},
    .needs = {{Call::ParseSlice, Call::OpenStream}, {Call::Parse}},
    .by_default = Default::Off,
    .check = walk_streams,
    .while_streaming = &kWholeChecks,
};

}  // namespace markproof
