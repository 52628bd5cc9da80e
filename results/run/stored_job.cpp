#include "results/run/stored_job.hpp"

#include <algorithm>

#include "jobs/parts/files_part.hpp"

namespace markproof {

namespace {

constexpr std::string_view kHiddenCommand = "COMMAND";

}  // namespace

void hide_commands(std::vector<std::string>& words) {
  for (std::string& word : words) {
    const std::string flag = word.substr(0, word.find('='));
    if (flag.starts_with("--") && flag.ends_with("-command")) word = fmt::format("{}={}", flag, kHiddenCommand);
  }
}

Job job_to_store(Job job, const std::set<std::string>* failing) {
  for (std::string* command : {&job.codec.command, &job.codec.format_command, &job.codec.render_command}) {
    if (!command->empty()) *command = kHiddenCommand;
  }
  if (failing != nullptr) keep_only_files(job, [&](const std::string& name) { return failing->contains(name); });
  for (Part& part : job.parts) {
    for (InputFile& file : part.files) {
      if (failing == nullptr && !file.digest.empty()) file.content.clear();
    }
  }
  return job;
}

void add_kept_files(Job& job, const Job& shard) {
  for (std::size_t part = 0; part < std::min(job.parts.size(), shard.parts.size()); ++part) {
    std::vector<InputFile>& files = job.parts[part].files;
    const std::vector<InputFile>& kept = shard.parts[part].files;
    for (std::size_t at = 0; at < std::min(files.size(), kept.size()); ++at) {
      const auto readers = files[at].readers & kept[at].readers;
      if (!kept[at].content.empty() || !kept[at].path.empty()) files[at] = kept[at];
      files[at].readers = readers;
    }
  }
}

}  // namespace markproof
