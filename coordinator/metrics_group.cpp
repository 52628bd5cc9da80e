#include "coordinator/metrics_group.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/text.hpp"

namespace markproof::coordinator {

namespace {

constexpr std::size_t kMaxGroupLabelBytes = 120;

std::string plain_label(std::string name, std::string_view also_allowed = "") {
  for (char& c : name) c = is_alnum(c) || c == '-' || also_allowed.contains(c) ? c : '_';
  return name.substr(0, kMaxGroupLabelBytes);
}

// The same through all builds of a codec, and another for a module of the same name in another folder.
std::string codec_label(const CodecSpec& codec, const std::filesystem::path& directory) {
  if (codec.is_command())
    return "command-" + label_digest(concat({codec.command, "\n", codec.format_command, "\n", codec.render_command}));
  const std::filesystem::path module(codec.name);
  if (!module.has_extension()) return plain_label(codec.name);
  return fmt::format("{}-{}", plain_label(module.filename(), "."),
                     label_digest((directory / module).lexically_normal().native()));
}

// Flags other than the bound's, such as --files and --dialect, choose other cases too.
std::string bound_label(const Job& job, const std::vector<std::string>& arguments, RunKind kind) {
  std::string choices;
  for (const std::string& word : arguments) {
    constexpr std::array kElsewhere{"--inline",         "--blocks", "--size",     "--codec", "--format-command",
                                    "--render-command", "--job",    "--deadline", "--memory"};
    const bool names_the_job = &word == arguments.data() && !word.starts_with("--");
    if (!names_the_job && std::ranges::none_of(kElsewhere, [&](const char* flag) { return word.starts_with(flag); }))
      choices += word + "\n";
  }
  return fmt::format("inline{}-blocks{}-size{}{}", job.bound.inline_tokens, job.bound.blocks, job.bound.size,
                     kind == RunKind::Full && !choices.empty() ? "-" + label_digest(choices) : "");
}

}  // namespace

std::string label_digest(std::string_view text) { return fmt::format("{:06x}", hash_text(text) >> 40U); }

RunKind kind_of(const RunStore& store, const Job& job, bool running) {
  const std::string& scope = store.header().scope;
  if (job.search) return RunKind::Search;
  if (!running && !store.facts().finished) return RunKind::Unfinished;
  if (!scope.empty()) return scope == "rerun" ? RunKind::Rerun : RunKind::Shard;
  return job.case_filter.empty() && job.half.empty() ? RunKind::Full : RunKind::Narrowed;
}

std::vector<std::pair<std::string, std::string>> group_labels(const RunStore& store, const Job& job, bool running) {
  constexpr std::array kKindNames{"full", "narrowed", "rerun", "shard", "search", "unfinished"};
  const RunKind kind = kind_of(store, job, running);
  std::vector<std::pair<std::string, std::string>> labels{{"suite", job.name.empty() ? "job" : plain_label(job.name)},
                                                          {"codec", codec_label(job.codec, store.header().directory)},
                                                          {"bound", bound_label(job, store.header().arguments, kind)},
                                                          {"kind", kKindNames.at(static_cast<std::size_t>(kind))}};
  const char* release = std::getenv("MARKPROOF_RELEASE");
  // A path of dots alone would be read as a step up.
  if (release != nullptr && *release != '\0')
    labels.emplace(labels.begin(), "release", plain_label(release, *release == '.' ? "" : "."));
  return labels;
}

}  // namespace markproof::coordinator
