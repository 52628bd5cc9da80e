// What the groups of flags have in common.
#pragma once

#include <initializer_list>

#include "cli/command.hpp"

namespace markproof::cli {

std::vector<Flag> join(std::initializer_list<std::vector<Flag>> groups);

// Checks --jobs, or gives the number of cores.
Result<std::size_t> worker_count(std::optional<std::uint64_t> jobs);
Result<> check_seconds(std::string_view flag, std::optional<double> seconds);

// Adds the word that gives the flag again, if it was given.
template <typename T>
void quote_flag(std::vector<std::string>& words, std::string_view flag, const std::optional<T>& value) {
  if (value) words.push_back(fmt::format("{}={}", flag, *value));
}

}  // namespace markproof::cli
