#include "jobs/rules/stream/streamer.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "jobs/rules/engine/difference.hpp"

namespace markproof {

namespace {

const CodecDocument& document_of(const Snapshot& preview) { return *preview.document; }
const CodecDocument& document_of(const DocumentPtr& document) { return *document; }

Outcome<DocumentPtr> document_or_fault(const Outcome<Snapshot>& snapshot) {
  if (!snapshot) return std::unexpected(snapshot.error());
  return snapshot->document;
}

template <typename T>
bool same_outcome(const Judge& judge, const Outcome<T>& a, const Outcome<T>& b) {
  if (a && b) return judge.same(document_of(*a), document_of(*b));
  return !a && !b && a.error().type == b.error().type;
}

Result<Outcome<Snapshot>> probe_preview(Judge& judge, bool slices, std::string_view text) {
  if (slices) return TRY(judge.parse_slice(std::array{SliceRequest{.source = text, .partial = true}})).front();
  const Outcome<Replay> replay = TRY(judge.replay(std::array{ReplayRequest{.chunks = {text}}})).front();
  if (!replay || replay->previews.empty()) return Outcome<Snapshot>(std::unexpected(Fault{}));
  return replay->previews.front();
}

// The first preview that succeeds decides.
Result<StreamStyle> probe_style(Judge& judge, bool slices) {
  for (const std::string_view text : {"a\n\nb\n\nc", "a", "# 1\n"}) {
    const Outcome<Snapshot> preview = TRY(probe_preview(judge, slices, text));
    if (preview) return StreamStyle{slices, preview->segment_ends.has_value()};
  }
  return StreamStyle{slices, false, false};
}

// Whether the step could use finished segments and, where the codec says how much it parsed, did.
bool reuses(const Step& step, const Snapshot& preview) {
  if (preview.parsed_bytes) return *preview.parsed_bytes < step.prefix.size();
  const auto& ends = step.from->preview.segment_ends;
  return ends && !ends->empty();
}

}  // namespace

Result<StreamStyles> StreamStyles::make(Judge& judge) {
  std::vector<StreamStyle> styles;
  if (judge.capabilities().has(Call::ParseSlice)) styles.push_back(TRY(probe_style(judge, true)));
  if (judge.capabilities().has(Call::OpenStream)) styles.push_back(TRY(probe_style(judge, false)));
  return StreamStyles{styles};
}

Outcome<DocumentPtr> Shown::previewed() const { return document_or_fault(preview); }

Cuts Step::cuts() const {
  Cuts cuts;
  if (from != nullptr) {
    cuts.reserve(from->cuts.size() + 1);
    cuts = from->cuts;
  }
  cuts.push_back(static_cast<std::uint32_t>(prefix.size()));
  return cuts;
}

ReachedPtr checkpoint_of(const Step& step, Outcome<Snapshot> preview) {
  if (!preview) return nullptr;
  Checkpoint checkpoint{state_of(*preview), step.cuts()};
  return std::make_shared<Reached>(std::move(checkpoint), *std::move(preview));
}

std::vector<std::size_t> in_code_points(const Cuts& cuts, std::string_view text, std::size_t lead) {
  std::vector<std::size_t> points;
  std::size_t counted = 0;
  for (const std::size_t cut : cuts) {
    for (; lead < cut; ++lead) counted += is_continuation(text[lead]) ? 0 : 1;
    points.push_back(counted);
  }
  return points;
}

bool can_cut(const Capabilities& codec, std::string_view text, std::size_t at) {
  if (at == text.size()) return true;
  const bool parts_surrogates = at >= 3 && static_cast<unsigned char>(text[at - 3]) >= 0xF0;
  return at > 0 && (codec.takes_bytes || !is_continuation(text[at]) || (codec.takes_halves && parts_surrogates));
}

std::size_t Streamer::next_cut(std::string_view text, std::size_t after) const {
  std::size_t at = std::min(after + 1, text.size());
  while (!is_cut(text, at)) ++at;
  return at;
}

std::string Streamer::describe(const Step& step) const {
  Cuts cuts = step.cuts();
  const auto splits_character = [&](std::size_t cut) {
    return cut < step.prefix.size() ? is_continuation(step.prefix[cut]) : !check_utf8(step.prefix);
  };
  if (std::ranges::none_of(cuts, splits_character)) {
    return fmt::format("chunked at {}", fmt::join(in_code_points(cuts, step.prefix, lead_), ","));
  }
  for (std::uint32_t& cut : cuts) cut -= static_cast<std::uint32_t>(lead_);
  return fmt::format("chunked at bytes {}", fmt::join(cuts, ","));
}

Result<std::vector<Shown>> Streamer::run(std::span<const Step> steps) {
  std::vector<Shown> shown = TRY(style_.slices ? run_slices(steps) : run_replays(steps));
  std::uint64_t continuations = 0;
  std::uint64_t reusing = 0;
  for (std::size_t at = 0; at < steps.size(); ++at) {
    if (!shown[at].preview) continue;
    TRY(require_checkpoint(steps[at], *shown[at].preview));
    if (steps[at].from == nullptr) continue;
    ++continuations;
    reusing += reuses(steps[at], *shown[at].preview) ? 1 : 0;
  }
  judge_.count("stream_continuations", continuations);
  judge_.count("stream_reuses", reusing);
  return shown;
}

Result<std::vector<Shown>> Streamer::run_slices(std::span<const Step> steps) {
  std::vector<SliceRequest> requests;
  requests.reserve(2 * steps.size());
  for (const Step& step : steps) {
    const Snapshot* previous = step.from != nullptr ? &step.from->preview : nullptr;
    requests.push_back({step.prefix, previous, true});
    requests.push_back({step.prefix, previous, false});
  }
  auto results = TRY(judge_.parse_slice(requests));
  std::vector<Shown> shown;
  shown.reserve(steps.size());
  for (std::size_t at = 0; at < results.size(); at += 2) {
    shown.push_back({std::move(results[at]), document_or_fault(results[at + 1])});
  }
  return shown;
}

Result<std::vector<Shown>> Streamer::run_replays(std::span<const Step> steps) {
  std::vector<ReplayRequest> requests;
  for (const Step& step : steps) {
    ReplayRequest& request = requests.emplace_back();
    std::size_t fed = 0;
    for (const std::size_t cut : step.cuts()) {
      request.chunks.push_back(step.prefix.substr(fed, cut - fed));
      fed = cut;
    }
    request.first_shown = request.chunks.size() - 1;
  }
  std::vector<Shown> shown;
  for (Outcome<Replay>& replay : TRY(judge_.replay(requests))) {
    if (replay && replay->previews.empty()) return fail("the codec's stream gave no preview for a chunk");
    shown.push_back(replay ? Shown{std::move(replay->previews.back()), std::move(replay->ended)}
                           : Shown{std::unexpected(replay.error())});
  }
  return shown;
}

Result<> Streamer::require_checkpoint(const Step& step, const Snapshot& preview) const {
  if (preview.segment_ends.has_value() == style_.has_segments) return {};
  return fail("a checkpoint is missing: the preview of {}, {}, has {}; give segment ends always or never",
              excerpt(step.prefix), describe(step),
              style_.has_segments ? "no segment ends, but others have them" : "segment ends, but others have none");
}

void Streamer::report(const Step& step, Failure failure, CaseResult& result) const {
  if (!trial_.runs(*failure.rule)) return;
  failure.cuts = step.cuts();
  result.add(std::move(failure));
}

void Streamer::report_faults(const Step& step, const Shown& shown, CaseResult& result) const {
  const auto judge_fault = [&](std::string_view call, const Fault& fault) {
    if (!is_refusal(fault)) report(step, faulted(kMarkdownThrows, call, fault, describe(step)), result);
  };
  if (!shown.preview) judge_fault(kPreviewCall, shown.preview.error());
  if (shown.strict && !*shown.strict) judge_fault(kStrictCall, shown.strict->error());
}

Result<> Streamer::judge_continued(const Step& step, const Shown& shown, const Shown& fresh, CaseResult& result) {
  report_faults(step, shown, result);
  for (const Rule* rule : trial_.rules) {
    const StreamChecks* checks = rule->while_streaming;
    if (checks != nullptr && checks->continued != nullptr) TRY(checks->continued(*this, step, shown, fresh, result));
  }
  return {};
}

Result<> Streamer::judge_endings(std::span<const Ending> endings) {
  std::vector<Ending> finished;
  for (const Ending& ending : endings) {
    const Outcome<DocumentPtr> streamed = ending.fresh->finished();
    if (!streamed && is_refusal(streamed.error())) ending.result->refused = true;
    if (streamed && !ending.fresh->strict) judge_.count("streams_without_end");
    if (streamed) finished.push_back(ending);
  }
  for (const Rule* rule : trial_.rules) {
    const StreamChecks* checks = rule->while_streaming;
    if (checks != nullptr && checks->ended != nullptr && !finished.empty()) TRY(checks->ended(*this, finished));
  }
  return {};
}

bool Streamer::alike(const Shown& a, const Shown& b) const {
  if (!same_outcome(judge_, a.preview, b.preview)) return false;
  if (a.preview && state_of(*a.preview) != state_of(*b.preview)) return false;
  return !a.strict || !b.strict || same_outcome(judge_, *a.strict, *b.strict);
}

}  // namespace markproof
