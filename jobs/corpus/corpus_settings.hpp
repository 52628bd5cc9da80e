// The table of a job's corpus part.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "jobs/job.hpp"
#include "jobs/settings.hpp"

namespace markproof::corpus {

inline constexpr std::string_view kCorpusKind = "corpus";

struct Ceilings {
  double total_ms = 200;
  double median_ms = 5;
  double p95_ms = 20;
};

struct CorpusSettings {
  std::vector<std::string> paths;  // none for the shipped corpus
  std::uint64_t edits = 50;        // the most that R4 tries on one page; 0 for all
  std::uint64_t carry_mib = 4;     // a corpus up to this size travels with the job
  std::string space;               // the key of the Confluence space, if the corpus is all of one
  Ceilings ceilings;

  static Result<CorpusSettings> read(const Settings& table);
  static Result<CorpusSettings> of(const Part& part);
  [[nodiscard]] std::string toml() const;
};

// Null if the job has none.
const Part* corpus_part_of(const Job& job);

}  // namespace markproof::corpus
