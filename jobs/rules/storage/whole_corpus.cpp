// The rules that need more than one case: a folder's marks, or the counts of a whole run. The corpus part and
// results/corpus judge them; here only the benchmark's times are taken.
#include <ctime>

#include "jobs/rules/storage/storage_case.hpp"

namespace markproof::storage {

namespace {

// CPU time does not depend on what else the machine runs, but an external codec spends it in another process.
std::uint64_t clock_nanoseconds(const Capabilities& codec) {
  timespec now{};
  clock_gettime(codec.external ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * std::uint64_t{1'000'000'000} + now.tv_nsec;
}

Result<> time_export_and_push(StorageCase& subject) {
  const Capabilities& codec = subject.trial.judge.capabilities();
  std::array<std::uint64_t, 3> times{};
  for (std::uint64_t& time : times) {
    const std::uint64_t start = clock_nanoseconds(codec);
    const auto exported = TRY(subject.transform(kCorpusBenchmark, Call::StorageToMarkdown, subject.source));
    if (!exported || !TRY(subject.push(kCorpusBenchmark, Call::MarkdownToStorage, {*exported, subject.source})))
      return {};
    time = std::max<std::uint64_t>(clock_nanoseconds(codec) - start, 1);
  }
  std::ranges::sort(times);
  subject.measures().nanoseconds = times[1];
  return {};
}

}  // namespace

}  // namespace markproof::storage

namespace markproof {

const Rule kCorpusFallback{
    .name = "corpus-fallback",
    .cases = {CaseKind::Page, CaseKind::PageMarkdown},
    .needs = {{Call::StorageToMarkdown}},
};

const Rule kCorpusCoverage{
    .name = "corpus-coverage",
    .cases = {CaseKind::Page, CaseKind::PageMarkdown},
    .needs = {{Call::StorageToMarkdown}},
    .by_default = Default::Off,
};

const Rule kCorpusBenchmark{
    .name = "corpus-benchmark",
    .cases = {CaseKind::Page},
    .needs = {{Call::StorageToMarkdown}, {Call::MarkdownToStorage}},
    .by_default = Default::Off,
    .check = storage::StorageCase::check_with<storage::time_export_and_push>,
};

}  // namespace markproof
