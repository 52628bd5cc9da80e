// The judges of R4 and M1 to M4 can fail, and take two spellings of one page for the same.
#include <gmock/gmock.h>

#include "jobs/rules/storage/edits/edits.hpp"
#include "jobs/rules/storage/metrics/metrics.hpp"

namespace markproof::storage {
namespace {

using testing::HasSubstr;

TEST(EditJudge, FindsEachKindOfFault) {
  const Page page = Page::read(R"(<p local-id="1">a</p><p local-id="2">b&nbsp;c</p>)").value();
  const std::vector<Edit> edits = edits_of(page);
  const auto check = [&](EditKind kind, const std::string& result) {
    return judge_edit(page, *std::ranges::find(edits, kind, &Edit::kind), result, Mode::Preserving);
  };
  using enum EditKind;
  const std::string second = R"(<p local-id="2">b&nbsp;c</p>)";
  EXPECT_EQ(check(ChangeWord, R"(<p local-id='1'>changed</p>)" + second), "");
  EXPECT_THAT(check(ChangeWord, "<p>"), HasSubstr("ill-formed"));
  EXPECT_THAT(check(ChangeWord, R"(<p local-id="1">a</p>)" + second), HasSubstr("does not export"));
  EXPECT_THAT(check(ChangeWord, R"(<p local-id="2">changed</p>)" + second), HasSubstr("doubled"));
  EXPECT_THAT(check(ChangeWord, "<p>changed</p>" + second), HasSubstr("other ids"));
  EXPECT_THAT(check(ChangeWord, R"(<p local-id="1">changed</p><p local-id="2">b&#160;c</p>)"), HasSubstr("its bytes"));
  EXPECT_THAT(check(Delete, R"(<p local-id="1">b&nbsp;c</p>)"), HasSubstr("its bytes"));
  EXPECT_EQ(check(Duplicate, R"(<p local-id="1">a</p><p local-id="new">a</p>)" + second), "");
  EXPECT_THAT(check(Swap, R"(<p local-id="1">b&nbsp;c</p><p local-id="2">a</p>)"), HasSubstr("its bytes"));
}

TEST(EditJudge, ContentIsBlindToSpellingAndToNothingElse) {
  const auto content = [](std::string_view source) { return content_of(Page::read(source)->root); };
  using Pairs = std::vector<std::pair<std::string_view, std::string_view>>;
  for (const auto& [one, other] : Pairs{
           {"<p><b>a </b><i><b>b</b></i></p>", "<p> <strong>a <em>b</em></strong>\n</p>"},
           {"<ul><li>a</li></ul>", "<ul>\n<li><p local-id='1'>&#97;</p></li></ul>"},
           {"<table><tr><td/></tr></table>", "<table><colgroup/><tbody><tr><td><p/></td></tr></tbody></table>"},
           {"<img src='u'/>", "<p><ac:image ac:width='3'><ri:url ri:value='u'/></ac:image></p>"},
       })
    EXPECT_EQ(content(one), content(other)) << one;
  for (const auto& [one, other] : Pairs{
           {"<p><b>a</b>b</p>", "<p><b>ab</b></p>"},
           {"<p>a b</p>", "<p>ab</p>"},
           {"<a href='u'>a</a>", "<a href='v'>a</a>"},
           {"<ac:link><ri:user ri:username='a'/></ac:link>", "<ac:link><ri:user ri:username='b'/></ac:link>"},
           {"<pre>a  b</pre>", "<pre>a b</pre>"},
           {"<h1>a</h1>", "<h2>a</h2>"},
           {"<ac:macro><ac:parameter ac:name='u'><ri:user ri:username='a'/><ri:user "
            "ri:username='c'/></ac:parameter></ac:macro>",
            "<ac:macro><ac:parameter ac:name='u'><ri:user ri:username='b'/><ri:user "
            "ri:username='c'/></ac:parameter></ac:macro>"},
       })
    EXPECT_NE(content(one), content(other)) << one;
}

TEST(Metrics, MatchValuesWorkedOutOnPaper) {
  const auto fraction = [](Score score) { return fmt::format("{}/{}", score.lost, score.total); };
  EXPECT_EQ(fraction(measure("<p>kitten</p>", "<p>sit<b>ting</b></p>")->text), "3/7");
  EXPECT_EQ(fraction(measure("<p>e\u0301 \n 한</p>", "<p>\u00e9 글</p>")->text), "1/3");
  EXPECT_EQ(fraction(measure("<p>abc</p>", "")->text), "3/3");
  const std::string page = R"(<h1>t</h1><p local-id="1">a</p><p local-id="2">b</p><hr/>)";
  EXPECT_EQ(fraction(measure(page, "<h2>t</h2><p>a</p><p>b</p><hr/>")->structure), "2/4");
  EXPECT_EQ(fraction(measure(page, R"(<h1>t</h1><p local-id="2">a</p><p local-id="1">b</p><hr/>)")->identity), "2/2");
  EXPECT_EQ(fraction(measure(page, R"(<h1>t</h1><p local-id="1">b</p><hr/>)")->identity), "2/2");
  EXPECT_EQ(fraction(measure(page, R"(<p>new</p><p local-id="1">a</p>)")->identity), "1/2");
  EXPECT_EQ(fraction(measure(page, page + "<p>new</p>")->provenance), "1/5");
  const Metrics same =
      measure(R"(<ul><li>a</li></ul><p local-id="1">a</p>)", R"(<ul><li><p>a</p></li></ul><p local-id="1">a</p>)")
          .value();
  EXPECT_EQ(same.text.lost + same.structure.lost + same.identity.lost + same.provenance.lost, 0);
}

}  // namespace
}  // namespace markproof::storage
