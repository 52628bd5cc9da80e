#include "results/corpus/outcome.hpp"

#include "results/corpus/outputs.hpp"

namespace markproof::corpus {

Result<Conclusion> conclude_corpus(const FinishedRun& run, const Job& job, ConcludeOptions options) {
  const auto judged = TRY(CorpusRun::of(run, job));
  if (!options.arguments.empty() && options.arguments.front().starts_with(kJobFlag)) options.command = "corpus";
  std::ranges::move(corpus_notes(*judged), std::back_inserter(options.notes));
  if (options.out) {
    options.notes.push_back(
        fmt::format("{} lists each fixture.", (std::filesystem::path(*options.out) / "ir-roundtrip.html").string()));
  }
  Conclusion conclusion = TRY(conclude(*judged, options));
  if (options.out) {
    TRY(write_figures(*judged, *options.out, job.input_permissions()));
    TRY(write_pages(*judged, job, *options.out, options.may_run_codec));
  }
  return conclusion;
}

}  // namespace markproof::corpus
