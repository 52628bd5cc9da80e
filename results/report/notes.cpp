#include "results/report/notes.hpp"

#include <fmt/ranges.h>

#include <array>

#include "base/wording.hpp"
#include "results/run/finished_run.hpp"

namespace markproof {

namespace {

struct Note {
  std::string_view name;
  std::string_view sentence;
};

constexpr std::array kNotes{
    Note{"chunkings.splits",
         "Chunkings were not exhaustive: the codec gives no segment ends, so {} sources were fed in every two-chunk "
         "split and one character at a time."},
    Note{"chunkings.sampled",
         "Chunkings were not exhaustive: {} long files were fed at a sample of them. --all-chunkings checks all."},
    Note{"streams_without_end", "{} streams had no end(), so markdown-stream-final did not judge them."},
    Note{"reparses_unjudged",
         "markdown-stream-reparse did not judge {} continuations, which gave no parsed bytes or no segment ends."},
    Note{"previews_unjudged.letters",
         "The letters of {} previews were not judged, since the reference readings disagree on their sources."},
    Note{"previews_unjudged.settled",
         "{} settled previews were not judged, since the reference readings disagree on their sources."},
    Note{"previews_unjudged.no_strict_parse",
         "{} settled previews were held to the reference readings alone, since the codec has no strict parse."},
    Note{"edits_sampled", "Edits were not exhaustive: {} long files got a sample of them."},
    Note{"refused_streams", "The strict streamed parse refused {} files that the plain parse accepts."},
    Note{"retries.killed", "The codec's process was killed from outside {} times, and its calls were tried again."},
    Note{"retries.late", "{} calls missed their deadline once, and met it when they were tried again."},
    Note{"hidden_by_equality", "Declared equality hid {} findings."},
    Note{"empty_documents",
         "{} sources that are not blank parsed to an empty document, which round-trips whatever it lost."},
};

void note_unjudged(const Tally& tally, std::vector<std::string>& notes) {
  constexpr std::string_view kPrefix = "meaning_unjudged.";
  std::vector<std::string> reasons;
  std::uint64_t total = 0;
  for (const auto& [name, count] : tally) {
    if (!name.starts_with(kPrefix)) continue;
    reasons.push_back(fmt::format("{} {}", name.substr(kPrefix.size()), count));
    total += count;
  }
  if (total == 0) return;
  notes.push_back(fmt::format(
      "The reference readings could not judge a difference in {} ({}); docs/meaning.md explains each count.",
      counted(total, "case"), fmt::join(reasons, ", ")));
}

}  // namespace

std::vector<std::string> run_notes(const Tally& tally, NoteContext context) {
  std::vector<std::string> notes;
  for (const auto& [name, sentence] : kNotes) {
    if (const std::uint64_t count = count_in(tally, name))
      notes.push_back(fmt::format(fmt::runtime(sentence), with_commas(count)));
  }
  for (const auto& [call, count] : refusals_by_call(tally)) {
    notes.push_back(fmt::format("{} refused {} that another call took, so its rules did not judge them.", call,
                                counted(count, "case")));
  }
  if (!context.has_findings && count_in(tally, "stream_continuations") > 0 && count_in(tally, "stream_reuses") == 0) {
    // Reuse shows in segment ends, and files are streamed without a lead-in.
    const bool lead_in_helps =
        !context.has_lead_in && count_in(tally, "chunkings.exhaustive") > count_in(tally, "files");
    notes.push_back(fmt::format(
        "No stream showed any reuse of earlier work, so the stream rules may have passed emptily.{}",
        lead_in_helps ? " For a parser that reuses nothing on short input, set lead_in under [stream] in the job file."
                      : ""));
  }
  note_unjudged(tally, notes);
  return notes;
}

}  // namespace markproof
