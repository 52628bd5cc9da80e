// Coverage as blame and search use it, cuts between surrogates, and the modes of written files.
#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.hpp"
#include "codec/coverage.hpp"
#include "codec/open/open_codec.hpp"

namespace markproof {
namespace {

namespace fs = std::filesystem;
using testing::IsSupersetOf;

TEST(CodeSet, AgreesWithASetOfPoints) {
  using Pairs = std::vector<std::pair<std::uint8_t, std::uint8_t>>;
  const auto set_of = [](const Pairs& pairs) {
    std::vector<CodeSpan> spans;
    for (const auto& [begin, size] : pairs) spans.push_back({begin, std::uint64_t{begin} + size % 9});
    return CodeSet(spans);
  };
  EXPECT_TRUE(rc::check([&](const Pairs& these, const Pairs& those) {
    const CodeSet one = set_of(these);
    const CodeSet other = set_of(those);
    const CodeSet only = one.minus(other);
    const CodeSet shared = one.common(other);
    CodeSet both = one;
    both.add(other);
    for (std::uint64_t point = 0; point < 270; ++point) {
      const auto holds = [&](const auto& pair) { return point >= pair.first && point < pair.first + pair.second % 9U; };
      const bool in_one = std::ranges::any_of(these, holds);
      const bool in_other = std::ranges::any_of(those, holds);
      RC_ASSERT(both.contains(point) == (in_one || in_other));
      RC_ASSERT(only.contains(point) == (in_one && !in_other));
      RC_ASSERT(shared.contains(point) == (in_one && in_other));
    }
    RC_ASSERT(CodeSet::decode(both.encode()) == both);
  }));
  EXPECT_FALSE(CodeSet::decode("\x01"));
  EXPECT_FALSE(CodeSet::decode(std::string(20, '\xFF')));
}

class InFolder : public testing::Test {
 protected:
  InFolder() { fs::create_directories(folder); }
  ~InFolder() override { fs::remove_all(folder); }
  Codec& open(std::string_view name, std::string_view module) {
    EXPECT_TRUE(write_file(folder / name, module));
    opened = open_codec({.name = folder / name, .coverage = true}).value();
    return *opened.codec;
  }

  fs::path folder = fs::path(testing::TempDir()) / fmt::format("markproof-adapter-{}", getpid());
  OpenedCodec opened;
};

constexpr std::array<std::pair<std::string_view, std::string_view>, 2> kModules{{{"codec.mjs", R"(let table;
function highlight(text) {
  return text.slice(2);
}
export function format(text) {
  if (!table) table = [/^@\[(\w+)\]/, /:{3}/];
  if (text.startsWith("==")) return highlight(text);
  return text;
})"},
                                                                                 {"codec.py", R"(table = []
def highlight(text):
    return text[2:]

def format(text):
    if not table:
        table.extend([r"^@\[(\w+)\]", r"(?:x)?|\b:{3}"])
    if text.startswith("=="): return highlight(text)
    return text)"}}};

using Covering = InFolder;

TEST_F(Covering, NewCodeGoesToTheFirstCaseThatReachesItEveryTime) {
  for (const auto& [name, module] : kModules) {
    Codec& codec = open(name, module);
    const std::vector<std::string_view> cases{"a", "b", "c", "==d", "e", "==f"};
    const auto run = [&](std::size_t begin, std::size_t end) -> Result<> {
      TRY(codec.transform(Call::Format, std::span(cases).subspan(begin, end - begin)));
      return {};
    };
    const auto cold = new_code_by_case(*codec.coverage(), {}, cases.size(), run).value();
    EXPECT_EQ(new_code_by_case(*codec.coverage(), {}, cases.size(), run).value(), cold) << name;
    for (std::size_t at = 0; at < cases.size(); ++at) EXPECT_EQ(!cold[at].empty(), at == 0 || at == 3) << name << at;

    const CodePlace place = codec.coverage()->places(std::array{cold[3].spans().front().begin}).value().front();
    EXPECT_EQ(fs::path(place.file).filename(), name);
    EXPECT_EQ(place.function, "highlight");
    EXPECT_THAT(place.line, testing::AnyOf(2, 3));
    EXPECT_THAT(codec.coverage()->literals().value(), IsSupersetOf({"==", "@[a]", "@[", ":::"})) << name;
  }
}

using Cuts = InFolder;

TEST_F(Cuts, ThreeBytesIntoACharacterFallBetweenItsSurrogates) {
  Codec& codec = open("codec.mjs", R"(const units = (text) => text.split("").map((it) => it.charCodeAt(0).toString(16));
    export const parse = units, preview = units, openStream = () => ({ push: units });)");
  ASSERT_TRUE(codec.capabilities().takes_halves);
  constexpr std::string_view kText = "a\U0001F332b";
  EXPECT_EQ(codec.read(Call::Preview, std::array{kText.substr(0, 4)})->front().value()->json(), R"(["61","d83c"])");
  const Replay replay = *codec.replay(std::array{ReplayRequest{{kText.substr(0, 4), kText.substr(4)}}})->front();
  EXPECT_EQ(replay.previews.at(1)->document->json(), R"(["df32","62"])");
}

using Files = InFolder;

TEST_F(Files, AreNoMoreReadableThanWhatTheyQuote) {
  const auto mode_of = [](const fs::path& path) { return static_cast<int>(fs::status(path).permissions()); };
  ASSERT_TRUE(write_file(folder / "closed/page.md", "a") && write_file(folder / "report", "old"));
  chmod((folder / "closed/page.md").c_str(), 0644);
  chmod((folder / "closed").c_str(), 0700);
  chmod((folder / "report").c_str(), 0644);
  for (const char* name : {"report", "new"}) {
    ASSERT_TRUE(write_file(folder / name, "a", readers_of(folder / "closed/page.md")));
    EXPECT_EQ(mode_of(folder / name), 0600);
  }
}

TEST_F(Files, APipeIsWrittenToAsItIs) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  EXPECT_TRUE(write_file(fmt::format("/dev/fd/{}", ends[1]), "a"));
  close(ends[1]);
  EXPECT_EQ(read_file(fmt::format("/dev/fd/{}", ends[0])).value(), "a");
  close(ends[0]);
}

}  // namespace
}  // namespace markproof
