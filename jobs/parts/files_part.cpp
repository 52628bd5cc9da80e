#include "jobs/parts/files_part.hpp"

#include <set>

#include "base/files.hpp"
#include "base/text.hpp"
#include "jobs/parts/markdown_part.hpp"
#include "jobs/rules/stream/long_walk.hpp"

namespace markproof {

namespace {

namespace fs = std::filesystem;

std::string digest_of(std::string_view content) { return fmt::format("{:016x}", hash_text(content)); }

// A byte order mark stays: the codec will meet it in the user's file too.
Result<InputFile> read_markdown_file(const fs::path& path, const fs::path& name) {
  if (!check_utf8(name.native())) return fail("the name of {} is not UTF-8", printable(path.native()));
  std::string content = TRY(read_file(path, kMaxJobInputBytes));
  if (const auto valid = check_utf8(content); !valid) {
    return fail("{}: {}", printable(path.native()), valid.error().message);
  }
  InputFile file{replace_all(printable(name.native()), "\n", "\\n"), "", digest_of(content), content.size()};
  file.readers = readers_of(path);
  // What came through a pipe cannot be read again.
  std::error_code error;
  const fs::path place = fs::canonical(path, error);
  if (path != "-" && fs::is_regular_file(place, error) && check_utf8(place.native())) {
    file.path = place;
  } else {
    file.content = std::move(content);
  }
  return file;
}

bool is_carried(const InputFile& file) { return file.digest.empty() || file.content.size() == file.bytes; }

std::size_t bytes_of(const InputFile& file) { return is_carried(file) ? file.content.size() : file.bytes; }

class FilesPart final : public MarkdownPart {
 public:
  FilesPart(const Part& part, const Job& job) : MarkdownPart(job), files_(part.files) {}

  [[nodiscard]] std::uint64_t size() const override { return files_.size(); }
  [[nodiscard]] std::vector<Range> sections() const override { return {{0, size()}}; }

  [[nodiscard]] RulePlan rules(const Capabilities& codec) const override {
    return plan_for(CaseKind::File, job(), codec);
  }

  [[nodiscard]] Result<std::optional<Case>> case_at(std::uint64_t index) const override {
    if (!is_wanted(index)) return std::nullopt;
    return Case{CaseKind::File, files_[index].name, TRY(content_of(files_[index]))};
  }

  Result<RangeResult> check(Range range, Codec& codec) override {
    RangeResult result;
    for (std::uint64_t index = range.begin; index < range.end; ++index) {
      if (!is_wanted(index) || !examiner(codec).applies(CaseKind::File)) continue;
      const RangeResult walked = TRY(walk_alone(index, codec));
      add_to(result.tally, walked.tally);
      result.findings.insert(result.findings.end(), walked.findings.begin(), walked.findings.end());
    }
    return result;
  }

  [[nodiscard]] std::vector<std::uint64_t> long_cases() const override {
    std::vector<std::uint64_t> indexes;
    if (!job().stream.all_chunkings || !is_selected(CaseKind::Stream, job())) return indexes;
    for (std::uint64_t index = 0; index < size(); ++index) {
      if (is_wanted(index) && bytes_of(files_[index]) > job().stream.all_chunkings_bytes) indexes.push_back(index);
    }
    return indexes;
  }

  Result<Explored> explore(const Exploration& task, Codec& codec) override {
    if (!examiner(codec).applies(CaseKind::File)) return Explored{};
    if (open_index_ != task.index) open_ = {files_[task.index].name, TRY(content_of(files_[task.index]))};
    open_index_ = task.index;
    auto explored = examiner(codec).explore(open_, task);
    if (!explored) return fail("{}: {}", files_[task.index].name, explored.error().message);
    return explored;
  }

 private:
  [[nodiscard]] bool is_wanted(std::uint64_t index) const { return files_[index].name.contains(job().case_filter); }

  Result<RangeResult> walk_alone(std::uint64_t index, Codec& codec) {
    LongWalk walk(index);
    while (!walk.done()) {
      for (std::uint64_t number = 0, wave = walk.wave(); wave == walk.wave(); ++number) {
        const Explored explored = TRY(explore(walk.task(number), codec));
        TRY(walk.absorb(wave, number, explored));
      }
    }
    return walk.result();
  }

  const std::vector<InputFile>& files_;
  InputFile open_;  // the file of the last task, with its content
  std::optional<std::uint64_t> open_index_;
};

}  // namespace

Result<std::string> content_of(const InputFile& file) {
  if (is_carried(file)) return file.content;
  if (file.path.empty()) return fail("the run kept no copy of {}, which had no finding", file.name);
  // The path may come from a stored run, and must not make this wait on a pipe.
  if (std::error_code error; fs::is_regular_file(file.path, error)) {
    std::string content = TRY(read_file(file.path, kMaxJobInputBytes));
    if (digest_of(content) == file.digest) return content;
  }
  return fail("{} has changed or gone since the run began", file.name);
}

Result<> carry_files(Job& job) {
  std::size_t bytes = 0;
  for (Part& part : job.parts) {
    for (InputFile& file : part.files) {
      if (!is_carried(file) && file.path.empty()) continue;
      if (bytes += bytes_of(file); bytes > kMaxJobInputBytes) {
        return fail(
            "the job's files pass the limit of {} MiB in all that it can carry to other machines; `check` has no such "
            "limit",
            kMaxJobInputBytes >> 20);
      }
      file.content = TRY(content_of(file));
      file.path.clear();
    }
  }
  return {};
}

void keep_only_files(Job& job, const std::function<bool(const std::string& name)>& wanted) {
  std::size_t bytes = 0;
  for (Part& part : job.parts) {
    for (InputFile& file : part.files) {
      if (file.digest.empty()) continue;
      if (wanted(file.name)) bytes += file.bytes;
      if (wanted(file.name) && bytes > kMaxJobInputBytes) continue;
      auto content = wanted(file.name) ? content_of(file) : "";
      if (!content) continue;
      file.content = *std::move(content);
      file.path.clear();
    }
  }
}

Result<std::vector<InputFile>> read_markdown_files(std::span<const fs::path> paths, const fs::path& folder) {
  std::vector<InputFile> files;
  std::set<fs::path> seen;
  for (const fs::path& given : paths) {
    if (extension_of(given) == ".toml") {
      return fail("{0} is no Markdown file; to run that job on files, put it first: {0} --files ...",
                  printable(given.native()));
    }
    const fs::path root = folder / given;
    const auto found = TRY(find_files(root, {".md", ".markdown", ".mdown", ".mkd", ".mdx"}));
    if (found.empty()) return fail("{} holds no Markdown file (.md, .markdown, .mdown, .mkd or .mdx)", root.string());
    for (const fs::path& path : found) {
      const fs::path name = (path == root ? given : given / path.lexically_relative(root)).lexically_normal();
      if (!seen.insert(name).second) continue;
      files.push_back(TRY(read_markdown_file(path, name)));
    }
  }
  return files;
}

Result<std::vector<InputFile>> load_files_part(const Settings& settings, const fs::path& folder) {
  TRY(settings.allow_only({"kind", "paths"}));
  const std::vector<std::string> paths = TRY(settings.texts("paths"));
  if (paths.empty()) return settings.error("paths", "a files part needs paths = [...]");
  return read_markdown_files(std::vector<fs::path>(paths.begin(), paths.end()), folder);
}

Result<std::unique_ptr<Workload>> make_files_part(const Settings& /*settings*/, const Part& part, const Job& job) {
  auto workload = std::make_unique<FilesPart>(part, job);
  for (const std::uint64_t index : workload->long_cases()) {
    if (bytes_of(part.files[index]) <= kMaxAllChunkingsBytes) continue;
    return fail("{} is larger than the limit of {} KiB for all chunkings", part.files[index].name,
                kMaxAllChunkingsBytes >> 10);
  }
  return workload;
}

}  // namespace markproof
