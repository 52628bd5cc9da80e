#include "coordinator/merge.hpp"

#include "results/run/stored_job.hpp"
#include "schema/messages.hpp"

namespace markproof::coordinator {

namespace fs = std::filesystem;

namespace {

using Runs = std::vector<std::unique_ptr<RunStore>>;

Result<> check_alike(const Runs& runs, const std::vector<fs::path>& folders) {
  const RunFacts& first = runs[0]->facts();
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const RunFacts& facts = runs[i]->facts();
    if (!facts.finished) return fail("cannot merge: {} is an unfinished run, which leaves a gap", folders[i].string());
    if (facts.fingerprint != first.fingerprint) {
      return fail("cannot merge: {} is a run of another job, space or bound than {}", folders[i].string(),
                  folders[0].string());
    }
    if (facts.codec_build != first.codec_build) {
      return fail("cannot merge: {} has codec build {}, and {} has {}", folders[i].string(), facts.codec_build,
                  folders[0].string(), first.codec_build);
    }
  }
  return {};
}

Result<> check_cover(const Runs& runs, const std::vector<fs::path>& folders) {
  RangeSet covered;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Selection& selection = runs[i]->header().selection;
    for (const Range range : selection.indexes({0, selection.size()})) {
      if (covered.overlaps(range)) {
        return fail("cannot merge: {} overlaps a run named before it; give each shard of one split once",
                    folders[i].string());
      }
      covered.add(range);
    }
  }
  const std::uint64_t size = runs[0]->header().space_size;
  if (covered.covers({0, size})) return {};
  return fail("cannot merge: there is a gap; {} of {} indexes are in none of the runs, from index {} on",
              size - covered.size(), size, covered.first_gap({0, size}).begin);
}

Result<> pour(const RunStore& shard, RunStore& merged) {
  RangeResult one{.findings = {{}}};
  TRY(shard.for_each_finding([&](const Finding& finding) {
    one.findings[0] = finding;
    return merged.record({}, one);
  }));
  add_to(merged.totals.tally, shard.totals.tally);
  add_to(merged.totals.events, shard.totals.events);
  merged.totals.reached.add(shard.totals.reached);
  merged.totals.cpu_seconds += shard.totals.cpu_seconds;
  merged.totals.wall_seconds = std::max(merged.totals.wall_seconds, shard.totals.wall_seconds);
  merged.totals.ended_at = std::max(merged.totals.ended_at, shard.totals.ended_at);
  return {};
}

}  // namespace

Result<std::unique_ptr<RunStore>> merge_runs(const std::vector<fs::path>& folders, const fs::path& out) {
  Runs runs;
  for (const fs::path& folder : folders) runs.push_back(TRY(RunStore::open(folder)));
  TRY(check_alike(runs, folders));
  TRY(check_cover(runs, folders));

  RunHeader header = runs[0]->header();
  const std::uint64_t size = header.space_size;
  header.id = wire::random_id();
  header.selection = Selection::whole(size);
  header.scope.clear();
  Job job = TRY(decode_job(header.job));
  std::optional<Evidence> evidence;
  for (const auto& run : runs) {
    header.started_at = std::min(header.started_at, run->header().started_at);
    add_kept_files(job, TRY(decode_job(run->header().job)));
    if (const auto kept = TRY(run->evidence())) (evidence ? *evidence : evidence.emplace()).add(*kept);
  }
  header.job = encode_job(job);
  auto merged = TRY(RunStore::claim(out, false));
  TRY(merged->begin(std::move(header)));
  for (const auto& run : runs) TRY(pour(*run, *merged));
  merged->totals.done.add({0, size});
  TRY(merged->commit());
  if (evidence) TRY(merged->keep_evidence(*evidence));
  return merged;
}

}  // namespace markproof::coordinator
