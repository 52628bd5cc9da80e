// The shared secret of a cluster, and the CURVE keys that follow from it.
#pragma once

#include <filesystem>
#include <string>

#include "base/result.hpp"

namespace markproof::wire {

// Both keys are 32 raw bytes.
struct KeyPair {
  std::string public_key;
  std::string secret_key;
};

struct Keys {
  KeyPair coordinator;
  KeyPair worker;
};

// White space around the secret does not count, so a final newline makes no difference.
Result<Keys> read_secret(const std::filesystem::path& file);

}  // namespace markproof::wire
