#include <gmock/gmock.h>

#include "base/edit_distance.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace markproof {
namespace {

TEST(EditDistance, CountsCharacters) {
  EXPECT_EQ(edit_distance("kitten", "sitting"), 3U);
  EXPECT_EQ(edit_distance("", "한글"), 2U);
  EXPECT_EQ(edit_distance("ab cd", "a bcd"), 2U);
}

TEST(EditDistance, FollowsManyScatteredEditsPastTheExactLimit) {
  std::string first;
  std::string second;
  for (std::size_t word = 0; word < 3 * kExactDistance; ++word) {
    first += fmt::format("w{} and ", word);
    second += fmt::format("{}{} and ", word % 2 == 0 ? "w" : "xy", word);
  }
  EXPECT_EQ(edit_distance(first, second), 3 * kExactDistance);
  EXPECT_EQ(edit_distance(std::string(5000, 'a'), std::string(4000, 'b')), 5000U);
}

TEST(Text, InvalidUtf8IsPlaced) {
  EXPECT_TRUE(check_utf8("a\xC3\xA9"));
  EXPECT_THAT(check_utf8("a\r\n\xC3\xA9\xFF").error().message, testing::StartsWith("line 2, column 2: invalid UTF-8"));
}

TEST(Text, ControlCharactersAreEscaped) {
  EXPECT_EQ(json_quote("\"\\\n\x1B\xC2\x9B\xC3\xA9"), R"("\"\\\n\u001b\u009bé")");
  EXPECT_EQ(printable("a\n\x1B[0m"), "a\n\\u001b[0m");
}

TEST(Files, AFailedWriteKeepsTheOldContent) {
  const std::filesystem::path folder = testing::TempDir() + "markproof-write-" + std::to_string(getpid());
  ASSERT_TRUE(write_file(folder / "a.MD", "old"));
  EXPECT_FALSE(write_file_with(folder / "a.MD", [](std::FILE*) -> Result<> { return fail("stop"); }));
  EXPECT_EQ(read_file(folder / "a.MD").value(), "old");
  EXPECT_EQ(find_files(folder, {".md", ".tmp"}).value(), std::vector{folder / "a.MD"});
  EXPECT_THAT(read_file(folder / "a.MD", 2).error().message, testing::HasSubstr("larger than the limit"));
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace markproof
