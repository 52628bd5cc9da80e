// The messages of messages.fbs as plain values. That file says what each one means.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/platform/system.hpp"
#include "codec/coverage.hpp"
#include "jobs/workload.hpp"

namespace markproof::wire {

inline constexpr std::uint32_t kProtocol = 1;

// The largest frame that a worker may send, and the largest that it accepts: a Welcome carries the job's input files.
inline constexpr std::size_t kMaxWorkerFrame = std::size_t{64} << 20;
inline constexpr std::size_t kMaxCoordinatorFrame = std::size_t{512} << 20;

struct Step {
  std::uint32_t wave = 0;
  std::uint64_t number = 0;
  bool operator==(const Step&) const = default;
};

struct Errand {
  std::uint64_t number = 0;
  std::optional<std::string> bytes;
};

struct Work {
  Range positions;
  RangeResult result;
  double seconds = 0;
  double cpu_seconds = 0;
  std::optional<Step> step;
  Explored explored;  // in place of `result`, for a step
  CodeSet reached;
  std::optional<Errand> errand;
};

struct Hello {
  std::string name;
  std::string codec_build;
  Capabilities capabilities;
};
struct Refusal {
  std::string reason;
};
struct Welcome {
  std::shared_ptr<const std::string> job;
  std::string fingerprint;
  double heartbeat_seconds = 1;
};
struct Request {
  std::shared_ptr<const Work> work;  // or null
};
struct Lease {
  Range positions;
  std::vector<Range> indexes;
  double seconds = 0;  // how long it is meant to take
  std::optional<Step> step;
  Exploration task;  // for a step
  std::optional<Errand> errand;
  std::string sheet;  // of the round, in a search
};
struct Heartbeat {};
struct Wait {};
struct Cancel {};
struct Rejoin {};
struct Over {
  std::string error;
};
struct Goodbye {
  std::string error;
  bool fatal = false;
  bool too_faulty = false;
};

using Body = std::variant<Hello, Refusal, Welcome, Request, Lease, Heartbeat, Wait, Cancel, Rejoin, Over, Goodbye>;

struct Message {
  Body body;
  std::uint64_t run = 0;
  std::uint64_t worker = 0;  // the sender or the addressee
  std::uint64_t sequence = 0;
  std::uint32_t protocol = kProtocol;

  template <typename T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&body);
  }
};

std::string encode(const Message& message);

// Nothing, unless the frame is a well-formed message. The frame may lie at any address.
std::optional<Message> decode(std::string_view frame);

// Names a run or a worker. Never 0.
std::uint64_t random_id();

using markproof::monotonic_seconds;

}  // namespace markproof::wire
