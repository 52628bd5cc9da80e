#include "cli/codec_flags.hpp"

namespace markproof::cli {

std::vector<Flag> CodecFlags::naming_flags() {
  return {{"--codec", &name, "The codec: markproof, cmark-gfm, FILE.mjs, FILE.ts or FILE.py", "CODEC"},
          {"--codec-command", &command, "A shell command that speaks the adapter protocol", "COMMAND"},
          {"--format-command", &format_command, "A plain program: Markdown in, Markdown out", "COMMAND"},
          {"--render-command", &render_command, "A plain program: Markdown in, HTML out", "COMMAND"}};
}

std::vector<Flag> CodecFlags::flags() {
  return join(
      {naming_flags(),
       {{"--codec-id", &id, "Names the build of a command, so that its runs can be resumed and merged", "TEXT"},
        {"--keep-going", &keep_going, "Check every case, however much time the codec's hangs and crashes take"}}});
}

Flag CodecFlags::coverage_flag() {
  return {"--coverage", &coverage, "Show the codec's functions and branches that no case reaches; lcov goes to --out"};
}

Result<> CodecFlags::apply(CodecSpec& spec) const {
  const bool plain = format_command || render_command;
  if (name && command) return fail("give --codec or --codec-command, not both");
  if (plain && (name || command))
    return fail("--format-command and --render-command take the place of any other codec");
  if (name == "" || command == "") return fail("{} is empty", name ? "--codec" : "--codec-command");
  if (format_command == "" || render_command == "") {
    return fail("{} is empty", format_command == "" ? "--format-command" : "--render-command");
  }
  if (names_a_codec()) {
    spec.name = name.value_or(CodecSpec().name);
    spec.command = command.value_or("");
    spec.format_command = format_command.value_or("");
    spec.render_command = render_command.value_or("");
    spec.id.clear();
    if (!name) spec.folder.clear();
  }
  if (id && !spec.is_command())
    return fail("--codec-id goes with --codec-command, --format-command or --render-command");
  spec.id = id.value_or(spec.id);
  spec.keep_going |= keep_going;
  spec.coverage |= coverage;
  const bool is_module = !spec.is_command() && std::filesystem::path(spec.name).has_extension();
  if (coverage && !is_module && spec.command.empty()) return fail("--coverage needs a JavaScript or Python module");
  return {};
}

void CodecFlags::quote(std::vector<std::string>& words) const {
  std::erase_if(words, [&](const std::string& word) {
    return names_a_codec() && (word.starts_with("--codec") || word.starts_with("--format-command") ||
                               word.starts_with("--render-command"));
  });
  quote_flag(words, "--codec", name);
  quote_flag(words, "--codec-command", command);
  quote_flag(words, "--format-command", format_command);
  quote_flag(words, "--render-command", render_command);
  quote_flag(words, "--codec-id", id);
}

}  // namespace markproof::cli
