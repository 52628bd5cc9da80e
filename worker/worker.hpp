// One worker: it leases shards from a coordinator, one at a time, until the run ends.
#pragma once

#include <optional>
#include <string>

#include "schema/secret.hpp"
#include "worker/runner.hpp"

namespace markproof::worker {

struct WorkerOptions {
  std::string endpoint;
  std::optional<wire::Keys> keys;
  CodecSpec codec;
  double give_up_seconds = 600;  // without a word from the coordinator
  CodecOpener open = open_codec;
};

// Returns when the run ends. A stop signal gives the lease back and is an Error.
Result<> work(const WorkerOptions& options, std::uint64_t id);

}  // namespace markproof::worker
