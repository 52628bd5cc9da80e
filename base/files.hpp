// Reading, writing and finding files.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace markproof {

// The largest document, job, space or baseline that is read whole.
inline constexpr std::size_t kMaxFileBytes = std::size_t{256} << 20;

// The bytes of a file, or of standard input for "-".
Result<std::string> read_file(const std::filesystem::path& path, std::size_t limit = kMaxFileBytes);

// As read_file, for settings and data: checks UTF-8 and drops a byte order mark.
Result<std::string> read_text_file(const std::filesystem::path& path, std::size_t limit = kMaxFileBytes);

// Replaces a file atomically, making its folder if need be. On any error the old content stays. The file gets no
// permission beyond `most`. A stream is written to as it is.
Result<> write_file(const std::filesystem::path& path, std::string_view content,
                    std::filesystem::perms most = std::filesystem::perms::all);

// As write_file, for content that is too large to hold in memory.
Result<> write_file_with(const std::filesystem::path& path, const std::function<Result<>(std::FILE*)>& produce,
                         std::filesystem::perms most = std::filesystem::perms::all);

// Whether the path is "-" for standard output, /dev/stdout, /dev/stderr, /dev/fd/N, a pipe or a device.
bool is_stream(const std::filesystem::path& path);

// Whether the file exists and is protected from writing. An atomic replacement would take no notice of that.
bool is_read_only(const std::filesystem::path& path);

// The most that a file which quotes this one may allow: its owner's reading and writing, and reading by the group and
// by others if they can read this one.
std::filesystem::perms readers_of(const std::filesystem::path& path);

// The file's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

// `root` itself if it is a file; otherwise the files at any depth under it that have one of the extensions, sorted.
// It follows linked folders, and passes over node_modules, .git and names that start with "._" or ".#". A pipe or a
// dead link with such an extension is an error.
Result<std::vector<std::filesystem::path>> find_files(const std::filesystem::path& root,
                                                      std::initializer_list<std::string_view> extensions);

// Where the shipped file or folder `relative` ("jobs/gate.toml") is, whether or not markproof is installed.
std::filesystem::path shipped_path(const std::filesystem::path& relative);

}  // namespace markproof
