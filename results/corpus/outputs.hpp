// The four outputs of a corpus run.
#pragma once

#include <filesystem>

#include "results/corpus/corpus_run.hpp"

namespace markproof::corpus {

// ir-roundtrip.html, and ir-diffs/ with a page for each fixture that fails. If the codec may run, it does so again, so
// that those show before and after.
Result<> write_pages(const CorpusRun& run, const Job& job, const std::filesystem::path& folder, bool may_run_codec);

// ir-coverage.json and ir-benchmarks.json.
Result<> write_figures(const CorpusRun& run, const std::filesystem::path& folder, std::filesystem::perms most);

// Sentences on the scores, the fallbacks and whatever was left unchecked.
std::vector<std::string> corpus_notes(const CorpusRun& run);

}  // namespace markproof::corpus
