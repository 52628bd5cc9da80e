// Telling a store whose writer is alive from one whose lock has outlived its holder.
//
// A network file system keeps the lock of a machine that vanished, for minutes or for good. So a writer touches the
// file twice a second, and a store that is locked but not touched may be taken over.
#pragma once

#include <filesystem>
#include <thread>

#include "base/result.hpp"

namespace markproof::coordinator {

// Touches the file until the thread is destroyed.
std::jthread keep_touching(const std::filesystem::path& file);

// When the file was last touched. It opens the file, which makes a network file system look again.
std::filesystem::file_time_type last_touched(const std::filesystem::path& file);

// Puts copies of the database and its journal in their places. The lock stays on the originals, which have no name any
// more, so nothing that their holder may yet write is seen.
Result<> replace_with_copies(const std::filesystem::path& database);

}  // namespace markproof::coordinator
