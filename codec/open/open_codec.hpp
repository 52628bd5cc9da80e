// Choosing a codec by what the user named.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "codec/codec.hpp"
#include "codec/external/mishaps.hpp"

namespace markproof {

struct CodecSpec {
  std::string name = "markproof";  // "markproof", "cmark-gfm", or a module's file
  // If any of these shell commands is set, the codec is that and `name` is not used.
  std::string command;         // speaks the adapter protocol
  std::string format_command;  // Markdown in, Markdown out
  std::string render_command;  // Markdown in, HTML out
  std::string folder;          // where commands run and `sources` start; empty for the current folder
  std::string id;              // the build of the commands, as --codec-id gives it

  double deadline_seconds = 10;  // for one call on one input
  std::uint64_t memory_mib = 2048;
  bool keep_going = false;  // check every case, however much time hangs and crashes take

  bool coverage = false;             // have the codec record which of its code runs
  std::vector<std::string> sources;  // globs for the files that coverage is of; empty for the default

  [[nodiscard]] bool is_command() const { return !(command + format_command + render_command).empty(); }
  // Whether OpenedCodec::build is sure to change when the codec does.
  [[nodiscard]] bool has_build() const { return !is_command() || !id.empty(); }
};

struct OpenedCodec {
  std::unique_ptr<Codec> codec;
  // A hash of this binary and of the module, the files that it loads, its lock file and its `version` export; or of a
  // command's id.
  std::string build;
  Mishaps* mishaps = nullptr;  // of an external codec, for as long as it is open
};

// Starts the codec. A module that cannot load fails with its own error.
Result<OpenedCodec> open_codec(const CodecSpec& spec);

}  // namespace markproof
