// What a streaming codec shows for a text, whichever way it streams. The preview rules see a codec through this alone.
//
// Every text goes in as one chunk. That other chunkings show the same is for markdown-stream to check.
#pragma once

#include "base/text.hpp"
#include "jobs/reference/view.hpp"
#include "jobs/rules/engine/difference.hpp"
#include "jobs/rules/engine/trial.hpp"

namespace markproof {

// For a rule's `needs`: a way to stream, and a way to see what it shows.
inline constexpr Calls kStreaming{Call::Preview, Call::ParseSlice, Call::OpenStream};
inline constexpr Calls kShowing{Call::Render, Call::ToHtml};

// The result of one call: a document or, from a renderer, HTML.
struct Frame {
  DocumentPtr document;
  std::string html;
};

struct Frames {
  Outcome<Frame> preview;
  std::optional<Outcome<Frame>> finished;  // of a strict parse; absent for a stream with no end() and no `parse`
};

class Previewer {
 public:
  // One for each way in which the codec streams.
  static std::vector<Previewer> all_of(Judge& judge);
  // Those of them whose frames can be seen.
  static std::vector<Previewer> visible_of(Judge& judge);

  [[nodiscard]] bool can_be_seen() const { return gives_html() || judge_->capabilities().has(Call::ToHtml); }

  Batch<Frame> previews(std::span<const std::string_view> texts) const;
  // Where the codec has no strict parse, these are its previews.
  Batch<Frame> finished(std::span<const std::string_view> texts) const;
  Result<std::vector<Frames>> both(std::span<const std::string_view> texts) const;

  // Each frame as HTML, and what a reader sees of that. A frame's fault is passed on.
  Batch<std::string> html(std::span<const Outcome<Frame>> frames) const;
  [[nodiscard]] Outcome<reference::View> view(const Outcome<std::string>& html) const;
  Batch<reference::View> views(std::span<const Outcome<Frame>> frames) const;
  Batch<reference::View> see_previews(std::span<const std::string_view> texts) const {
    return views(TRY(previews(texts)));
  }
  Batch<reference::View> see_finished(std::span<const std::string_view> texts) const {
    return views(TRY(finished(texts)));
  }

 private:
  Previewer(Judge& judge, Call style) : judge_(&judge), style_(style) {}

  [[nodiscard]] bool gives_html() const { return style_ == Call::Preview && judge_->capabilities().has(Call::Render); }
  Batch<Frame> slices(std::span<const std::string_view> texts, bool partial) const;
  Result<std::vector<Frames>> replays(std::span<const std::string_view> texts) const;

  Judge* judge_;
  Call style_;
};

// Reports a fault, other than a refusal, of a call on `text`. Says whether there is a value to judge.
template <typename T>
bool gave(Trial& trial, std::size_t at, std::string_view call, std::string_view text, const Outcome<T>& outcome) {
  if (!outcome && !is_refusal(outcome.error())) {
    trial.report(at, faulted(kMarkdownThrows, call, outcome.error(), "given " + excerpt(text)));
  }
  return outcome.has_value();
}

// A failure that a report shows as two renderings.
Failure seen_failure(const Rule& rule, std::string signature, std::string detail, const reference::View& expected,
                     const reference::View& actual);

// What the references agree that the text shows, in the job's dialect.
std::optional<reference::View> agreed_view(std::string_view text, const Job& job);

// ASCII punctuation, of which all of Markdown's syntax is made.
constexpr bool is_marker(char c) { return c > ' ' && c < 0x7F && !is_alnum(c); }
// The Unicode letters of a text.
std::string letters_in(std::string_view text);

}  // namespace markproof
