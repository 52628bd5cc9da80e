// Third-party test data lives beside the checkout. Tests run from the project's root.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>

namespace markproof {

inline std::filesystem::path shared_data() { return "../shared/data"; }

}  // namespace markproof

#define REQUIRE_SHARED_DATA() \
  if (!std::filesystem::exists(markproof::shared_data())) GTEST_SKIP() << "../shared/data is not there"
