// What fuzz targets share.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace markproof {

inline std::string_view fuzz_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// An oracle's answer is empty when all is well.
inline void abort_on(const std::string& problem) {
  if (problem.empty()) return;
  std::fprintf(stderr, "PROBLEM: %s\n", problem.c_str());
  std::abort();
}

}  // namespace markproof
