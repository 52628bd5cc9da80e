#include "results/baseline/review.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "results/baseline/stored.hpp"

namespace markproof {

namespace {

// The records that `now` has beyond those of `before`.
template <typename Record>
std::vector<Record> recorded_since(const std::vector<Record>& before, std::vector<Record> now) {
  for (const Record& old : before) {
    if (const auto same = std::ranges::find(now, old); same != now.end()) now.erase(same);
  }
  return now;
}

std::string notice_of(const Acceptance& accepted) {
  return fmt::format("The baseline accepts {}, with {} fixed, because: {}", counted(accepted.added, "new finding"),
                     with_commas(accepted.removed), json_quote(accepted.reason));
}

std::uint64_t largest_loss(const BaselineEntries& entries, const std::string& identity) {
  std::uint64_t most = 0;
  for (auto at = entries.lower_bound({identity, ""}); at != entries.end() && at->first.identity == identity; ++at) {
    most = std::max(most, at->second);
  }
  return most;
}

struct Growth {
  std::uint64_t added = 0;
  std::uint64_t moved = 0;  // to another rule
  std::string first;
};

Growth growth_since(const Baseline& base, const Baseline& baseline) {
  Growth growth;
  for (const auto& [rule, listed] : baseline.findings) {
    // A rule that joins is seeded, and its pin needs a reason. One that ran before has no such excuse.
    if (!base.findings.contains(rule) && !base.pins.rules.contains(rule)) continue;
    for (const auto& [entry, loss] : listed) {
      const auto left = [&, &identity = entry.identity](const auto& other) {
        return lists_identity(other.second, identity) && !baseline.lists(other.first, identity);
      };
      if (base.lists(rule, entry.identity)) {
        const std::uint64_t allowed = largest_loss(base.findings.at(rule), entry.identity);
        if (allowed == 0 || loss <= allowed) continue;
      } else if (std::ranges::any_of(base.findings, left)) {
        ++growth.moved;
        continue;
      }
      if (growth.added++ == 0) growth.first = fmt::format("{} ({})", entry.identity, rule);
    }
  }
  return growth;
}

Review review_against(const Baseline& base, std::string_view since, const Baseline& baseline) {
  Review review;
  const Growth growth = growth_since(base, baseline);
  review.growth = growth.added;
  for (const Acceptance& accepted : recorded_since(base.accepted, baseline.accepted)) {
    review.growth -= std::min(review.growth, accepted.added);
    review.notices.push_back(notice_of(accepted));
  }
  if (review.growth > 0) {
    review.problems.push_back(
        fmt::format("The baseline has grown since {}: {} with no --accept-new reason, such as {}.", since,
                    counted(review.growth, "finding"), growth.first));
  }
  if (growth.moved > 0)
    review.notices.push_back(
        fmt::format("The baseline lists {} under another rule than at {}.", counted(growth.moved, "finding"), since));
  const std::vector<Repin> repins = recorded_since(base.repins, baseline.repins);
  const auto moves = describe_moves(base.pins, baseline.pins);
  if (!moves.empty() && repins.empty()) {
    review.problems.push_back(
        fmt::format("The baseline's pins moved since {} without a --repin reason: {}.", since, fmt::join(moves, ", ")));
  }
  for (const Repin& repin : moves.empty() ? std::vector<Repin>() : repins) {
    review.notices.push_back(fmt::format("The baseline's pins moved since {} ({}) because: {}", since,
                                         fmt::join(moves, ", "), json_quote(repin.reason)));
  }
  return review;
}

// The file may be one of the ref's baselines under a new name, and is then held to that one.
Review review_new_file(const std::map<std::string, Baseline>& others, const std::string& git_ref,
                       const std::string& file, const Baseline& baseline) {
  if (others.empty()) return {.notices{fmt::format("{} has no baseline, so every rule is newly seeded.", git_ref)}};
  std::vector<Acceptance> reasons = baseline.accepted;
  Review nearest;
  for (const auto& [name, other] : others) {
    Review review = review_against(other, fmt::format("{} at {}", name, git_ref), baseline);
    if (review.problems.empty()) return review;
    if (other.job == baseline.job) nearest = std::move(review);
    reasons = recorded_since(other.accepted, std::move(reasons));
  }
  if (!reasons.empty()) return {.notices{notice_of(reasons.back())}};
  nearest.problems.push_back(fmt::format(
      "{} has other baselines but no {}. If this one is for another codec or job, say so with --accept-new=REASON.",
      git_ref, file));
  return nearest;
}

}  // namespace

Result<Review> review_since(const std::string& git_ref, const std::string& file, const Baseline& baseline) {
  if (const auto base = TRY(read_baseline_at(file, git_ref))) return review_against(*base, git_ref, baseline);
  return review_new_file(TRY(read_all_baselines_at(file, git_ref)), git_ref, file, baseline);
}

}  // namespace markproof
