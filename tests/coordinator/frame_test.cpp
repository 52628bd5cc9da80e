#include <gtest/gtest.h>

#include "base/files.hpp"
#include "schema/messages.hpp"

namespace markproof {
namespace {

TEST(Frames, AMisalignedRangeIsRefused) {
  // A fuzzer's input: two bytes of length, then the frame.
  const std::string input = read_file("tests/fuzz/seeds/wire/misaligned-range").value();
  EXPECT_FALSE(wire::decode(std::string_view(input).substr(2)));
}

}  // namespace
}  // namespace markproof
