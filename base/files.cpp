#include "base/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>

#include "base/platform/system.hpp"
#include "base/text.hpp"

namespace markproof {

namespace fs = std::filesystem;

namespace {

struct CloseFile {
  void operator()(std::FILE* file) const {
    if (file != stdin) std::fclose(file);
  }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

std::unexpected<Error> file_error(std::string_view action, const fs::path& path) {
  return fail("cannot {} {}: {}", action, path.string(), std::strerror(errno));
}

Result<> fill(const fs::path& scratch, const fs::path& path, const std::function<Result<>(std::FILE*)>& produce) {
  const OpenFile file(std::fopen(scratch.c_str(), "wbe"));
  if (!file) return file_error("write", path);
  if (struct stat old{}; stat(path.c_str(), &old) == 0) fchmod(fileno(file.get()), old.st_mode);
  TRY(produce(file.get()));
  if (std::fflush(file.get()) != 0 || std::ferror(file.get()) != 0 || fdatasync(fileno(file.get())) != 0 ||
      std::rename(scratch.c_str(), path.c_str()) != 0) {
    return file_error("write", path);
  }
  return {};
}

}  // namespace

Result<std::string> read_file(const fs::path& path, std::size_t limit) {
  const OpenFile file(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"));
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) return file_error("read", path);
  auto size = static_cast<std::size_t>(status.st_size);
  std::string content;
  // A pipe reports no size, so read until the end, doubling the room.
  for (std::size_t room = size + 1; size <= limit && std::feof(file.get()) == 0; room = 2 * size + 4096) {
    const std::size_t held = content.size();
    content.resize(std::min(room, limit + 1));
    size = held + std::fread(content.data() + held, 1, content.size() - held, file.get());
    content.resize(size);
    if (std::ferror(file.get()) != 0) return file_error("read", path);
  }
  if (size > limit) return fail("{} is larger than the limit of {} MiB", path.string(), limit >> 20);
  return content;
}

Result<std::string> read_text_file(const fs::path& path, std::size_t limit) {
  std::string content = TRY(read_file(path, limit));
  if (auto valid = check_utf8(content); !valid) return fail("{}: {}", path.string(), valid.error().message);
  if (content.starts_with(kByteOrderMark)) content.erase(0, kByteOrderMark.size());
  return content;
}

Result<> write_file(const fs::path& path, std::string_view content) {
  return write_file_with(path, [&](std::FILE* file) -> Result<> {
    std::fwrite(content.data(), 1, content.size(), file);
    return {};
  });
}

Result<> write_file_with(const fs::path& path, const std::function<Result<>(std::FILE*)>& produce) {
  std::error_code error;
  // Resolving links first makes the rename replace a link's target, not the link.
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) return fail("cannot write {}: {}", path.string(), error.message());
  if (fs::exists(target, error) && !fs::is_regular_file(target, error)) {
    return fail("cannot write {}: it is not a regular file", path.string());
  }
  const fs::path scratch = target.parent_path() / fmt::format(".markproof-{}.tmp", getpid());
  Result<> written = fill(scratch, target, produce);
  if (!written) fs::remove(scratch, error);
  return written;
}

std::string extension_of(const fs::path& path) { return ascii_lower(path.extension().string()); }

Result<std::vector<fs::path>> find_files(const fs::path& root, std::initializer_list<std::string_view> extensions) {
  std::vector<fs::path> found;
  try {
    if (!fs::exists(root)) return fail("cannot read {}: no such file or folder", root.string());
    if (!fs::is_directory(root)) return std::vector{root};
    for (const auto& entry : fs::recursive_directory_iterator(root)) {
      if (std::ranges::count(extensions, extension_of(entry.path())) > 0 && !entry.is_directory()) {
        found.push_back(entry.path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    return fail("cannot read {}: {}", error.path1().string(), error.code().message());
  }
  std::ranges::sort(found);
  return found;
}

fs::path shipped_path(const fs::path& relative) {
  std::error_code error;
  const fs::path home = program_folder();
  const fs::path built = home / "share/markproof";
  return (fs::exists(built, error) ? built : home.parent_path() / "share/markproof") / relative;
}

}  // namespace markproof
