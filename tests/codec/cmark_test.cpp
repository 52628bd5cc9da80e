// Each of these readings needs a hook into cmark-gfm, or is one on which its versions differ. So a version that passes
// a hook by, or behaves in a new way, fails here.
#include <gmock/gmock.h>

#include "codec/markdown/markdown.hpp"
#include "sketch.hpp"

namespace markproof {
namespace {

void expect_readings(std::initializer_list<Example> examples) {
  for (const auto& [source, tree] : examples) EXPECT_EQ(sketch(markdown::read(source).value()), tree) << source;
}

TEST(CmarkHooks, DefinitionsAreKept) { expect_readings({{"[a]: b 't'", "definition[label=a][url=b][title=t]"}}); }

TEST(CmarkHooks, LabelsAreLookedUp) {
  EXPECT_EQ(markdown::read("[a]\n\n[a]: b").value().children[0].children[0].kind, Kind::LinkReference);
}

TEST(CmarkHooks, InlineHtmlIsThatOfCommonMark31) {
  for (const std::string html : {"<!-- TODO --force -->", "<!-->", "<!--->", "<!-- a --->", "<!doctype html>", "<!A>",
                                 "<?\?>", "<?a?\?>", "<![CDATA[]]>", "<![CDATA[a]]]>"}) {
    EXPECT_EQ(sketch(markdown::read("a " + html + " b").value()), "paragraph(\"a \" html:\"" + html + "\" \" b\")");
  }
  expect_readings({{"a <!-- <?> <![CDATA[ <!a>", R"(paragraph("a <!-- <?> <![CDATA[ " html:"<!a>"))"}});
  for (const char* unclosed : {"a<![CDATA[", "a<?", "a<!--"})
    EXPECT_TRUE(markdown::read(repeated(unclosed, 50000) + " >"));
}

TEST(CmarkHooks, HtmlBlocksAreThoseOfCommonMark31) {
  expect_readings({
      {"<!doctype html>\na", R"(htmlBlock:"<!doctype html>" paragraph("a"))"},
      {"<textarea>\n\n_a_\n</TEXTAREA>\nb", R"(htmlBlock:"<textarea>\n\n_a_\n</TEXTAREA>" paragraph("b"))"},
      {"a\n<search>b", R"(paragraph("a") htmlBlock:"<search>b")"},
      {"a\n<source>b", R"(paragraph("a\n" html:"<source>" "b"))"},
  });
}

TEST(CmarkHooks, AMarkIsReadIfGfmOrCommonMark31ReadsIt) {
  expect_readings({
      {"€_a_ **!**€", R"(paragraph("€" emphasis("a") " " strong("!") "€"))"},
      {"**5 €**net", R"(paragraph(strong("5 €") "net"))"},
      {"**~~x~~**y", R"(paragraph(strong(strikethrough("x")) "y"))"},
  });
}

TEST(CmarkHooks, ABackslashEscapesAnEntityInATarget) {
  expect_readings({{R"([a](\&lt; "\\&lt;"))", R"(paragraph(link[url=&lt;][title=\<]("a")))"},
                   {"```\\&lt;", "codeBlock[info=&lt;]"}});
}

TEST(CmarkHooks, LinksDoNotNest) {
  expect_readings({
      {"[[a](b) [c] d](e)", R"x(paragraph("[" link[url=b]("a") " [c] d](e)"))x"},
      {"[![[a](b)](c) []](e)", R"x(paragraph("[" image[url=c](link[url=b]("a")) " []](e)"))x"},
      {"[[a](b) []][c]\n\n[c]: d",
       R"(paragraph("[" link[url=b]("a") " []]" linkReference[label=c]("c")) definition[label=c][url=d])"},
      {"[<a1:b> \\[ []](e)", R"(paragraph(link[url=e](link[url=a1:b]("a1:b") " [ []")))"},
  });
}

TEST(CmarkVersions, ReadAlike) {
  expect_readings({
      {"~a *b~~ c*", R"(paragraph("~a " emphasis("b~~ c")))"},
      {"www.a.b.c.d.e.f.g.h.i.j.k_l m", R"(paragraph("www.a.b.c.d.e.f.g.h.i.j.k_l m"))"},
      {"www.a\\_b c", R"(paragraph(link[url=http://www.a\_b]("www.a\\_b") " c"))"},
  });
  EXPECT_TRUE(markdown::read(repeated("- ", 98) + "a"));
  for (const int markers : {99, 100, 150}) {
    EXPECT_THAT(markdown::read(repeated("- ", markers) + "a").error().message,
                testing::HasSubstr("98 markers on one line"));
  }
}

}  // namespace
}  // namespace markproof
