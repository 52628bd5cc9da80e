// Choosing a codec by what the user named.
#pragma once

#include <memory>
#include <string>

#include "codec/codec.hpp"

namespace markproof {

struct CodecSpec {
  std::string name = "markproof";  // "markproof", "cmark-gfm", FILE.mjs or FILE.py
  std::string command;             // if set, this shell command is the codec
  std::string id;                  // the build of `command`, as --codec-id gives it
  double deadline_seconds = 10;    // for one call on one input
  std::uint64_t memory_mib = 2048;
};

struct OpenedCodec {
  std::unique_ptr<Codec> codec;
  // A hash of this binary, the module, its lock file and its `version` export; or of the command's id.
  std::string build;
};

// Starts the codec. A module that cannot load fails with its own error.
Result<OpenedCodec> open_codec(const CodecSpec& spec);

}  // namespace markproof
