#include "jobs/rules/streamer.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "jobs/rules/difference.hpp"

namespace markproof {

namespace {

const CodecDocument& document_of(const Snapshot& preview) { return *preview.document; }
const CodecDocument& document_of(const DocumentPtr& document) { return *document; }

Outcome<DocumentPtr> document_or_fault(const Outcome<Snapshot>& snapshot) {
  if (!snapshot) return std::unexpected(snapshot.error());
  return snapshot->document;
}

// A stream with no end() is finished after its last chunk.
Outcome<DocumentPtr> finished(const Shown& shown) {
  return shown.strict ? *shown.strict : document_or_fault(shown.preview);
}

std::string_view call_of(Rule rule) { return rule == Rule::Stream ? "a preview" : "a strict parse"; }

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
  return StreamStyle{slices, false};
}

// Whether the step could use finished segments and, where the codec says how much it parsed, did.
bool reuses(const Step& step, const Snapshot& preview) {
  if (preview.parsed_bytes) return *preview.parsed_bytes < step.prefix.size();
  const auto& ends = step.from->preview.segment_ends;
  return ends && !ends->empty();
}

}  // namespace

Result<std::vector<StreamStyle>> find_stream_styles(Judge& judge) {
  std::vector<StreamStyle> styles;
  if (judge.capabilities().parse_slice) styles.push_back(TRY(probe_style(judge, true)));
  if (judge.capabilities().open_stream) styles.push_back(TRY(probe_style(judge, false)));
  return styles;
}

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

bool Streamer::is_cut(std::string_view text, std::size_t at) const {
  return at == text.size() || (at > 0 && (judge_.capabilities().takes_bytes || !is_continuation(text[at])));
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

void Streamer::report(const Step& step, Failure failure, Verdict& verdict) const {
  if (!rules_[bit(failure.rule)]) return;
  failure.cuts = step.cuts();
  verdict.add(std::move(failure));
}

void Streamer::judge_fresh(std::string_view prefix, const Shown& fresh, Verdict& verdict) const {
  const Step step{prefix};
  const auto judge_fault = [&](Rule rule, const Fault& fault) {
    if (!is_refusal(fault)) report(step, faulted(rule, call_of(rule), fault, describe(step)), verdict);
  };
  if (!fresh.preview) judge_fault(Rule::Stream, fresh.preview.error());
  if (fresh.strict && !*fresh.strict) judge_fault(Rule::StreamFinal, fresh.strict->error());
}

Result<> Streamer::judge_continued(const Step& step, const Shown& shown, const Shown& fresh, Verdict& verdict) {
  TRY(compare(Rule::Stream, step, fresh.preview, shown.preview, verdict));
  if (fresh.strict && shown.strict) TRY(compare(Rule::StreamFinal, step, *fresh.strict, *shown.strict, verdict));
  if (shown.preview && rules_[bit(Rule::StreamReparse)]) judge_reparse(step, *shown.preview, verdict);
  return {};
}

template <typename T>
Result<> Streamer::compare(Rule rule, const Step& step, const Outcome<T>& fresh, const Outcome<T>& shown,
                           Verdict& verdict) {
  if (!shown) {
    if (fresh || !is_refusal(shown.error())) {
      report(step, faulted(rule, call_of(rule), shown.error(), describe(step)), verdict);
    }
  } else if (!fresh) {
    if (is_refusal(fresh.error()))
      report(step, faulted(rule, "only the fresh parse", fresh.error(), describe(step)), verdict);
  } else if (rules_[bit(rule)] && !judge_.agree(rule, document_of(*fresh), document_of(*shown), verdict) &&
             verdict.wants(rule, step.cuts())) {
    Failure failure = judge_.mismatch(rule, describe(step), document_of(*fresh), document_of(*shown));
    TRY(confirm(failure, step.prefix, document_of(*fresh)));
    report(step, std::move(failure), verdict);
  }
  return {};
}

Result<> Streamer::confirm(const Failure& failure, std::string_view prefix, const CodecDocument& fresh) {
  if (!judge_.is_first_with_signature(failure)) return {};
  const Shown again = TRY(run(std::array{Step{prefix}})).front();
  const auto document = failure.rule == Rule::Stream ? document_or_fault(again.preview) : finished(again);
  return document ? judge_.require_stable(prefix, fresh, **document) : Result<>();
}

// Segments that a codec calls finished are not to be parsed again, unless a definition may have changed them. Their
// ends are in the codec's own unit; no unit is smaller than a byte, so reading them as bytes errs in its favour.
void Streamer::judge_reparse(const Step& step, const Snapshot& preview, Verdict& verdict) const {
  const Snapshot& previous = step.from->preview;
  if (!preview.parsed_bytes || !previous.segment_ends) return judge_.count("reparses_unjudged");
  if (previous.segment_ends->empty()) return;
  const auto length = static_cast<std::int64_t>(step.prefix.size());
  const std::string_view open = step.prefix.substr(std::clamp<std::int64_t>(previous.segment_ends->back(), 0, length));
  const bool defines = preview.state_key != previous.state_key || open.contains("]:");
  const std::uint64_t allowed = 2 * (defines ? step.prefix : open).size() + judge_.job().stream.reparse_slack_bytes;
  judge_.count("reparses_checked");
  if (*preview.parsed_bytes <= allowed) return;
  const std::string detail = fmt::format("{}; parsed {} bytes where {} were unfinished and {} are allowed",
                                         describe(step), *preview.parsed_bytes, open.size(), allowed);
  report(step, {Rule::StreamReparse, "finished text is parsed again", detail}, verdict);
}

Result<> Streamer::judge_endings(std::span<const Ending> endings) {
  constexpr Rule kRule = Rule::StreamWhole;
  std::vector<const Ending*> whole;
  std::vector<std::string_view> texts;
  for (const Ending& ending : endings) {
    const Outcome<DocumentPtr> streamed = finished(*ending.fresh);
    if (!streamed && is_refusal(streamed.error())) ending.verdict->refused = true;
    if (streamed && !ending.fresh->strict) judge_.count("streams_without_end");
    if (!streamed || !rules_[bit(kRule)]) continue;
    whole.push_back(&ending);
    texts.push_back(ending.text);
  }
  const auto parsed = TRY(judge_.parse(texts));
  for (std::size_t at = 0; at < whole.size(); ++at) {
    const Step step{texts[at]};
    const DocumentPtr streamed = *finished(*whole[at]->fresh);
    Verdict& verdict = *whole[at]->verdict;
    if (!parsed[at]) {
      report(step, faulted(kRule, "the plain parse", parsed[at].error()), verdict);
    } else if (!judge_.agree(kRule, **parsed[at], *streamed, verdict)) {
      Failure failure = judge_.mismatch(kRule, describe(step), **parsed[at], *streamed);
      TRY(judge_.confirm(failure, texts[at], **parsed[at]));
      report(step, std::move(failure), verdict);
    }
  }
  return {};
}

bool Streamer::alike(const Shown& a, const Shown& b) const {
  if (!same_outcome(judge_, a.preview, b.preview)) return false;
  if (a.preview && state_of(*a.preview) != state_of(*b.preview)) return false;
  return !a.strict || !b.strict || same_outcome(judge_, *a.strict, *b.strict);
}

}  // namespace markproof
