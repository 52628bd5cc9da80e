#include "results/corpus/outcome.hpp"

#include "results/corpus/outputs.hpp"

namespace markproof::corpus {

namespace {

// A step puts a page to every rule, with all its edits, so it costs as much as hundreds of parses.
constexpr std::uint64_t kCorpusShrinkSteps = 1000;

}  // namespace

Result<Conclusion> conclude_corpus(const FinishedRun& run, const Job& job, ConcludeOptions options) {
  const auto judged = TRY(CorpusRun::of(run, job));
  if (!options.arguments.empty() && options.arguments.front().starts_with(kJobFlag)) options.command = "corpus";
  options.shrink_steps = options.shrink_steps.value_or(kCorpusShrinkSteps);
  options.notes = corpus_notes(*judged);
  if (options.out) {
    options.notes.push_back(
        fmt::format("{} lists each fixture.", (std::filesystem::path(*options.out) / "ir-roundtrip.html").string()));
  }
  Conclusion conclusion = TRY(conclude(*judged, options));
  if (options.out) {
    TRY(write_figures(*judged, *options.out));
    TRY(write_pages(*judged, job, *options.out));
  }
  return conclusion;
}

}  // namespace markproof::corpus
