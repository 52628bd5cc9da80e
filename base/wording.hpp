// Small helpers for the words and numbers of reports.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace markproof {

// "9,533"
std::string with_commas(std::uint64_t number);

// "1 finding", "1,040 findings", "2 classes"
std::string counted(std::uint64_t number, std::string_view noun);

// As printable(), with escapes also for the characters that show as nothing, as a plain space, or by reordering others.
std::string spelled_out(std::string_view text);

// The text as one word of a POSIX shell command.
std::string shell_word(std::string_view text);

}  // namespace markproof
