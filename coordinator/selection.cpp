#include "coordinator/selection.hpp"

#include <algorithm>

namespace markproof::coordinator {

Selection Selection::whole(std::uint64_t size) {
  Selection all;
  all.append({0, size});
  return all;
}

Selection Selection::shard(const std::vector<Range>& sections, std::uint64_t number, std::uint64_t count) {
  // Cost varies along a section, so each shard takes several stripes of it.
  constexpr std::uint64_t kStripes = 16;
  Selection part;
  std::uint64_t turn = 0;
  for (Range rest : sections) {
    const std::uint64_t width = rest.size() / count / kStripes + 1;
    while (rest.size() > 0) {
      const Range stripe{rest.begin, rest.begin + std::min(width, rest.size())};
      if (turn++ % count == number - 1) part.append(stripe);
      rest.begin = stripe.end;
    }
  }
  return part;
}

Result<Selection> Selection::failures_of(const FinishedRun& run, std::size_t most_ranges) {
  Selection failures;
  std::uint64_t next = 0;
  TRY(run.for_each_finding([&](const Finding& finding) -> Result<> {
    if (finding.index < next || failures.runs_.size() >= most_ranges) return {};
    next = finding.index + 1;
    failures.append({finding.index, next});
    return {};
  }));
  return failures;
}

Selection Selection::sample(const std::vector<Range>& sections, std::uint64_t each) {
  constexpr std::uint64_t kSlices = 16;
  Selection sample;
  for (const Range section : sections) {
    if (section.size() <= std::max(each, kSlices)) {
      sample.append(section);
      continue;
    }
    const std::uint64_t stride = section.size() / kSlices;
    const std::uint64_t width = std::max<std::uint64_t>(each / kSlices, 1);
    for (std::uint64_t slice = 0; slice < kSlices; ++slice) {
      const std::uint64_t begin = section.begin + slice * stride + (stride - width) / 2;
      sample.append({begin, begin + width});
    }
  }
  return sample;
}

void Selection::append(Range indexes) {
  if (indexes.size() == 0) return;
  const bool continues = !runs_.empty() && runs_.back().index + (size_ - runs_.back().position) == indexes.begin;
  if (!continues) runs_.push_back({size_, indexes.begin});
  size_ += indexes.size();
}

void Selection::append_the_rest(std::uint64_t size) {
  std::uint64_t next = 0;
  for (const Range taken : indexes({0, size_})) {
    append({next, taken.begin});
    next = taken.end;
  }
  append({next, size});
}

void Selection::for_each(Range positions, const std::function<void(Range)>& visit) const {
  auto after = std::ranges::upper_bound(runs_, positions.begin, {}, &Run::position);
  while (positions.size() > 0) {
    const Run& run = *std::prev(after);
    const std::uint64_t end = after == runs_.end() ? positions.end : std::min(positions.end, (after++)->position);
    visit({run.index + (positions.begin - run.position), run.index + (end - run.position)});
    positions.begin = end;
  }
}

std::vector<Range> Selection::indexes(Range positions) const {
  std::vector<Range> all;
  for_each(positions, [&](Range range) { all.push_back(range); });
  return all;
}

std::vector<Range> Selection::sections(const std::vector<Range>& of_workload) const {
  std::vector<Range> cut;
  const Range* current = nullptr;
  std::uint64_t position = 0;
  for_each({0, size_}, [&](Range indexes) {
    while (indexes.size() > 0) {
      const Range& section = *std::ranges::upper_bound(of_workload, indexes.begin, {}, &Range::end);
      if (&section != current) cut.push_back({position, position});
      current = &section;
      const std::uint64_t size = std::min(indexes.end, section.end) - indexes.begin;
      indexes.begin += size;
      position += size;
      cut.back().end = position;
    }
  });
  return cut;
}

}  // namespace markproof::coordinator
