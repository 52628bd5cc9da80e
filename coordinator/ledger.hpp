// Where the coordinator puts results: the run store, or memory in a test.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string_view>

#include "base/result.hpp"
#include "coordinator/range_set.hpp"
#include "schema/messages.hpp"

namespace markproof::coordinator {

// Counted by name in Totals::events.
namespace event {
inline constexpr const char* kShardDone = "shards_done";
inline constexpr const char* kShardLost = "shards_lost";
inline constexpr const char* kShardReissued = "shards_reissued";
inline constexpr const char* kShardDiscarded = "shards_discarded";
inline constexpr const char* kShardMicroseconds = "shard_microseconds";
inline constexpr const char* kWorkerJoined = "workers_joined";
inline constexpr const char* kWorkerRefused = "workers_refused";
// 1 if the run was cut short because the codec hangs or crashes on many inputs.
inline constexpr const char* kStoppedByFaults = "stopped_by_faults";
inline constexpr const char* kBadFrame = "bad_frames";
inline constexpr const char* kFailedHandshake = "failed_handshakes";

// The upper bounds of the histogram of shard times; one more bucket holds the rest.
inline constexpr std::array kShardSeconds = {0.01, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 15.0, 60.0, 300.0};
inline std::string shard_bucket(std::size_t bucket) { return fmt::format("shard_bucket_{}", bucket); }
}  // namespace event

// The label under which findings are counted once there are too many classes to tell apart.
inline constexpr const char* kOtherClass = "other";
inline constexpr std::size_t kMaxClasses = 50;

using CountsByClass = std::map<std::pair<std::string, std::string>, std::uint64_t>;  // by rule, then class
void count_class(CountsByClass& counts, const std::string& rule, const std::string& name, std::uint64_t findings);

// All that is known of a run but its findings. Its size does not grow with the run's.
struct Totals {
  RangeSet done;  // positions
  Tally tally;
  CountsByClass findings;  // with signatures for classes
  Tally events;
  CodeSet reached;  // of the codec's source, if coverage is measured
  double cpu_seconds = 0;
  double wall_seconds = 0;
  std::uint64_t ended_at = 0;  // Unix time of the last work

  [[nodiscard]] std::uint64_t finding_count() const;
};

class Ledger {
 public:
  virtual ~Ledger() = default;

  // Takes the result of positions that are not done yet.
  Result<> record(Range positions, const RangeResult& result);

  // The steps of long documents that are not whole yet, kept so that a restart does not lose them.
  virtual Result<> keep_step(const wire::Work& work) = 0;
  virtual Result<> drop_steps(std::uint64_t position) = 0;
  // In the order in which they were kept.
  virtual Result<> for_each_step(const std::function<Result<>(const wire::Work&)>& visit) const = 0;

  Totals totals;

 private:
  virtual Result<> append(std::span<const Finding> findings) = 0;
};

}  // namespace markproof::coordinator
