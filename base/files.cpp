#include "base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <memory>
#include <optional>
#include <set>

#include "base/text.hpp"

namespace markproof {

namespace fs = std::filesystem;

namespace {

using Producer = std::function<Result<>(std::FILE*)>;

struct CloseFile {
  void operator()(std::FILE* file) const {
    if (file != stdin) std::fclose(file);
  }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

std::unexpected<Error> file_error(std::string_view action, const fs::path& path) {
  return fail("cannot {} {}: {}", action, path.string(), std::strerror(errno));
}

Result<> pour(std::FILE* file, const fs::path& path, const Producer& produce) {
  if (file == nullptr) return file_error("write", path);
  TRY(produce(file));
  if (std::fflush(file) != 0 || std::ferror(file) != 0) return file_error("write", path);
  return {};
}

Result<> fill(const fs::path& scratch, const fs::path& path, const Producer& produce, fs::perms most) {
  const auto allowed = static_cast<mode_t>(most & fs::perms::all);
  struct stat old{};
  const bool replaces = stat(path.c_str(), &old) == 0;
  // The mode is set as the file is made: whoever opened it before a chmod could go on reading.
  const mode_t mode = (replaces ? old.st_mode : 0666) & allowed;
  unlink(scratch.c_str());
  const int descriptor = open(scratch.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  const OpenFile file(descriptor < 0 ? nullptr : fdopen(descriptor, "wb"));
  if (file && replaces) fchmod(descriptor, mode);
  TRY(pour(file.get(), path, produce));
  if (fdatasync(descriptor) != 0 || std::rename(scratch.c_str(), path.c_str()) != 0) return file_error("write", path);
  return {};
}

// The descriptor of this process that the path names, if it does. Opening the path anew would lose its position.
std::optional<int> own_descriptor(const fs::path& path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  const std::string name = path.filename().string();
  int number = 0;
  const bool numbered = std::from_chars(name.data(), name.data() + name.size(), number).ec == std::errc();
  return numbered && path.parent_path() == "/dev/fd" ? std::optional(number) : std::nullopt;
}

Result<> write_stream(const fs::path& path, const Producer& produce) {
  const auto own = own_descriptor(path);
  if (own == STDOUT_FILENO) return pour(stdout, "to standard output", produce);
  return pour(OpenFile(own ? fdopen(dup(*own), "wb") : std::fopen(path.c_str(), "wb")).get(), path, produce);
}

// Other people's packages, a repository's records, and what macOS and Emacs leave beside a file.
bool is_litter(const std::string& name) {
  return name == "node_modules" || name == ".git" || name.starts_with("._") || name.starts_with(".#");
}

// Reads each folder once. Linked folders come last, so that a file has its own path if it has one under the root.
Result<std::vector<fs::path>> walk(const fs::path& root, std::initializer_list<std::string_view> extensions) {
  std::vector<fs::path> found;
  std::set<fs::path> seen;
  for (std::set<std::pair<bool, fs::path>> waiting{{false, root}}; !waiting.empty();) {
    const auto [linked, folder] = waiting.extract(waiting.begin()).value();
    if (!seen.insert(fs::canonical(folder)).second) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (is_litter(entry.path().filename().string())) continue;
      std::error_code dead_link;
      if (entry.is_directory(dead_link)) {
        waiting.emplace(linked || entry.is_symlink(), entry.path());
      } else if (std::ranges::count(extensions, extension_of(entry.path())) > 0) {
        if (dead_link) return fail("cannot read {}: {}", entry.path().string(), dead_link.message());
        if (!entry.is_regular_file()) return fail("cannot read {}: it is not a regular file", entry.path().string());
        found.push_back(entry.path());
      }
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace

Result<std::string> read_file(const fs::path& path, std::size_t limit) {
  const OpenFile file(path == "-" ? stdin : std::fopen(path.c_str(), "rb"));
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

Result<> write_file(const fs::path& path, std::string_view content, fs::perms most) {
  const auto produce = [&](std::FILE* file) -> Result<> {
    std::fwrite(content.data(), 1, content.size(), file);
    return {};
  };
  return write_file_with(path, produce, most);
}

Result<> write_file_with(const fs::path& path, const Producer& produce, fs::perms most) {
  if (is_stream(path)) return write_stream(path, produce);
  std::error_code error;
  // Resolving links first makes the rename replace a link's target, not the link.
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (!error) fs::create_directories(target.parent_path(), error);
  if (error) return fail("cannot write {}: {}", path.string(), error.message());
  if (fs::exists(target, error) && !fs::is_regular_file(target, error)) {
    return fail("cannot write {}: it is not a regular file", path.string());
  }
  const fs::path scratch = target.parent_path() / fmt::format(".markproof-{}.tmp", getpid());
  Result<> written = fill(scratch, target, produce, most);
  if (!written) fs::remove(scratch, error);
  return written;
}

bool is_stream(const fs::path& path) {
  std::error_code error;
  return own_descriptor(path) || fs::is_fifo(path, error) || fs::is_character_file(path, error);
}

bool is_read_only(const fs::path& path) {
  struct stat status{};
  // The mode counts for root too, whom access() allows everything.
  return stat(path.c_str(), &status) == 0 && ((status.st_mode & 0222) == 0 || access(path.c_str(), W_OK) != 0);
}

fs::perms readers_of(const fs::path& path) {
  std::error_code error;
  fs::path step = fs::canonical(path, error);
  mode_t readers = error ? 0 : 0044;
  // The file must be readable, and each folder above it searchable.
  for (int shift = 0; readers != 0 && step.has_relative_path(); step = step.parent_path(), shift = 2) {
    struct stat status{};
    if (stat(step.c_str(), &status) != 0) status.st_mode = 0;
    const mode_t allowed = status.st_mode << shift;
    // A new file gets our group, whose members are mere others to a file of another group.
    const mode_t our_group = status.st_gid == getegid() ? allowed & 0040 : (allowed & 0004) << 3;
    readers &= our_group | (allowed & 0004);
  }
  return static_cast<fs::perms>(0600 | readers);
}

std::string extension_of(const fs::path& path) { return ascii_lower(path.extension().string()); }

Result<std::vector<fs::path>> find_files(const fs::path& root, std::initializer_list<std::string_view> extensions) {
  try {
    if (!fs::exists(root)) return fail("cannot read {}: no such file or folder", root.string());
    return fs::is_directory(root) ? walk(root, extensions) : std::vector{root};
  } catch (const fs::filesystem_error& error) {
    return fail("cannot read {}: {}", error.path1().string(), error.code().message());
  }
}

}  // namespace markproof
