#include "cli/codec_flags.hpp"

namespace markproof::cli {

std::vector<Flag> CodecFlags::flags() {
  return {{"--codec", &name, "The codec: markproof, cmark-gfm, FILE.mjs or FILE.py", "CODEC"},
          {"--codec-command", &command, "A shell command that speaks the adapter protocol", "COMMAND"},
          {"--codec-id", &id, "Names the build of that command's codec", "TEXT"}};
}

Result<> CodecFlags::apply(CodecSpec& spec) const {
  if (name && command) return fail("give --codec or --codec-command, not both");
  if (name == "" || command == "") return fail("{} is empty", name ? "--codec" : "--codec-command");
  if (name || command) {
    spec.name = name.value_or(CodecSpec().name);
    spec.command = command.value_or("");
    spec.id.clear();
  }
  if (id && spec.command.empty()) return fail("--codec-id goes with --codec-command");
  spec.id = id.value_or(spec.id);
  return {};
}

void CodecFlags::quote(std::vector<std::string>& words) const {
  if (name || command) std::erase_if(words, [](const std::string& word) { return word.starts_with("--codec"); });
  quote_flag(words, "--codec", name);
  quote_flag(words, "--codec-command", command);
  quote_flag(words, "--codec-id", id);
}

}  // namespace markproof::cli
