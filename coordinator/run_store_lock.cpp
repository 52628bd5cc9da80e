#include "coordinator/run_store_lock.hpp"

#include <vector>

#include <condition_variable>
#include <fstream>
#include <mutex>

#include "base/files.hpp"

namespace markproof::coordinator {

namespace fs = std::filesystem;

std::jthread keep_touching(const fs::path& file) {
  return std::jthread([file](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    while (!stopped.wait_for(lock, stop, std::chrono::milliseconds(500), [&] { return stop.stop_requested(); })) {
      std::error_code ignored;
      fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
    }
  });
}

fs::file_time_type last_touched(const fs::path& file) {
  const std::ifstream opened(file);
  std::error_code ignored;
  return fs::last_write_time(file, ignored);
}

Result<> replace_with_copies(const fs::path& database) {
  for (const fs::path& path : {fs::path(database.string() + "-journal"), database}) {
    if (std::error_code ignored; !fs::exists(path, ignored)) continue;
    TRY(write_file_with(path, [&](std::FILE* copy) -> Result<> {
      std::ifstream original(path, std::ios::binary);
      std::vector<char> buffer(1 << 20);
      while (original.read(buffer.data(), std::ssize(buffer)).gcount() > 0)
        std::fwrite(buffer.data(), 1, original.gcount(), copy);
      return original.eof() ? Result<>() : fail("cannot read {}", path.string());
    }));
  }
  return {};
}

}  // namespace markproof::coordinator
