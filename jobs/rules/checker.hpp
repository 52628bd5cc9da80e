// Runs a job's rules on sources, against one codec, and turns the verdicts into findings and counts.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "jobs/rules/streamer.hpp"

namespace markproof {

class Checker {
 public:
  // Both must outlive it.
  Checker(const Job& job, Codec& codec) : judge_(job, codec) {}

  [[nodiscard]] bool applies(Trial trial) const { return rules(trial).any(); }
  // How many sources `check` is best given at once.
  [[nodiscard]] std::size_t batch_size(Trial trial) const;

  // One verdict for each source, each counted in the tally. Not for files.
  Result<std::vector<Verdict>> check(Trial trial, std::span<const std::string_view> sources);
  // One task of the LongWalk that checks a file. Unless the file gets every chunking, the first task is the only one.
  Result<Explored> explore(const InputFile& file, const Exploration& task);
  Result<std::vector<Explanation>> explain(const Case& subject);

  Tally take_tally() { return judge_.take_tally(); }

 private:
  // How much of a text's chunkings are checked here.
  enum class Reach : std::uint8_t { All, Sample, LeftToTasks };

  [[nodiscard]] RuleSet rules(Trial trial) const {
    return rules_for(trial, judge_.job(), judge_.capabilities()) & rules_behind(only_rule_, trial);
  }
  Result<std::vector<Verdict>> round_trip(std::span<const std::string_view> sources);
  Result<std::vector<Verdict>> stream(std::span<const std::string_view> texts, std::size_t lead, Reach reach);
  Result<std::vector<Verdict>> stream_after_lead_in(std::span<const std::string_view> sources);
  Result<Verdict> check_one(Trial trial, std::string_view source);
  Result<Verdict> check_file(std::string_view content, Reach reach);
  [[nodiscard]] Reach reach_for(std::string_view content) const;
  Result<std::vector<StreamStyle>> styles();
  void count(std::string_view name, std::span<const Verdict> verdicts);

  Judge judge_;
  std::string_view only_rule_;        // while a case is explained
  std::optional<DocumentPtr> empty_;  // what the codec makes of no text; null if it makes nothing of it
  std::optional<std::vector<StreamStyle>> styles_;
};

// Holds the checker of the codec that a workload was last given, so that what it has learnt serves the next range.
class CheckerSlot {
 public:
  Checker& get(const Job& job, Codec& codec);

 private:
  std::uint64_t instance_ = 0;
  std::unique_ptr<Checker> checker_;
};

// A space's source as a JSON string; a generated document as it is.
std::string identity_of(Trial trial, std::string_view source);

Finding finding_of(const Failure& failure, std::uint64_t index, std::string identity, std::string_view source);

}  // namespace markproof
