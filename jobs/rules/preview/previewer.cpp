#include "jobs/rules/preview/previewer.hpp"

#include <utf8proc.h>

#include "base/text.hpp"
#include "jobs/reference/comparison.hpp"
#include "jobs/rules/markdown/meaning_report.hpp"

namespace markproof {

namespace {

Frame frame_of(DocumentPtr document) { return {.document = std::move(document)}; }
Frame frame_of(std::string html) { return {.html = std::move(html)}; }
Frame frame_of(Snapshot snapshot) { return {.document = std::move(snapshot.document)}; }

template <typename T>
Outcome<Frame> frame_of(Outcome<T> outcome) {
  if (!outcome) return std::unexpected(std::move(outcome).error());
  return frame_of(*std::move(outcome));
}

template <typename T>
Batch<Frame> frames_of(Batch<T> batch) {
  std::vector<Outcome<Frame>> frames;
  for (Outcome<T>& outcome : TRY(std::move(batch))) frames.push_back(frame_of(std::move(outcome)));
  return frames;
}

}  // namespace

std::vector<Previewer> Previewer::all_of(Judge& judge) {
  std::vector<Previewer> all;
  for (const Call style : {Call::Preview, Call::ParseSlice, Call::OpenStream}) {
    if (judge.capabilities().has(style)) all.push_back({judge, style});
  }
  return all;
}

std::vector<Previewer> Previewer::visible_of(Judge& judge) {
  std::vector<Previewer> all = all_of(judge);
  std::erase_if(all, [](const Previewer& one) { return !one.can_be_seen(); });
  return all;
}

Batch<Frame> Previewer::slices(std::span<const std::string_view> texts, bool partial) const {
  std::vector<SliceRequest> requests;
  requests.reserve(texts.size());
  for (const std::string_view text : texts) requests.push_back({.source = text, .partial = partial});
  return frames_of(judge_->parse_slice(requests));
}

Result<std::vector<Frames>> Previewer::replays(std::span<const std::string_view> texts) const {
  std::vector<ReplayRequest> requests;
  requests.reserve(texts.size());
  for (const std::string_view text : texts) requests.push_back({.chunks = {text}});
  std::vector<Frames> all;
  for (Outcome<Replay>& replay : TRY(judge_->replay(requests))) {
    if (replay && replay->previews.empty()) return fail("the codec's stream gave no preview for a chunk");
    Frames& frames =
        all.emplace_back(replay ? frame_of(std::move(replay->previews.back())) : std::unexpected(replay.error()));
    if (replay && replay->ended) frames.finished = frame_of(*std::move(replay->ended));
  }
  return all;
}

Batch<Frame> Previewer::previews(std::span<const std::string_view> texts) const {
  if (style_ == Call::ParseSlice) return slices(texts, true);
  if (style_ == Call::Preview) {
    return gives_html() ? frames_of(judge_->transform(Call::Preview, texts))
                        : frames_of(judge_->read(Call::Preview, texts));
  }
  std::vector<Outcome<Frame>> frames;
  for (Frames& one : TRY(replays(texts))) frames.push_back(std::move(one.preview));
  return frames;
}

Batch<Frame> Previewer::finished(std::span<const std::string_view> texts) const {
  if (style_ == Call::ParseSlice) return slices(texts, false);
  if (style_ == Call::Preview) {
    return gives_html() ? frames_of(judge_->transform(Call::Render, texts)) : frames_of(judge_->parse(texts));
  }
  std::vector<Outcome<Frame>> frames;
  for (const Frames& one : TRY(both(texts))) frames.push_back(one.finished.value_or(one.preview));
  return frames;
}

Result<std::vector<Frames>> Previewer::both(std::span<const std::string_view> texts) const {
  std::vector<Frames> all;
  std::vector<Outcome<Frame>> strict;
  if (style_ == Call::OpenStream) {
    all = TRY(replays(texts));
    const auto lacks_end = [](const Frames& one) { return one.preview && !one.finished; };
    if (!judge_->capabilities().has(Call::Parse) || std::ranges::none_of(all, lacks_end)) return all;
    strict = TRY(frames_of(judge_->parse(texts)));
  } else {
    all.reserve(texts.size());
    for (Outcome<Frame>& preview : TRY(previews(texts))) all.push_back({std::move(preview)});
    strict = TRY(finished(texts));
  }
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (!all[at].finished) all[at].finished = std::move(strict[at]);
  }
  return all;
}

Batch<std::string> Previewer::html(std::span<const Outcome<Frame>> frames) const {
  std::vector<DocumentPtr> documents;
  for (const Outcome<Frame>& frame : frames) {
    if (frame && frame->document) documents.push_back(frame->document);
  }
  auto written = TRY(judge_->write(Call::ToHtml, documents));
  std::vector<Outcome<std::string>> all;
  all.reserve(frames.size());
  auto next = written.begin();
  for (const Outcome<Frame>& frame : frames) {
    if (frame) {
      all.push_back(frame->document ? std::move(*next++) : frame->html);
    } else {
      all.emplace_back(std::unexpect, frame.error());
    }
  }
  return all;
}

Outcome<reference::View> Previewer::view(const Outcome<std::string>& html) const {
  if (!html) return std::unexpected(html.error());
  if (auto seen = reference::view_of_html(*html, judge_->job().html)) return *std::move(seen);
  return std::unexpected(
      Fault{Fault::Type::Threw, fmt::format("its HTML nests more than {} deep", reference::kMaxOpenElements)});
}

Batch<reference::View> Previewer::views(std::span<const Outcome<Frame>> frames) const {
  std::vector<Outcome<reference::View>> all;
  all.reserve(frames.size());
  for (const Outcome<std::string>& one : TRY(html(frames))) all.push_back(view(one));
  return all;
}

Failure seen_failure(const Rule& rule, std::string signature, std::string detail, const reference::View& expected,
                     const reference::View& actual) {
  return {.rule = &rule,
          .signature = std::move(signature),
          .detail = std::move(detail),
          .expected = json_quote(html_of(expected)),
          .actual = json_quote(html_of(actual))};
}

std::optional<reference::View> agreed_view(std::string_view text, const Job& job) {
  return reference::agreed_view(text, dialect_of(job), job.html);
}

std::string letters_in(std::string_view text) {
  std::string letters;
  while (!text.empty()) {
    utf8proc_int32_t code_point = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &code_point);
    const utf8proc_category_t category = utf8proc_category(code_point);
    if (length > 0 && category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO)
      letters += text.substr(0, length);
    text.remove_prefix(std::max<utf8proc_ssize_t>(length, 1));
  }
  return letters;
}

}  // namespace markproof
