#include "results/corpus/outcome.hpp"

#include "results/corpus/outputs.hpp"

namespace markproof::corpus {

namespace {

// A step puts a page to every rule, with all its edits, so it costs as much as hundreds of parses.
constexpr std::uint64_t kCorpusShrinkSteps = 1000;

}  // namespace

Result<Conclusion> conclude_with_gates(const FinishedRun& run, ConcludeOptions options) {
  // Decoding a job costs as much as its files are long, and most jobs have no corpus.
  if (!gates_of(run.facts().rules).has(Gate::Read)) return conclude(run, options);
  const Job job = TRY(decode_job(run.facts().job));
  const auto gated = TRY(GatedRun::of(run, job));
  if (!gated) return conclude(run, options);
  if (!options.arguments.empty() && options.arguments.front().starts_with(kJobFlag)) options.command = "corpus";
  options.shrink_steps = options.shrink_steps.value_or(kCorpusShrinkSteps);
  options.notes = corpus_notes(*gated);
  if (options.out) {
    options.notes.push_back(
        fmt::format("{} lists each fixture.", (std::filesystem::path(*options.out) / "ir-roundtrip.html").string()));
  }
  Conclusion conclusion = TRY(conclude(*gated, options));
  if (options.out) {
    TRY(write_figures(*gated, *options.out));
    TRY(write_pages(*gated, job, *options.out));
  }
  return conclusion;
}

}  // namespace markproof::corpus
