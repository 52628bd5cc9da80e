// The spelling of exports, damage to it, and publishing.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "confluence/rules.hpp"

namespace markproof::confluence::testing {
namespace {

using ::testing::HasSubstr;

std::string macro(std::string_view name, std::string_view inner = "") {
  return fmt::format(R"(<ac:structured-macro ac:name="{}">{}</ac:structured-macro>)", name, inner);
}
std::string parameter(std::string_view name, std::string_view value) {
  return fmt::format(R"(<ac:parameter ac:name="{}">{}</ac:parameter>)", name, value);
}
std::string rich_body(std::string_view blocks) {
  return concat({"<ac:rich-text-body>", blocks, "</ac:rich-text-body>"});
}
std::string code(std::string_view parameters) {
  return macro("code", concat({parameters, "<ac:plain-text-body><![CDATA[x]]></ac:plain-text-body>"}));
}

std::string exported(std::string_view page) {
  const std::string markdown = to_markdown(page).value();
  return std::string(trim(markdown.substr(markdown.find('\n'))));
}

// The result, or the error.
std::string pushed(std::string_view markdown, std::optional<std::string_view> base = {}) {
  const Result<std::string> storage = to_storage(markdown, base, Mode::Preserving);
  return storage ? *storage : storage.error().message;
}

std::string with_edit(std::string_view page, std::string_view from, std::string_view to) {
  const std::string markdown = to_markdown(page).value();
  EXPECT_THAT(markdown, HasSubstr(std::string(from)));
  return pushed(replace_all(markdown, from, to), page);
}

TEST(ConfluenceSpelling, EachConstructHasItsSpellingAndComesBack) {
  const std::vector<std::pair<std::string, std::string>> spellings{
      {macro("info", rich_body("<p>a</p>")), "> [!NOTE]\n>\n> a"},
      {macro("warning", parameter("title", "T") + rich_body("")),
       "> [!CAUTION]\n>\n> <b data-confluence=\"title\">T</b>"},
      {macro("panel", parameter("bgColor", "#eee") + rich_body("")),
       "> [!NOTE]\n>\n> <b data-confluence=\"panel\" data-bgColor=\"#eee\"></b>"},
      {macro("expand", parameter("title", "a &lt; b") + rich_body("<p>c</p>")),
       "<details>\n\n<summary>a &lt; b</summary>\n\nc\n\n</details>"},
      {macro("jira", parameter("jqlQuery", "a ~ \"*b*\"")),
       R"(<div data-confluence="jira" data-jqlQuery="a ~ &quot;*b*&quot;">[jira]</div>)"},
      {macro("title", parameter("name", "n") + parameter("confluence", "c")),
       R"(<div data-confluence="macro" data-name="title" data-_name="n" data-_confluence="c">[title]</div>)"},
      {"<p>" + macro("status", parameter("title", "OK")) + "</p>", R"(<span data-confluence="status">OK</span>)"},
      {"<p>" + macro("status", parameter("title", "a  b")) + "</p>",
       R"(<span data-confluence="status" data-title="a  b">a b</span>)"},
      {"<p>" + macro("anchor", parameter("", "top")) + "a</p>", R"(<a name="top"></a>a)"},
      {code(parameter("language", "json")), "<!-- prettier-ignore -->\n\n```json\nx\n```"},
      {code(parameter("language", "mermaid")), "```mermaid keep\nx\n```"},
      {code(parameter("title", "T")),
       "<div data-confluence=\"code-options\">\n\n<b data-confluence=\"title\">T</b>\n\n```\nx\n```\n\n</div>"},
      {R"(<p><ac:link><ri:user ri:account-id="7" /></ac:link></p>)", "[<span>@7</span>](confluence-user:7)"},
      {R"(<ac:image ac:width="9"><ri:attachment ri:filename="a.png" /></ac:image>)", "![](a.png#width=9)"},
      {R"(<ac:image ac:odd="9"><ri:attachment ri:filename="a.png" /></ac:image>)",
       "![](confluence-attachment:a.png;ac-odd=9)"},
      {R"(<p><a href="a.md">a</a></p>)", R"(<span data-confluence="literal">[a](a.md)</span>)"},
      {"<p><b>a</b><b>b</b></p>", "**a**<b>b</b>"},
      {R"(<p><time datetime="2026-01-02" /></p>)", R"(<time data-confluence="date">2026-01-02</time>)"},
      {R"(<h2 style="display:none">a</h2>)", R"(## <span style="display: none;">a</span>)"},
      {"<table><tbody><tr><th>a</th><td><p>b</p><ul><li>c</li></ul></td></tr></tbody></table>",
       "|  |  |\n| --- | --- |\n| <b data-confluence=\"th\">a</b> | b<ul><li>c</li></ul> |"},
      {"<!-- prettier-ignore -->", "```confluence-xml\n<!-- prettier-ignore -->\n```"},
  };
  for (const auto& [page, markdown] : spellings) {
    EXPECT_EQ(exported(page), markdown);
    EXPECT_EQ(unedited_fault(page), "") << page;
  }
}

TEST(ConfluenceSpelling, DamageIsAnErrorWithItsLine) {
  for (const std::string_view damaged : {"<div data-confluence=\"x\">\n\nb",
                                         "<div data-confluence=\"x>\n\nb\n\n</div>",
                                         "<span data-confluence=\"status\">b",
                                         "b <span data-confluence=\"status>c</span>",
                                         "<span data-confluence=\"status\" colour=\"Red\">b</span>",
                                         "<span data-confluence=\"status\">*b*</span>",
                                         "<span data-confluence=\"status\" data-title=\"c\">b</span>",
                                         "<span data-confluence=\"emoticon\">b</span>",
                                         "<span data-confluence=\"xml\" data-source=\"&lt;b&gt;c&lt;/b&gt;\">d</span>",
                                         "<div data-confluence=\"toc\">b</div>",
                                         "<div data-confluence=\"layout\" data-b=\"c\">\n</div>",
                                         "<b data-confluence=\"title\">b</b>",
                                         "<details>\n\nb",
                                         "<details>\n<summary>b</summary>",
                                         ":::",
                                         "b {{confluence:c d}}",
                                         ":::callout-inof\n:::",
                                         ":::confluence-macro\n:::",
                                         ":::layout {b=\"c\"}\n:::",
                                         "```confluence-xml\n<b/>",
                                         "```confluence-macro name=\"b\n```",
                                         "[b](confluence-pgae:c)",
                                         "![b](c.png#widht=3)"}) {
    const std::string before = "<span data-confluence=\"status\">a</span> {{confluence:c}}\n\n";
    EXPECT_THAT(pushed(concat({before, damaged})), ::testing::StartsWith("line 3: ")) << damaged;
  }
  EXPECT_EQ(pushed("\\{{confluence:a `{{confluence:b`\n\n\\::: c"),
            "<p>{{confluence:a <code>{{confluence:b</code></p><p>::: c</p>");
}

TEST(ConfluenceSpelling, TextThatIsShownCanBeEdited) {
  const std::string status = "<p>" + macro("status", parameter("title", "On track")) + "</p>";
  EXPECT_EQ(with_edit(status, "On track", "Quite\nlate"), replace_all(status, "On track", "Quite late"));
  const std::string link = R"(<p><ac:link><ri:page ri:content-title="Old" /></ac:link></p>)";
  EXPECT_EQ(with_edit(link, "Old", "New"), replace_all(link, "Old", "New"));
  EXPECT_THAT(with_edit(link, ">Old<", ">this<"), HasSubstr("<ac:link-body>this</ac:link-body>"));
  const std::string callout = macro("info", rich_body("<p>a</p>"));
  EXPECT_EQ(with_edit(callout, "NOTE", "CAUTION"), replace_all(callout, "info", "warning"));
}

TEST(ConfluenceStyles, AStyleThatIsShownCanBeKeptAndRemoved) {
  const std::string_view page = R"(<ul><li style="color: red; text-decoration: line-through"><p>a b</p></li></ul>)";
  EXPECT_EQ(with_edit(page, "a b", "a c"), replace_all(page, "a b", "a c"));
  EXPECT_EQ(with_edit(page, "~~", ""), R"(<ul><li style="color: red;"><p>a b</p></li></ul>)");
  const std::string_view table =
      R"(<table><tbody><tr><th><p style="text-align: right;">a</p></th></tr></tbody></table>)";
  EXPECT_EQ(with_edit(table, "--:", "---"), "<table><tbody><tr><th><p>a</p></th></tr></tbody></table>");
  EXPECT_EQ(pushed("| a |\n| --: |"), table);
}

TEST(ConfluenceStyles, AnEditLeavesTheSpacesAtTheEdgesOfItsBlock) {
  for (const std::string_view page : {"<h2> Old name </h2>", "<h2><strong>Old name </strong></h2>"}) {
    for (const auto& [from, to] : {std::pair("name", "long title"), {" name", ""}, {"Old", "A new"}})
      EXPECT_EQ(with_edit(page, from, to), replace_all(page, from, to));
  }
}

TEST(ConfluenceStyles, ACellFollowsTheHeaderOfItsRow) {
  const auto table = [](std::string_view rows) {
    return concat({"<table><tbody><tr><th>a</th><th>b</th></tr>", rows, "</tbody></table>"});
  };
  const std::string page = table(
      R"(<tr><td>Mail</td><td class="g">is up now</td></tr><tr><td>Chat</td><td class="r">is down again</td></tr>)");
  EXPECT_EQ(
      pushed("|a|b|\n|-|-|\n|Chat|is up now|\n|Mail|is down again|", page),
      table(
          R"(<tr><td>Chat</td><td class="r">is up now</td></tr><tr><td>Mail</td><td class="g">is down again</td></tr>)"));
}

TEST(ConfluencePublishing, EmojiAndLanguagesGetNamesThatConfluenceHas) {
  EXPECT_EQ(
      pushed(":tada:"),
      R"(<p><ac:emoticon ac:name="blue-star" ac:emoji-shortname=":tada:" ac:emoji-fallback="🎉" ac:emoji-id="1f389" /></p>)");
  EXPECT_THAT(pushed("```sh\nx\n```"), HasSubstr(parameter("language", "bash")));
  for (const std::string_view unknown : {"```mermaid\nx\n```", "$$\nx\n$$"})
    EXPECT_EQ(pushed(unknown), pushed("```\nx\n```"));
}

TEST(ConfluencePublishing, ALayoutHoldsTheWholePage) {
  const auto section = [](std::string_view text) {
    return concat({R"(<ac:layout-section ac:type="single"><ac:layout-cell><p>)", text,
                   "</p></ac:layout-cell></ac:layout-section>"});
  };
  const std::string page = "<ac:layout>" + section("a") + "</ac:layout>";
  EXPECT_EQ(pushed(to_markdown(page).value() + "\nb", page),
            "<ac:layout>" + section("a") + section("b") + "</ac:layout>");
  EXPECT_EQ(pushed(":::layout-section layout_type=\"odd\"\na\n\n:::"), page);
  EXPECT_THAT(pushed("> :::layout\n> :::"), HasSubstr("line 1: a part of a layout stands inside another block"));
}

}  // namespace
}  // namespace markproof::confluence::testing
