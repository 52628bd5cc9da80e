// markdown-stream-reparse: a continuation does not parse finished text again.
#include "jobs/rules/stream/walk_streams.hpp"

namespace markproof {

extern const Rule kStreamReparse;

namespace {

// Segments that a codec calls finished are not to be parsed again, unless a definition may have changed them. Their
// ends are in the codec's own unit; no unit is smaller than a byte, so reading them as bytes errs in its favour.
Result<> bound_reparsing(Streamer& streamer, const Step& step, const Shown& shown, const Shown& /*fresh*/,
                         CaseResult& result) {
  if (!shown.preview) return {};
  const Snapshot& preview = *shown.preview;
  const Snapshot& previous = step.from->preview;
  if (!preview.parsed_bytes || !previous.segment_ends) {
    streamer.judge().count("reparses_unjudged");
    return {};
  }
  if (previous.segment_ends->empty()) return {};
  const auto length = static_cast<std::int64_t>(step.prefix.size());
  const std::string_view open = step.prefix.substr(std::clamp<std::int64_t>(previous.segment_ends->back(), 0, length));
  const bool defines = preview.state_key != previous.state_key || open.contains("]:");
  const std::uint64_t allowed =
      2 * (defines ? step.prefix : open).size() + streamer.judge().job().stream.reparse_slack_bytes;
  streamer.judge().count("reparses_checked");
  if (*preview.parsed_bytes <= allowed) return {};
  const std::string detail = fmt::format("{}; parsed {} bytes where {} were unfinished and {} are allowed",
                                         streamer.describe(step), *preview.parsed_bytes, open.size(), allowed);
  streamer.report(step, {&kStreamReparse, "finished text is parsed again", detail}, result);
  return {};
}

constexpr StreamChecks kReparsingChecks{.continued = bound_reparsing};

}  // namespace

const Rule kStreamReparse{
    .name = "markdown-stream-reparse",
    .cases = {CaseKind::Stream, CaseKind::File},
    .needs = {{Call::ParseSlice, Call::OpenStream}},
    .by_default = Default::Off,
    .harm = Harm::Whitespace,
    .check = walk_streams,
    .while_streaming = &kReparsingChecks,
};

}  // namespace markproof
