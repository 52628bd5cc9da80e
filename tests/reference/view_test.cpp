#include "jobs/reference/view.hpp"

#include <gmock/gmock.h>

#include "jobs/reference/change.hpp"

namespace markproof::reference {
namespace {

using testing::ElementsAre;
using Pairs = std::vector<std::pair<std::string, std::string>>;

View view(std::string_view html, const Choices& choices = {}) { return view_of_html(html, choices).value(); }

TEST(View, SpellingsOfOnePageHaveOneView) {
  for (const auto& [one, other] : Pairs{
           {"<p>a\n  b </p>\n", "<P>a b"},
           {"<b><i>a</i></b>", "<em><strong>a</strong></em>"},
           {"<s>a</s><del>b</del>", "<del>ab</del>"},
           {"<em>a </em>b", "<em>a</em> b"},
           {"a<a href=b> c </a>d", "a <a href=b>c</a> d"},
           {"<em><a href=b>a</a></em>", "<a href=b><em>a</em></a>"},
           {"<a href='é [%7e' title=''>a</a>", "<a href='%c3%a9%20%5B~'>a</a>"},
           {"<ol start=1><li>a</ol>", "<ol>\n<li>a</li>\n</ol>"},
           {"<li><input type=checkbox checked disabled> <p>a", "<li><p><input checked type=checkbox> a"},
           {"<table><thead><tr><th style='text-align: left'>a</table>", "<table><tr><th align=left>a</table>"},
           {"<pre><code class='x language-c'>a\n</code></pre>", "<pre class=language-c>a</pre>"},
           {"&quot;&#x3c;&copy;", "\"&lt;©"},
       }) {
    EXPECT_EQ(html_of(view(one)), html_of(view(other)));
    EXPECT_TRUE(view(one) == view(other)) << one;
  }
}

TEST(View, WhatAReaderCouldTellApartDiffers) {
  for (const auto& [one, other] : Pairs{
           {"a b", "ab"},
           {"&nbsp;a", "a"},
           {"<code>a  b</code>", "<code>a b</code>"},
           {"<pre>a\n\n</pre>", "<pre>a\n</pre>"},
           {"<a href=a/b>a</a>", "<a href=a%2Fb>a</a>"},
           {"<a href=b>a</a><a href=b>a</a>", "<a href=b>aa</a>"},
           {"<!--a-->", "<!--b-->"},
           {"\x01", "\x02"},
           {"<table><svg><desc><![CDATA[a]]>", "<table><svg><desc><![CDATA[b]]>"},
           {"<div a='b", "<div a='c"},
           {"<p class=a>b", "<p>b"},
       }) {
    EXPECT_FALSE(view(one) == view(other)) << one;
  }
}

TEST(View, ChoicesTakeOutOnlyWhatTheyName) {
  const std::string dressed =
      R"(<div><h1 id="a" data-line="1"><a class="anchor" href="#a">#</a><span>a</span></h1><button>Copy</button></div>)";
  EXPECT_EQ(html_of(view(dressed, Choices::usual())), "<h1>a</h1>");
  EXPECT_EQ(html_of(view("<a class=x href=b>a</a><br>b", {.wrappers = {"br"}, .ignore_elements = {".y"}})),
            R"(<a class="x" href="b">a</a> b)");
}

TEST(View, ATagThatTheInputLeavesOpenIsKept) {
  EXPECT_EQ(html_of(view("<p")), R"(<p unfinished=""></p>)");
  EXPECT_EQ(html_of(view("<?a")), "<!--?a-->");
}

TEST(View, FootnotesHaveOneForm) {
  EXPECT_EQ(html_of(view(R"(<p><sup class="footnote-ref"><a href="#fn1">[1]</a></sup></p><hr class="footnotes-sep">)"
                         R"(<section class="footnotes"><h2>Footnotes</h2><ol><li id="fn1"><p>a )"
                         R"(<a href="#fnref1" class="footnote-backref">x</a></p></li></ol></section>)")),
            "<p><note 1></p><footnote><p>a</p></footnote>");
}

TEST(View, GivesLinesTextAndLetters) {
  const View page = view("<ul><li>a <em>é</em><pre>b\n c</pre></li></ul><blockquote><p>d</p></blockquote><hr>");
  EXPECT_THAT(lines_of(page), ElementsAre("list", "  item: a <em>é</em>", "    code block", "      | b", "      |  c",
                                          "quote", "  paragraph: d", "rule"));
  EXPECT_EQ(text_of(page), "aébcd");
  EXPECT_THAT(letters_of(page), ElementsAre(Letter{"a", "ul li"}, Letter{"é", "ul li em"}, Letter{"b", "ul li pre"},
                                            Letter{"c", "ul li pre"}, Letter{"d", "blockquote"}));
}

TEST(View, RefusesWhatNestsTooDeepAndTakesWhatIsOnlyLong) {
  std::string deep;
  std::string lengthy;
  for (std::size_t n = 0; n <= kMaxOpenElements; ++n) {
    deep += "<div>";
    lengthy += "<p><br><b>a</b>";
  }
  EXPECT_FALSE(view_of_html(deep));
  EXPECT_EQ(text_of(view(lengthy)).size(), kMaxOpenElements + 1);
}

TEST(Change, HasAHarmAndASignature) {
  struct Seen {
    const char* before;
    const char* after;
    Harm harm;
    const char* signature;
  };
  for (const Seen& row : std::initializer_list<Seen>{
           {"<p>a <del>b</del>", "<p>a b", Harm::Content, "<del> is lost"},
           {"<p>a b", "<p>ab", Harm::Content, "text changed"},
           {"<a href=b>a</a>", "<a href=c>a</a>", Harm::Content, "<a> changed"},
           {"<li><input type=checkbox>a", "<li>a", Harm::Content, "<li> changed"},
           {"<p>a", "<p><my-secret>a", Harm::Content, "HTML is added"},
           {"<b><a href=b>a</a></b>", "**<a href=b>a</a>**", Harm::Content, "<strong> is lost"},
           {"<h1>a</h1>", "<p>a", Harm::Structure, "<h1> is lost"},
           {"<p>a<br>b", "<p>a b", Harm::Structure, "<br> is lost"},
           {"<p>a<p>b", "<p>a b", Harm::Structure, "text changed"},
           {"<li>a", "<li><p>a", Harm::Whitespace, "an item's spacing changed"},
           {"<p>a<p></p>", "<p>a", Harm::Whitespace, "<p> is lost"},
       }) {
    EXPECT_EQ(harm_of(view(row.before), view(row.after)), row.harm) << row.before;
    EXPECT_EQ(first_change(view(row.before), view(row.after)).value().signature, row.signature) << row.before;
  }
  EXPECT_FALSE(harm_of(view("a"), view("a")));
  EXPECT_FALSE(first_change(view("a"), view("a")));
}

}  // namespace
}  // namespace markproof::reference
