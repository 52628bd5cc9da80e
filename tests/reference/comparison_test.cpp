#include "jobs/reference/comparison.hpp"

#include <gmock/gmock.h>

#include <utility>

namespace markproof::reference {
namespace {

struct Row {
  std::string source;
  std::string output;
  std::string said = "alike";  // or the name of a doubt, or a signature
};

std::string said(const Comparison& comparison) {
  if (const auto* doubt = std::get_if<Doubt>(&comparison)) return std::string(kDoubtNames[std::to_underlying(*doubt)]);
  const auto* unlike = std::get_if<Unlike>(&comparison);
  return unlike != nullptr ? unlike->change.signature : "alike";
}

void expect_meanings(const std::vector<Row>& rows, Dialect dialect = Dialect::all()) {
  for (const Row& row : rows) EXPECT_EQ(said(compare_meaning(row.source, row.output, dialect)), row.said) << row.source;
}

void expect_renderings(const std::vector<Row>& rows, const Choices& choices = Choices::usual()) {
  for (const Row& row : rows) {
    EXPECT_EQ(said(compare_rendering(row.source, row.output, Dialect::all(), choices)), row.said) << row.source;
  }
}

TEST(Meaning, SpellingIsNoDifference) {
  expect_meanings({
      {"_a_", "<em>a</em>"},
      {"[a](a<!b)", "[a](a%3C!b)"},
      {"[a](\\<!a)", "[a](%3C!a)"},
      {":::a {b=\"\\c\"}\n:::", ":::a {b=\"\\\\c\"}\n:::"},
      {"[a`$b]\n\n[a`$b]: b", "[a\\`\\$b](b)"},
      {"[^$5 or $6]\n\n[^$5 or $6]: b", "[\\^\\$5 or \\$6](b)"},
      {"[a][^2]\n\n[ ^2]: b", "[a](b)"},
      {"<u>*a* </u>b", "*<u>a</u>* b"},
      {"![*a*](b)", "![a](b)"},
      {"![a<br/>b](c)", "![a\\\nb](c)"},
      {"<div>\n</div>", "<div> </div>"},
      {"**_a_**", "***a***"},
      {"a  \nb", "a<br/>b"},
      {"`a`", "<code>a</code>"},
      {"a\n===", "# a"},
      {"    a", "```\na\n```"},
      {"&#35;", "\\#"},
      {"[a]\n\n[a]: b", "[a](b)"},
      {"*[a](b)*", "[*a*](b)"},
      {"a\nb", "a b"},
      {"1) a\n1) b", "1. a\n2. b"},
      {"[^a]\n\n[^a]: b", "[^1]: b\n\n[^1]"},
      {"`\\|`\n\\\\|\n|a|\n|-|", "`\\|` \\\\|\n\n|a|\n|-|"},
      {"$$\na", "$$\na\n$$"},
  });
}

TEST(Meaning, LossIsNamed) {
  expect_meanings({
      {"*a*", "a", "<em> is lost"},
      {"*_a_*", "*a*", "<em> is lost"},
      {"<u>a</u>", "a", "<u> is lost"},
      {"![a](b)", "![](b)", "<img> changed"},
      {"- a\n- b", "- a\n\n- b", "an item's spacing changed"},
      {"0. a", "1. a", "<ol> changed"},
      {"\u00A0a", "a", "text changed"},
      {"[a](b 'c')", "[a](b)", "<a> changed"},
      {"*a*", "[*a*](b)", "<a> is added"},
      {"[](b)", "", "<p> is lost"},
      {"- [ ] a", "- [x] a", "<li> changed"},
      {"> - [ ] a", "> - \\[ ] a", "<li> changed"},
      {"`a  b`", "`a b`", "text changed"},
      {"> `\\|`\n> a|\n> -|", "> `|`\n> a|\n> -|", "text changed"},
      {"```a\n```", "```\n```", "<pre> changed"},
      {"```a b\n```", "```a\n```", "<pre> changed"},
      {"a|\n:-|", "a|\n-:|", "<td> changed"},
      {"[^1]\n\n[^1]: *a*", "[^1]\n\n[^1]: a", "<em> is lost"},
      {"[^1]\n\n[^1]: a", "\\[^1]\n\n\\[^1]: a", "<note> is lost"},
      {"**a**€", "**a€**b", "<strong> is lost"},
  });
}

TEST(Meaning, ExtensionsAreJudgedAndExcuseNothingBesideThem) {
  expect_meanings({
      {"$a_b$", "$a\\_b$", "text changed"},
      {"\\$a\\$", "$a$", "math is added"},
      {"$a$ *b*", "$a$ b", "<em> is lost"},
      {"$5 or $6 *b*", "$5 or $6 b", "<em> is lost"},
      {"$$\na\n$$", "", "math block is lost"},
      {"---\na: b\n---\nc", "c", "front matter is lost"},
      {"---\na: b\n---\n*c*", "---\na: b\n---\nc", "<em> is lost"},
      {":::a\n*b*\n:::", ":::a\nb\n:::", "<em> is lost"},
      {"{{confluence:a b=\"c\"}}", "{{confluence:a}}", "text changed"},
  });
}

TEST(Meaning, ADifferenceMustHoldUnderBothReadingsAtOnePlace) {
  expect_meanings({
      {"~~a~~_a_", "~~a~~*a*", "disputed"},
      {"- [ ] ", "- \\[ ]", "disputed"},
      {"$ a $", "$a$", "disputed"},
      {"- [ ] \t", "- \\[ ]", "disputed"},
      {"a*€*", "a<em>€</em>", "disputed"},
      {"a\\@b.cd", "a<!-- -->@b.cd", "disputed"},
      {"- a\n  [^a]:-\n\n- b", "- a\n\n  [^a]: -\n\n- b", "disputed"},
      {"$$\\$$", "$\\$", "disputed"},
      {"a~~_a_~~", "a\\~\\~*a*\\~\\~", "disputed"},
      {"[^1]\n\n[^1]: ~~a~~_a_", "[^1]\n\n[^1]: ~~a~~*a*", "disputed"},
      // Each parser sees emphasis here, by a fault of its own.
      {"~~**\\**~~", "~~\\*\\*\\*\\*~~", "disputed"},
      // The second reading differs too, but elsewhere.
      {"~~a~~_a_ b c d $5 * $6", "~~a~~*a* b c d $5 \\* $6", "disputed"},
      {"~~a~~_a_ b **c**", "~~a~~*a* b c", "<strong> is lost"},
  });
}

TEST(Meaning, ACodecIsNotHeldToSyntaxOutsideItsDialect) {
  const std::vector<Row> rows{{"\\~\\~a\\~\\~", "~~a~~"}, {"$a*b$", "$a\\*b$"}, {"- [ ] a", "- \\[ \\] a"}};
  expect_meanings(rows, {Feature::Html});
  for (const Row& row : rows) {
    EXPECT_TRUE(std::holds_alternative<Unlike>(compare_meaning(row.source, row.output, Dialect::all()))) << row.source;
  }
}

TEST(Meaning, OnlyASourceThatNestsTooDeepIsExcused) {
  const std::string deep(kMaxOpenElements + 1, '>');
  expect_meanings({{deep + "a", "a", "too_deep"}, {"a", deep + "a", "it nests too deep"}});
}

TEST(Rendering, MustAgreeWhereTheReadingsDo) {
  expect_renderings({
      {"# *a*", "<div><h1 id=a><i>a</i></h1></div>"},
      {"*a*", "<p>a</p>", "<em> is lost"},
      {"[a](b)", "<p><a href=c>a</a></p>", "<a> changed"},
      {"a", "", "<p> is lost"},
      {"a", "<p>a</p><p>b</p>", "<p> is added"},
      {"~~a~~_a_", "<p><del>a</del><em>a</em></p>", "disputed"},
      {"~~a~~_a_ b *c*", "<p><del>a</del><em>a</em> b c</p>", "<em> is lost"},
      {"<http:&lt;>", "<p><a href='http:&amp;lt;'>http:&amp;lt;</a></p>", "disputed"},
      {"`a\n  b`", "<p><code>a   b</code></p>", "disputed"},
      {"`a  b`", "<p><code>a b</code></p>", "text changed"},
      {"[a](b&#32;)", "<p><a href=b>a</a></p>", "disputed"},
      {"[a](a\f)", "<p>[a](a\f)</p>", "disputed"},
      {"$a$ b", "<p><math><mi>a</mi></math> b</p>", "extension"},
      {"$a$ b *c*", "<p><math><mi>a</mi></math> b c</p>", "<em> is lost"},
  });
}

TEST(Rendering, RawHtmlIsFreeOnlyIfTheJobSaysSo) {
  expect_renderings({
      {"a <u>b", "<p>a &lt;u&gt;b</p>"},
      {"a <script>b</script> c", "<p>a c</p>", "sanitised"},
      {"[a](javascript:b)", "<p><a href=''>a</a></p>", "sanitised"},
      {"<kbd>a</kbd> b *c*", "<p>a b c</p>", "<em> is lost"},
  });
  expect_renderings({{"a <u>b", "<p>a &lt;u&gt;b</p>", "<u> is lost"}}, {});
}

TEST(Rendering, TheAgreedViewIsThereOnlyWithoutDoubt) {
  const auto agreed = [](std::string_view source) { return agreed_view(source, Dialect::all(), Choices::usual()); };
  EXPECT_EQ(html_of(agreed("*a*").value()), "<p><em>a</em></p>");
  for (const char* source : {"~~a~~_a_", "$a$", "a <u>b", ":+1:"}) EXPECT_FALSE(agreed(source)) << source;
}

}  // namespace
}  // namespace markproof::reference
