#include "codec/markdown/markdown.hpp"

#include <gmock/gmock.h>

#include "codec/markdown/read/parse.hpp"
#include "sketch.hpp"
#include "support/markdown_oracle.hpp"

namespace markproof {
namespace {

using testing::HasSubstr;

TEST(Markdown, ReadsTheDialect) {
  for (const auto& [source, tree] : std::initializer_list<Example>{
           {"---\na: b\n---\nc", R"(frontMatter:"a: b" paragraph("c"))"},
           {"+++\na = 1\n+++", R"(frontMatter:"a = 1"[format=toml])"},
           {"---\n# a\n---", R"(thematicBreak heading[level=1]("a") thematicBreak)"},
           {"\xEF\xBB\xBF# a\r\n", R"(heading[level=1]("a"))"},
           {"$a$ $$b$$ $5 or $6", R"(paragraph(math:"a" " " math:"b"[display=true] " $5 or $6"))"},
           {"a\n$$\n- b\n$$\nc", R"(paragraph("a") mathBlock:"- b" paragraph("c"))"},
           {":+1: 10:30:45", R"(paragraph(emoji:"+1" " 10:30:45"))"},
           {"<u>*a*</u><br/>~~b~~<x>", R"(paragraph(span:"u"(emphasis("a")) break strikethrough("b") html:"<x>"))"},
           {"<callout>\n**a**\n</callout>", R"(element:"callout"(paragraph(strong("a"))))"},
           {"<callout>\n```\n</callout>\n```\n</callout>", R"(element:"callout"(codeBlock:"</callout>"))"},
           {"<div id=\"d\">\n\n- a\n\n</div>", R"(element:"div"[id=d](list(item(paragraph("a")))))"},
           {"<div>*a*</div>", R"(element:"div"(htmlBlock:"*a*"))"},
           {"<div>\n\na", R"(htmlBlock:"<div>" paragraph("a"))"},
           {":::a {k=\"v\"}\n::::b\nc\n::::\n:::", R"(container:"a"[k=v](container:"b"(paragraph("c"))))"},
           {"a\n:::", R"(paragraph("a\n:::"))"},
           {"{{confluence:status title=\"a \\\"b\"}}", R"(paragraph(macro:"confluence:status"[title=a "b]))"},
           {"www.a.b, a@b.cd", R"(paragraph(link[url=http://www.a.b][bare=true]("www.a.b") ", " )"
                               R"(link[url=mailto:a@b.cd][bare=true]("a@b.cd")))"},
           {"a\\@b.cd", R"(paragraph("a@b.cd"))"},
           {"[^1] [^2]\n\n[^1]: a",
            R"(paragraph(footnoteReference[label=1] " [^2]") footnoteDefinition[label=1](paragraph("a")))"},
           {"[A]\n\n[a]: b 't'", R"(paragraph(linkReference[label=A]("A")) definition[label=a][url=b][title=t])"},
       }) {
    EXPECT_EQ(sketch(markdown::read(source).value()), tree) << source;
    EXPECT_EQ(oracle::holds_for_source(source, 1), "") << source;
  }
}

TEST(Markdown, KeepsWhatCmarkDropsOrMisreads) {
  for (const auto& [source, tree] : std::initializer_list<Example>{
           {"[a]: b\n[a]: c", "definition[label=a][url=b] definition[label=a][url=c]"},
           {"[^n]: a\n\nb", R"(footnoteDefinition[label=n](paragraph("a")) paragraph("b"))"},
           {"| a |\n| -: |\n| b | c |", R"(table(row(cell[align=right]("a")) row(cell("b") cell("c"))))"},
           {"[&#94;a] [\\^a] [^a\nb]", R"(paragraph("[^a] [^a] [^a\nb]"))"},
           {"[^a[]: b", R"(paragraph("[^a[]: b"))"},
           {"- [ ] a [x]", R"(list(item[checked=false](paragraph("a [x]"))))"},
           {"> - [x] a", R"(quote(list(item[checked=true](paragraph("a")))))"},
           {"- a\n  10 [x] b", R"(list(item(paragraph("a\n10 [x] b"))))"},
       }) {
    EXPECT_EQ(sketch(markdown::read(source).value()), tree) << source;
    EXPECT_EQ(oracle::holds_for_source(source, 1), "") << source;
  }
}

TEST(Markdown, PassesOnInputsThatFuzzingAndDeepBoundsFound) {
  for (const char* source : {"[a]\n#\n#\n#", "www.a/www.", "[www.a@b.cd", "- a\n  | \\- |\n  | - |",
                             "www.a.b_www.a..:", "https://a_b.c.. a"}) {
    EXPECT_EQ(oracle::holds_for_source(source, 3), "") << source;
  }
}

TEST(Markdown, WritesOneReadableSpelling) {
  for (const auto& [source, written] : std::initializer_list<Example>{
           {"a\n=\n\n+ _b_ __c__\n+ ___d___", "# a\n\n- *b* **c**\n- ***d***\n"},
           {"snake_case, a < b & c, C:\\dir, $5, ~5", "snake_case, a < b & c, C:\\dir, $5, ~5\n"},
           {"1\\. \\*a\\* \\<b> &amp;lt;", "1\\. \\*a\\* \\<b> \\&lt;\n"},
           {"    ```", "````\n```\n````\n"},
           {"> [!NOTE]\n> [a]\n\n> \\[!TIP]\n\n[!tip]: b", "> [!NOTE]\n> \\[a]\n\n> \\[!TIP]\n\n[!tip]: b\n"},
           {"- a\n* b", "- a\n\n* b\n"},
           {"**a&#32;**", "<strong>a </strong>\n"},
           {"See https://a.b/c_d. Or **https://a.b**", "See https://a.b/c_d. Or **<https://a.b>**\n"},
           {"a  \nb<br>", "a\\\nb<br/>\n"},
           {"a|b\n:-|-\n`\\|`", "| a | b |\n| :-- | --- |\n| `\\|` |\n"},
       }) {
    EXPECT_EQ(markdown::write(markdown::read(source).value()), written) << source;
  }
}

TEST(Markdown, WritesWhatOtherReadersReadAlike) {
  for (const auto& [source, written] : std::initializer_list<Example>{
           {"**5 €**net", "<strong>5 €</strong>net\n"},
           {"a**✅ ok**", "a<strong>✅ ok</strong>\n"},
           {"**5 €** ***✅ ok*** **重要**です", "**5 €** ***✅ ok*** **重要**です\n"},
           {"**~~x~~**y", "<strong>~~x~~</strong>y\n"},
           {"[fig](<u\x01v>)", "[fig](<u\x01v>)\n"},
           {"\u00A0a\u00A0b\u3000", "&nbsp;a\u00A0b&#12288;\n"},
           {"- [ ] \\[x] `[x]` [x](a)\n- [x] \\[x]", "- [ ] \\[x\\] <code>\\[x\\]</code> [&#120;](a)\n- [x] \\[x]\n"},
           {"- [ ] \n  2. a", "- [ ] \n  <!-- -->\n  2. a\n"},
           {"![^](b) \\![^](b)", "![\\^](b) \\![\\^](b)\n"},
           {"[<a1:b&#10;c>](d)", "[<a1:b&#10;c>](d)\n"},
           {"- [ ] a\n  -", "- ## \\[ ] a\n"},
           {":::a\n<!--\n:::", ":::a\n<!--\n:::\n"},
           {"[^\\<](b)\n\n[^\\<]: c", "[\\^\\<](b)\n\n[^\\<]: c\n"},
           {"~~!~~🌲", "<del>!</del>🌲\n"},
           {"a\\@b.cd a\\@b", "a<!-- -->@b.cd a\\@b\n"},
           {"a<!-- -->\\@b.cd a<!-- -->@b", "a<!-- -->\\@b.cd a<!-- -->\\@b\n"},
       }) {
    EXPECT_EQ(markdown::write(markdown::read(source).value()), written) << source;
    EXPECT_EQ(oracle::holds_for_source(source, 1), "") << source;
  }
}

TEST(Markdown, PreservingModeChangesOnlyWhatChanged) {
  const auto edited = [](std::string_view source) {
    Node document = markdown::read(source, Mode::Preserving).value();
    for_each_node(document, [](Node& node) { node.text = replace_all(node.text, "old", "new*"); });
    return markdown::write(document, Mode::Preserving);
  };
  for (const char* source : {"Title\r\n===\r\n\r\n\r\n+  _a_ &copy;\r\n+  __b__ old _c_\r\n+  d  \r\n   e",
                             "a   | b\n----|---\n_c_ | old\n\n    code\n", "> 1) _a_\n> 1) old\nlazy\n"}) {
    EXPECT_EQ(edited(source), replace_all(source, "old", "new\\*"));
  }
}

TEST(Markdown, PreservingModeKeepsListsApartWhenTheBlockBetweenThemGoes) {
  Node document = markdown::read("_a_\n\n- a\n\nb\n\n- c\n", Mode::Preserving).value();
  document.children.erase(document.children.begin() + 2);
  EXPECT_EQ(markdown::write(document, Mode::Preserving), "_a_\n\n- a\n\n* c\n");
}

TEST(Markdown, PreservingModeIgnoresAnOriginThatWouldChangeTheDocument) {
  Node document = markdown::read("_a_\n", Mode::Preserving).value();
  Origin tampered = *document.origin;
  tampered.head = tampered.tail = "b";
  document.origin = std::make_shared<Origin>(tampered);
  EXPECT_EQ(markdown::write(document, Mode::Preserving), "_a_\n");
}

std::string refusal_of(std::string_view source) {
  const auto document = markdown::read(source);
  return document ? "none" : document.error().message;
}

// The inline parser is skipped for text that cannot hold syntax. An entity at the end makes it run.
TEST(Markdown, SkippingTheInlineParserChangesNothing) {
  const std::string_view alphabet = "a []()`*_~$:/{&;<>!^\n\t";
  const std::size_t n = alphabet.size();
  for (std::size_t number = 0; number < n * n * n * n; number += 3) {
    std::string text = "x";
    for (std::size_t rest = number; text.size() < 5; rest /= n) text += alphabet[rest % n];
    const Node skipped = markdown::parse_leaf(text + " a", Kind::Paragraph, nullptr).value();
    const Node parsed = markdown::parse_leaf(text + " &#97;", Kind::Paragraph, nullptr).value();
    ASSERT_EQ(skipped, parsed) << text;
  }
}

TEST(Markdown, RefusalsNameTheCauseAndThePlace) {
  EXPECT_THAT(refusal_of("a\nb\xFF"), HasSubstr("line 2, column 2: invalid UTF-8"));
  for (const std::string& deep :
       {repeated(">", 100000), repeated(":::a\n", 500), repeated("*a ", 500) + repeated("a* ", 500)}) {
    EXPECT_THAT(refusal_of("a\n\n" + deep), HasSubstr("deeper than the limit of 400"));
  }
  EXPECT_THAT(refusal_of(repeated("[^1]:", 50000)), HasSubstr("line 1: nested deeper than the limit"));
  for (const char* slow : {"![[]()", "_www."}) {
    EXPECT_THAT(refusal_of(repeated(slow, 50000) + " >"), HasSubstr("line 1: this paragraph is past the limit"));
  }
}

TEST(Markdown, TheDeepestDocumentPassesEveryRule) {
  EXPECT_EQ(oracle::holds_for_source(repeated(">", kMaxDepth - 2) + "a", 100), "");
  EXPECT_TRUE(markdown::read(repeated(">", kMaxDepth - 2) + "a"));
}

}  // namespace
}  // namespace markproof
