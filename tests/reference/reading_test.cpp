#include "jobs/reference/reading.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "support/shared_data.hpp"

namespace markproof::reference {
namespace {

using Readings = std::vector<std::pair<std::string, std::string>>;

std::string seen(std::string_view source, Reader reader, Dialect dialect = Dialect::all()) {
  return html_of(view_of_markdown(source, dialect, reader).value());
}

void expect_both_read(const Readings& rows, Dialect dialect = Dialect::all()) {
  for (const auto& [source, html] : rows) {
    EXPECT_EQ(seen(source, Reader::CmarkGfm, dialect), html) << "cmark-gfm on " << source;
    EXPECT_EQ(seen(source, Reader::Md4c, dialect), html) << "md4c on " << source;
  }
}

TEST(Reading, BothFollowEveryExampleOfCommonMark) {
  REQUIRE_SHARED_DATA();
  const Choices without_info{.ignore_attributes = {"data-meta"}};
  const auto examples = nlohmann::json::parse(read_file(shared_data() / "markdown/commonmark-0.31.2.json").value());
  ASSERT_EQ(examples.size(), 652);
  for (const auto& example : examples) {
    for (const Reader reader : {Reader::CmarkGfm, Reader::Md4c}) {
      const auto read = view_of_markdown(example["markdown"].get<std::string>(), {Feature::Html}, reader, without_info);
      EXPECT_EQ(html_of(read.value()), html_of(view_of_html(example["html"].get<std::string>()).value()))
          << "example " << example["example"];
    }
  }
}

TEST(Reading, BothFollowTheChangesSinceTheirRelease) {
  expect_both_read({
      {"**5 €**net", "<p>**5 €**net</p>"},
      {"a <!-- TODO --force --> b <!--> c", "<p>a<!--TODO --force--> b c</p>"},
      {"<!doctype html>\n*a*", "<p><em>a</em></p>"},
      {"<textarea>\n\n*a*\n</textarea>", "<textarea>\n*a*\n</textarea>"},
      {"a\n<search>", "<p>a</p><search></search>"},
      {"`<!a> <!--> €*`", "<p><code>&lt;!a&gt; &lt;!--&gt; €*</code></p>"},
      {"    <textarea>\n    </textarea>", "<pre>&lt;textarea&gt;\n&lt;/textarea&gt;\n</pre>"},
  });
}

TEST(Reading, TheParsersOwnFaultsArePutRight) {
  expect_both_read({
      {"[a](b\\&lt;)", R"(<p><a href="b&amp;lt;">a</a></p>)"},
      {"> - [ ] a [x]", "<blockquote><ul><li to-do>a [x]</li></ul></blockquote>"},
      {"- [ ] a [x]", "<ul><li to-do>a [x]</li></ul>"},
      {"> - [ ] &#32;", "<blockquote><ul><li to-do></li></ul></blockquote>"},
      {"`a  \nb`", "<p><code>a   b</code></p>"},
      {"- \\[ ] a", "<ul><li>[ ] a</li></ul>"},
      {"`\\|`\n|a|\n|-|", "<p><code>\\|</code></p><table><tr><th>a</th></tr></table>"},
      {"[&#94;a] [^*a*] [\\^a]", "<p>[^a] [^<em>a</em>] [^a]</p>"},
      {"- # a\n\n  b", "<ul><li><h1>a</h1><p>b</p></li></ul>"},
      {"\uFEFF- [x] a\r\n", "<ul><li done>a</li></ul>"},
  });
  EXPECT_EQ(seen("![^1]\n\n[^1]: a", Reader::CmarkGfm), "<p>!<note 1></p><footnote><p>a</p></footnote>");
}

TEST(Reading, BothKnowTheExtensions) {
  expect_both_read({
      {"$*a*$ *b*", "<p><md-math>*a*</md-math> <em>b</em></p>"},
      {"`$a$` \\$a$", "<p><code>$a$</code> $a$</p>"},
      {"> $a\n> b$", "<blockquote><p><md-math>a b</md-math></p></blockquote>"},
      {"- $a\n- b$", "<ul><li>$a</li><li>b$</li></ul>"},
      {"|$a|b$|\n|-|-|", "<table><tr><th>$a</th><th>b$</th></tr></table>"},
      {"[$a$]\n\n[$a$]: b", R"(<p><a href="b"><md-math>a</md-math></a></p>)"},
      {"> $$\n> # a\n\n*b*", "<blockquote><md-math-block># a\n</md-math-block></blockquote><p><em>b</em></p>"},
      {"```\n$$\n:::a\n```\n$a$", "<pre>$$\n:::a\n</pre><p><md-math>a</md-math></p>"},
      {":::a\n> :::\n:::", R"(<md-directive name="a"><blockquote><p>:::</p></blockquote></md-directive>)"},
      {"<callout>\n*a*\n</callout>", "<md-callout><p><em>a</em></p></md-callout>"},
      {R"({{confluence:a c="*" b="*"}})", "<p><md-macro>confluence:a b=* c=*</md-macro></p>"},
      {"---\na:\n---\n*b*", "<md-front-matter>a:\n</md-front-matter><p><em>b</em></p>"},
  });
}

TEST(Reading, TheyTakeDifferentSidesWhereNoStandardRules) {
  EXPECT_EQ(seen("$5 or $6", Reader::CmarkGfm), "<p>$5 or $6</p>");
  EXPECT_EQ(seen("$5 or $6", Reader::Md4c), "<p><md-math>5 or</md-math>6</p>");
  EXPECT_EQ(seen("- [ ] ", Reader::CmarkGfm), "<ul><li to-do></li></ul>");
  EXPECT_EQ(seen("- [ ] ", Reader::Md4c), "<ul><li>[ ]</li></ul>");
}

TEST(Reading, OnlyTheDialectIsRead) {
  expect_both_read({{"~~a~~ $*b*$ <u>www.a.b", "<p>~~a~~ $<em>b</em>$ &lt;u&gt;www.a.b</p>"},
                    {"- [ ] a", "<ul><li>[ ] a</li></ul>"},
                    {"|a|\n|-|", "<p>|a| |-|</p>"},
                    {"---\na: b\n---", "<hr><h2>a: b</h2>"},
                    {"<div>\n<a:b> [^1](<c>)", R"(<p>&lt;div&gt; &lt;a:b&gt; <a href="c">^1</a></p>)"}},
                   Dialect{});
}

}  // namespace
}  // namespace markproof::reference
