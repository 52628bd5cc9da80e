// What particular edits of the Markdown do to a page, byte for byte.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "codec/confluence/confluence.hpp"

namespace markproof::confluence::testing {
namespace {

using ::testing::HasSubstr;

// Replaces `from` with `to` in the page's Markdown, and pushes it.
std::string push(std::string_view page, std::string_view from, std::string_view to, Events* events = nullptr) {
  const std::string exported = to_markdown(page).value();
  EXPECT_THAT(exported, HasSubstr(std::string(from)));
  return to_storage(replace_all(exported, from, to), page, Mode::Preserving, events).value();
}

std::string macro(std::string_view name, std::string_view id, std::string_view content) {
  return fmt::format(R"(<ac:structured-macro ac:name="{}" ac:macro-id="{}">{}</ac:structured-macro>)", name, id,
                     content);
}
std::string body(std::string_view text) {
  return fmt::format("<ac:rich-text-body><p>{}</p></ac:rich-text-body>", text);
}
std::string image(std::string_view file) {
  return fmt::format(R"(<ac:image ac:local-id="{0}" ac:width="40"><ri:attachment ri:filename="{0}" /></ac:image>)",
                     file);
}
std::string marked(std::string_view text) {
  return fmt::format(R"(<ac:inline-comment-marker ac:ref="r">{}</ac:inline-comment-marker>)", text);
}

TEST(ConfluenceEdits, AChangedValueChangesOnlyItsOwnBytes) {
  struct Case {
    std::string page;
    std::string_view from, to;  // in the Markdown
    std::string_view storage_from, storage_to;
  };
  const std::vector<Case> cases{
      {R"(<p><ac:link ac:local-id='l'><ri:page ri:content-title="Old" /><ac:link-body>t</ac:link-body></ac:link></p>)",
       "Old", "New", "Old", "New"},
      {R"(<p><ac:link><ri:user ri:local-id="u" ri:account-id="42" /></ac:link></p>)", "42", "43", "42", "43"},
      {image("a.png"), "width=40", "width=50", "40", "50"},
      {image("a.png"), "a.png", "b.png", R"(filename="a)", R"(filename="b)"},
      {"<p>" +
           macro("status", "m",
                 "\n<ac:parameter ac:name='title'>OK</ac:parameter> <ac:parameter "
                 "ac:name=\"colour\">Green</ac:parameter>") +
           "</p>",
       "Green", "Red", "Green", "Red"},
      {R"(<p><ac:emoticon ac:name="tick" ac:local-id="e" /></p>)", "✅", "❌", "tick", "cross"},
      {macro("info", "m", body("x")), "NOTE", "CAUTION", "info", "warning"},
      {macro("noformat", "m", "<ac:plain-text-body><![CDATA[a b]]></ac:plain-text-body>"), "a b", "a ]]> b", "a b",
       "a ]]]]><![CDATA[> b"},
      {R"(<ol start="3" local-id="o"><li>a</li></ol>)", "3.", "5.", "3", "5"},
      {R"(<p local-id="p">a b</p>)", "a b", "a\\\nb", "a b", "a<br />b"},
      {"<p> one&nbsp;&mdash;\r\n  two <b>Note: </b>&quot;three&#34; </p>", "two", "2", "two", "2"},
      {"<h2 local-id='h'>a</h2>", "##", "###", "h2", "h3"},
      {"<ac:task-list><ac:task><ac:task-id>7</ac:task-id><ac:task-status>incomplete</ac:task-status><ac:task-body>x</"
       "ac:task-body></ac:task></ac:task-list>",
       "[ ]", "[x]", "incomplete", "complete"},
      {"<odd local-id='o'><p local-id='p'>a " + marked("b") + " c</p></odd>", " c", " d", " c<", " d<"},
  };
  for (const Case& each : cases) {
    EXPECT_EQ(push(each.page, each.from, each.to), replace_all(each.page, each.storage_from, each.storage_to));
  }
}

TEST(ConfluenceEdits, IdsFollowTheirBlocks) {
  const std::string a = R"(<p local-id="a">the first paragraph here</p>)";
  const std::string b = R"(<p local-id="b">another one, quite different</p>)";
  const std::string callouts = macro("info", "i", body("x")) + macro("warning", "w", body("y"));
  EXPECT_EQ(push(callouts, "> [!NOTE]", "new\n\n> [!NOTE]"), "<p>new</p>" + callouts);
  EXPECT_EQ(push(a + b, "the first paragraph here\n", ""), b);
  EXPECT_EQ(to_storage("another one, quite different\n\nthe first paragraph here", a + b, Mode::Preserving), b + a);
  EXPECT_EQ(to_storage("new\n\nanother one, rather different\n\nthe first paragraph there", a + b, Mode::Preserving),
            "<p>new</p>" + replace_all(b, "quite", "rather") + replace_all(a, "here", "there"));
  EXPECT_EQ(to_storage("the first paragraph here\n\nthe first paragraph here", a, Mode::Preserving),
            a + "<p>the first paragraph here</p>");
  EXPECT_EQ(to_storage("> the first paragraph here\n\nunrelated", a, Mode::Preserving),
            "<blockquote>" + a + "</blockquote><p>unrelated</p>");
  EXPECT_EQ(
      push(macro("toc", "t", "") + macro("expand", "e", body("x")), "<div data-confluence=\"toc\">[toc]</div>", ""),
      macro("expand", "e", body("x")));
}

TEST(ConfluenceEdits, ImagesKeepTheirIdsWhenSwappedOrDeleted) {
  const std::string page = "<p>" + image("a") + " " + image("b") + "</p>";
  const std::string a = "![](a#width=40)";
  const std::string b = "![](b#width=40)";
  EXPECT_EQ(push(page, a + " " + b, b + " " + a), "<p>" + image("b") + " " + image("a") + "</p>");
  EXPECT_EQ(push(page, a + " ", ""), "<p>" + image("b") + "</p>");
}

TEST(ConfluenceEdits, ColoursAndWidthsStayWithTheirRowsAndColumns) {
  const std::string head =
      R"(<table><colgroup><col style="width: 1px;" /><col style="width: 2px;" /></colgroup><tbody>)";
  const std::string header = "<tr><th>h</th><th>i</th></tr>";
  const std::string red = R"(<tr><td data-highlight-colour="red">a</td><td>b</td></tr>)";
  const std::string plain = "<tr><td>c</td><td>d</td></tr>";
  const std::string page = head + header + red + plain + "</tbody></table>";
  EXPECT_EQ(push(page, "| a | b |\n", ""), replace_all(page, red, ""));
  EXPECT_EQ(
      to_storage("| i |\n| - |\n| b |\n| d |", page, Mode::Preserving),
      R"(<table><colgroup><col style="width: 2px;" /></colgroup><tbody><tr><th>i</th></tr><tr><td>b</td></tr><tr><td>d</td></tr></tbody></table>)");
  const std::string merged = R"(<table><tr><td colspan="2" class="c" data-highlight-colour="red">a</td></tr></table>)";
  EXPECT_EQ(push(merged, "<td ", R"(<td data-highlight-colour="blue" )"),
            R"(<table><tr><td data-highlight-colour="blue" colspan="2" class="c">a</td></tr></table>)");
}

TEST(ConfluenceEdits, CommentsStayOnTheirWords) {
  const std::string page = "<p local-id=\"p\">First some words. Then " + marked("the anchor") + " too.</p>";
  Events events;
  EXPECT_EQ(push(page, "First", "At first", &events), replace_all(page, "First", "At first"));
  EXPECT_EQ(push(page, "anchor too", "anchor and more too", &events), replace_all(page, " too", " and more too"));
  EXPECT_THAT(push(page, "Then the anchor too", "**Then the anchor too**", &events),
              HasSubstr("<strong>Then " + marked("the anchor") + " too</strong>"));
  EXPECT_THAT(push(page, "words. Then", "words.\n\nThen", &events),
              HasSubstr("Then " + marked("the anchor") + " too.</p>"));
  EXPECT_THAT(push("<p>One long sentence, and yet more of it.</p><p>" + marked("Two") + "</p>", ".\n\n", ". ", &events),
              HasSubstr("it. " + marked("Two")));
  EXPECT_THAT(push("<p><b><code>a</code>" + marked("a") + "</b></p>", "`a`", "`z`", &events), HasSubstr(marked("a")));
  EXPECT_TRUE(events.empty());
}

TEST(ConfluenceEdits, ALostOrChangedAnchorIsTold) {
  const std::string page = "<p>a " + marked("b") + " c</p><p>d</p>";
  for (const auto& [from, to, kind] : {std::tuple{"b ", "", EventKind::CommentRemoved},
                                       {"a b c", "", EventKind::CommentRemoved},
                                       {"b", "z", EventKind::CommentMoved}}) {
    Events events;
    push(page, from, to, &events);
    ASSERT_EQ(events.size(), 1) << from;
    EXPECT_EQ(events.front().kind, kind);
  }
}

TEST(ConfluenceEdits, NewTasksGetUnusedIds) {
  const std::string page =
      "<ac:task-list><ac:task><ac:task-id>7</ac:task-id><ac:task-status>complete</ac:task-status><ac:task-body>x</"
      "ac:task-body></ac:task></ac:task-list>";
  EXPECT_THAT(push(page, "- [x]", "- [ ] new\n- [x]"),
              HasSubstr("<ac:task-id>8</ac:task-id><ac:task-status>incomplete</ac:task-status><ac:task-body>new<"));
}

}  // namespace
}  // namespace markproof::confluence::testing
