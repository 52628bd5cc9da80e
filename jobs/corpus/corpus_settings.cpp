#include "jobs/corpus/corpus_settings.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace markproof::corpus {

Result<CorpusSettings> CorpusSettings::read(const Settings& table) {
  TRY(table.allow_only({"kind", "paths", "edits", "carry_mib", "space", "total_ms", "median_ms", "p95_ms"}));
  const CorpusSettings usual;
  if (table.has("paths") && TRY(table.texts("paths")).empty()) return table.error("paths", "paths is empty");
  return CorpusSettings{TRY(table.texts("paths")),
                        TRY(table.count("edits", usual.edits, 0, INT64_MAX)),
                        TRY(table.count("carry_mib", usual.carry_mib, 0, (kMaxJobInputBytes >> 20) - 8)),
                        TRY(table.text("space")),
                        {TRY(table.positive_number("total_ms", usual.ceilings.total_ms)),
                         TRY(table.positive_number("median_ms", usual.ceilings.median_ms)),
                         TRY(table.positive_number("p95_ms", usual.ceilings.p95_ms))}};
}

Result<CorpusSettings> CorpusSettings::of(const Part& part) {
  return read(TRY(Settings::parse(part.settings, "the corpus part")));
}

// The paths are left out: once the fixtures are listed, nothing reads them.
std::string CorpusSettings::toml() const {
  return fmt::format(
      "kind = {}\nedits = {}\ncarry_mib = {}\nspace = {}\ntotal_ms = {:e}\nmedian_ms = {:e}\np95_ms = {:e}\n",
      json_quote(kCorpusKind), edits, carry_mib, json_quote(space), ceilings.total_ms, ceilings.median_ms,
      ceilings.p95_ms);
}

const Part* corpus_part_of(const Job& job) {
  const auto found = std::ranges::find(job.parts, kCorpusKind, &Part::kind);
  return found == job.parts.end() ? nullptr : &*found;
}

}  // namespace markproof::corpus
