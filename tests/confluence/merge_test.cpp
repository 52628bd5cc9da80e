// Three-way merges.
#include <gtest/gtest.h>

#include "base/text.hpp"
#include "codec/confluence/confluence.hpp"
#include "confluence/random_page.hpp"

namespace markproof::confluence::testing {
namespace {

// Each is Markdown with `/` for a blank line and `;` for a line's end.
std::string markdown_of(std::string_view text) { return replace_all(replace_all(text, "/", "\n\n"), ";", "\n"); }
std::string page_of(std::string_view text) {
  return to_storage(markdown_of(text), std::nullopt, Mode::Normalising).value();
}

Merged merged(std::string_view ancestor, std::string_view ours, std::string_view theirs) {
  const std::string record = to_markdown(page_of(ancestor)).value();
  return merge(record.substr(0, record.find('\n') + 1) + markdown_of(ours), page_of(ancestor), page_of(theirs)).value();
}

struct MergeCase {
  std::string_view ancestor;
  std::string_view one;
  std::string_view other;
  std::string_view result;
};

TEST(ConfluenceMerge, EditsOfDifferentThingsBothSurvive) {
  for (const auto& [ancestor, one, other, result] : std::initializer_list<MergeCase>{
           {"a b/c d", "a x/c d", "a b/c y", "a x/c y"},
           {"a b c", "x b c", "a y c", "x y c"},
           {"a b c", "**a b** c", "a b z", "**a b** z"},
           {"a/b/c", "b/c", "a/c", "c"},
           {"a/b", "a/n/b", "a", "a/n"},
           {"a/b", "a/n/b", "a/n/b/m", "a/n/b/m"},
           {"a b/c/d", "c/d/a b", "a x/c/d", "c/d/a x"},
           {"# a b", "## a b", "# a x", "## a x"},
           {"- [ ] a b", "- [x] a b", "- [ ] a x;- [ ] n", "- [x] a x;- [ ] n"},
           {"```c;a;b;```", "```c;x;b;```", "```go;a;y;```", "```go;x;y;```"},
           {"|a|b|;|-|-|;|c|d|", "|a|n|b|;|-|-|-|;|c|m|d|", "|a|b|;|-|-|;|c|x|", "|a|n|b|;|-|-|-|;|c|m|x|"},
           {"|a|b|;|-|-|;|c|d|", "|a|b|;|-|-|;|c|d|;|e|f|", "|a|b|;|-|-|;|x|d|", "|a|b|;|-|-|;|x|d|;|e|f|"},
       }) {
    EXPECT_EQ(merged(ancestor, one, other).storage, page_of(result)) << ancestor;
    EXPECT_EQ(merged(ancestor, other, one).storage, page_of(result)) << ancestor;
  }
  EXPECT_EQ(merged("a", "a/ours", "a/theirs").storage, page_of("a/theirs/ours"));
}

TEST(ConfluenceMerge, EditsOfTheSameThingConflict) {
  for (const auto& [ancestor, one, other, none] : std::initializer_list<MergeCase>{
           {"a b c", "a x c", "a y c"},
           {"a b", "a b x", "a b y"},
           {"k/a b", "k", "k/a x"},
           {"k/a", "k/> x", "k/- y"},
           {"k/a", "k", "k/- y"},
           {"k/> a", "k", "k/> a;>;> b"},
           {"a/b/c/d", "b/c/d/a", "b/c/d"},
           {"a/b/c/d", "b/c/d/a", "b/c/a/d"},
           {"# a", "## a", "### a"},
           {"a b c d", "*a b c* d", "a **b c d**"},
           {"|a|b|;|-|-|;|c|d|", "|b|a|;|-|-|;|d|c|", "|a|b|;|-|-|;|c|d|;|e|f|"},
       }) {
    for (const Merged& result : {merged(ancestor, one, other), merged(ancestor, other, one)}) {
      EXPECT_EQ(result.conflicts.size(), 1) << ancestor << " to " << one << " and " << other;
      EXPECT_EQ(result.storage, "");
    }
  }
}

// The second page is as unlike the first as an edit can be.
TEST(ConfluenceMerge, AnEditOnOneSideAloneIsTheResult) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const std::string ancestor = "<h1>t</h1>" + RandomPage(seed).page() + "<hr />";
    const std::string theirs = "<h1>t</h1>" + RandomPage(seed + 1).page() + "<hr />";
    const std::string markdown = to_markdown(ancestor).value();
    EXPECT_EQ(merge(markdown, ancestor, theirs).value().storage, theirs) << seed;
    EXPECT_EQ(merge(replace_all(markdown, "\n# t\n", "\n## t\n"), ancestor, theirs).value().storage,
              replace_all(theirs, "<h1>t</h1>", "<h2>t</h2>"))
        << seed;
  }
}

}  // namespace
}  // namespace markproof::confluence::testing
