// markdown-preview-growth: the time of a preview grows no faster than its text. It is a timing, so it is off by
// default.
#include <cmath>

#include "base/platform/system.hpp"
#include "base/text.hpp"
#include "jobs/rules/preview/previewer.hpp"

namespace markproof {

extern const Rule kPreviewGrowth;

namespace {

// Four times the text should take four times as long, and takes sixteen times if the work is quadratic.
constexpr std::size_t kShortBytes = std::size_t{8} << 10;
constexpr std::size_t kLongBytes = 4 * kShortBytes;
constexpr double kMostGrowth = 10;
constexpr double kNoticeableMs = 20;
constexpr int kTimings = 3;
// A timing costs as much as thousands of cases. Longer sources only combine the syntax that these hold.
constexpr std::size_t kLongestTimedSource = 6;

// In milliseconds of processor time, which a busy machine does not stretch, for the source repeated as blocks of their
// own.
Result<Outcome<double>> time_preview(const Previewer& previewer, std::string_view source, std::size_t bytes) {
  std::string repeated;
  while (repeated.size() < bytes) repeated.append(source).append("\n\n");
  const std::string_view text = repeated;
  const double start = family_cpu_seconds();
  const Outcome<Frame> frame = TRY(previewer.previews({&text, 1})).front();
  if (!frame) return Outcome<double>(std::unexpect, frame.error());
  return Outcome<double>(1000 * (family_cpu_seconds() - start));
}

// The least of several timings counts, so one that is fast enough ends the matter.
Result<> judge_growth(Trial& trial, const Previewer& previewer, std::size_t at) {
  const std::string_view source = trial.sources[at];
  if (source.size() > kLongestTimedSource) return {};
  trial.judge.count("previews_timed");
  double short_ms = INFINITY;
  double long_ms = INFINITY;
  for (int timing = 0; timing < kTimings; ++timing) {
    const Outcome<double> long_run = TRY(time_preview(previewer, source, kLongBytes));
    if (!gave(trial, at, "a preview of 32 KB", source, long_run) || *long_run <= kNoticeableMs) return {};
    long_ms = std::min(long_ms, *long_run);
    short_ms = std::min(short_ms, TRY(time_preview(previewer, source, kShortBytes)).value_or(INFINITY));
    if (long_ms <= kMostGrowth * short_ms) return {};
  }
  trial.report(at, {&kPreviewGrowth, "time grows faster than the text",
                    fmt::format("repeated to 32 KB, its preview takes {:.0f} ms, against {:.0f} ms at 8 KB", long_ms,
                                short_ms)});
  return {};
}

}  // namespace

const Rule kPreviewGrowth{
    .name = "markdown-preview-growth",
    .cases = {CaseKind::Stream},
    .needs = {kStreaming},
    .by_default = Default::Off,
    .check = [](Trial& trial) -> Result<> {
      for (const Previewer& previewer : Previewer::all_of(trial.judge)) {
        for (std::size_t at = 0; at < trial.sources.size(); ++at) TRY(judge_growth(trial, previewer, at));
      }
      return {};
    },
    .is_timing = true,
};

}  // namespace markproof
