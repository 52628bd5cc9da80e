// Stored runs over time, and whether they allow a codec to replace another.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/corpus/corpus_run.hpp"

namespace markproof::corpus {

// What history keeps of one run.
struct PastRun {
  std::string folder;
  std::string job;
  std::string codec;  // as it was named, without its folder
  RunFacts facts;     // without the encoded job
  Tally findings;     // by rule
  std::uint64_t all_findings = 0;
  std::vector<std::uint64_t> failures;  // a hash of each finding's rule and identity, sorted; only of a whole corpus
  bool is_corpus = false;               // and every fixture was checked
  std::string whole_space;              // which space it checked all of, or empty
  Ceilings ceilings;
  Timings timings;

  [[nodiscard]] std::int64_t day() const;  // in UTC, since 1970
};

Result<PastRun> summarise_run(std::string folder, const FinishedRun& run, const Job& job);

struct Criterion {
  std::string name;
  bool met = false;
  std::string reason;
};

struct Candidacy {
  std::string codec;
  std::optional<std::string> replaces;
  std::int64_t now = 0;
};

// `runs` are in order of time.
std::vector<Criterion> judge_promotion(const std::vector<PastRun>& runs, const Candidacy& candidacy);

std::string date_of(std::int64_t day);
std::string history_text(const std::vector<PastRun>& runs, const Candidacy& candidacy,
                         const std::vector<Criterion>& criteria);
std::string history_json(const std::vector<PastRun>& runs, const Candidacy& candidacy,
                         const std::vector<Criterion>& criteria);

}  // namespace markproof::corpus
