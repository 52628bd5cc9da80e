// Seeded random pages: well-formed, but with any construct in any place and in any spelling.
#pragma once

#include <fmt/core.h>

#include <initializer_list>
#include <random>
#include <string>
#include <string_view>

namespace markproof::confluence::testing {

class RandomPage {
 public:
  explicit RandomPage(unsigned seed) : random_(seed) {}

  std::string page() { return blocks(1 + below(3)); }

 private:
  unsigned below(unsigned count) { return random_() % count; }
  std::string pick(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[below(choices.size())]);
  }
  std::string space() { return pick({"", "", "", "", "\n", "\r\n  ", " "}); }
  std::string id(std::string_view name = "local-id") {
    return below(2) == 0 ? "" : fmt::format(" {}=\"i{}\"", name, ++ids_);
  }

  std::string element(std::string_view name, const std::string& attributes, const std::string& content) {
    if (content.empty() && below(2) == 0) return fmt::format("<{}{}{}/>", name, attributes, pick({"", " "}));
    return fmt::format("<{0}{1}>{2}</{0}>", name, attributes, content);
  }

  template <typename Make>
  std::string some(unsigned least, unsigned most, const Make& make) {
    std::string out;
    for (unsigned count = least + below(most - least + 1); count > 0; --count) out += make();
    return out;
  }

  std::string text() {
    return pick({"a",
                 "b",
                 "one two",
                 "word ",
                 " word",
                 " ",
                 "\n",
                 "x\n  y",
                 "&nbsp;",
                 "&amp;copy;",
                 "&mdash;",
                 "&#42;",
                 "*",
                 "_",
                 "# h",
                 "1. ",
                 "- ",
                 "[x]",
                 "[!note] ",
                 "`",
                 "|",
                 "&lt;b&gt;",
                 "$a$",
                 ":tada:",
                 "{{confluence:x}}",
                 ":::",
                 "\\",
                 "한글",
                 "www.a.b",
                 "a@b.c",
                 "<![CDATA[<c> ]]>",
                 "]]&gt;",
                 "&#32;",
                 "&#10;",
                 "\t",
                 "~~",
                 "!"});
  }

  std::string resource() {
    return pick({R"(<ri:page ri:content-title="A/B; #1+" ri:version-at-save="2" />)",
                 R"(<ri:page ri:space-key='K' ri:content-title='P'/>)", R"(<ri:attachment ri:filename="a b.png" />)",
                 R"(<ri:user ri:userkey="7" />)", R"(<ri:url ri:value="https://e.org/a.png" />)",
                 R"(<ri:attachment ri:filename="f"><ri:page ri:content-title="P" /></ri:attachment>)", "<ri:odd />",
                 ""});
  }

  std::string parameters() {
    return pick(
        {"", "", R"(<ac:parameter ac:name="title">T "q" &amp;</ac:parameter>)",
         R"(<ac:parameter ac:name="">js</ac:parameter>)",
         R"(<ac:parameter ac:name="language">c</ac:parameter> <ac:parameter ac:name="breakoutMode">wide</ac:parameter>)",
         R"(<ac:parameter ac:name="name"><ri:attachment ri:filename="a" /></ac:parameter>)",
         R"(<ac:parameter ac:name="0 x"><ac:link><ri:page ri:content-title="P" /></ac:link></ac:parameter>)",
         R"(<ac:parameter ac:name="rich">a <b>c</b></ac:parameter>)"});
  }

  std::string macro(std::string_view name, const std::string& body) {
    const std::string attributes = fmt::format(" ac:name=\"{}\"", name) + id("ac:macro-id");
    std::string content = space();
    content += parameters() + body;
    return element("ac:structured-macro", attributes, content);
  }

  std::string image(const std::string& caption) {
    std::string attributes =
        pick({"", R"( ac:width="40" ac:original-width="9")", R"( ac:alt="a *b*" ac:align="center")"});
    attributes += id("ac:local-id");
    std::string content = resource() + caption;
    return element("ac:image", attributes, content + pick({"", "", R"(<ac:adf-mark key="border" />)"}));
  }

  std::string inlines(unsigned depth) {
    return some(0, 3, [&] { return inline_node(depth); });
  }

  std::string wrapper(std::string_view name, const std::string& attributes, unsigned depth) {
    return element(name, attributes, inlines(depth - 1));
  }

  std::string inline_node(unsigned depth) {
    switch (depth == 0 ? 0 : below(24)) {
      case 1:
      case 2: return wrapper(pick({"strong", "em", "b", "s", "code", "u", "sup", "span", "font"}), "", depth);
      case 3: return wrapper("span", R"( style="color: red;")", depth);
      case 4: return wrapper("ac:inline-comment-marker", fmt::format(" ac:ref=\"r{}\"", ++ids_), depth);
      case 5:
        return wrapper("a", pick({R"( href="http://a.b/?x=1&amp;y")", "", R"( href="#t" title="T" target="_blank")"}),
                       depth);
      case 6:
        return pick(
            {"<br />", "<br/>", "<!-- c -->", R"(<time datetime="2026-01-02" />)", R"(<img src="a.png" width="3"/>)"});
      case 7: {
        const std::string attributes = id("ac:local-id");
        const std::string target = resource();
        return element(
            "ac:link", attributes,
            target + (below(2) == 0
                          ? wrapper("ac:link-body", "", depth)
                          : pick({"", "<ac:plain-text-link-body><![CDATA[t u]]></ac:plain-text-link-body>"})));
      }
      case 8: return image("");
      case 9: return macro(pick({"status", "jira", "xml", "a b"}), "");
      case 10:
        return pick({R"(<ac:emoticon ac:name="tick" />)",
                     R"(<ac:emoticon ac:name="blue-star" ac:emoji-shortname=":tada:" ac:emoji-id="1f389"/>)",
                     "<ac:placeholder>say</ac:placeholder>"});
      case 11: return below(3) == 0 ? block(depth - 1) : text();
      default: return text();
    }
  }

  std::string blocks(unsigned depth) {
    std::string out = some(0, 3, [&] {
      const std::string lead = space();
      return lead + block(depth);
    });
    return out + space();
  }

  std::string holder(std::string_view name, const std::string& attributes, unsigned depth) {
    return element(name, attributes, below(2) == 0 ? blocks(depth - 1) : block(0));
  }

  std::string task(unsigned depth) {
    std::string head = fmt::format("<ac:task-id>{}</ac:task-id>", ++ids_);
    head += pick({"<ac:task-status>complete</ac:task-status>", "\n<ac:task-status>incomplete</ac:task-status>\n"});
    return element("ac:task", "", head + holder("ac:task-body", "", depth));
  }

  std::string list(unsigned depth) {
    const std::string name = pick({"ul", "ol", "ac:task-list"});
    const std::string attributes = name == "ol" ? pick({"", " start=\"1\"", " start=\"5\""}) : id();
    return element(name, attributes, some(1, 3, [&] {
                     if (depth > 1 && below(6) == 0) return list(depth - 1);
                     const std::string lead = space();
                     return lead + (name == "ac:task-list" ? task(depth) : holder("li", id(), depth));
                   }));
  }

  std::string row(std::string_view cell, unsigned width, unsigned depth) {
    const std::string attributes = id();
    return element("tr", attributes, some(width, width, [&] {
                     const std::string own =
                         below(6) == 0
                             ? pick({" colspan=\"2\"", " colspan=\"1\"", " class='c'", " style=\"text-align: right;\""})
                             : id();
                     return below(4) == 0 ? holder(cell, own, depth) : element(cell, own, block(0));
                   }));
  }

  std::string table(unsigned depth) {
    const unsigned width = 1 + below(2);
    std::string content =
        pick({"", "", "<caption>c</caption>", "<colgroup><col style=\"width: 9px;\" /><col /></colgroup>"});
    if (below(3) == 0) content += element("thead", "", row("th", width, depth));
    content += element("tbody", "", some(0, 2, [&] { return row(pick({"td", "td", "td", "th"}), width, depth); }));
    if (below(8) == 0) content += element("tfoot", "", row("td", width, depth));
    return element("table", id("ac:local-id"), content);
  }

  std::string extension(unsigned depth) {
    const auto node = [&](const std::string& content) {
      return element("ac:adf-node", " type=\"panel\"",
                     R"(<ac:adf-attribute key="panel-type">note</ac:adf-attribute>)" + content);
    };
    const std::string inner = node(below(4) == 0 ? "" : holder("ac:adf-content", "", depth));
    const std::string outer = below(3) == 0 ? node(inner) : inner;
    return element("ac:adf-extension", "", outer + pick({"", "<ac:adf-fallback><p>copy</p></ac:adf-fallback>"}));
  }

  std::string block(unsigned depth) {
    switch (below(depth == 0 ? 4 : 18)) {
      case 0: return inlines(depth + 1);
      case 4: return wrapper(pick({"h1", "h4"}), "", depth + 1);
      case 5:
      case 6: return list(depth);
      case 7:
      case 8: return table(depth);
      case 9: return holder(pick({"blockquote", "div", "odd", "details", "p", "li"}), "", depth);
      case 10: {
        const std::string name = pick({"info", "expand", "panel", "code"});
        return macro(name, holder("ac:rich-text-body", "", depth));
      }
      case 11: {
        const std::string name = pick({"code", "code", "noformat", "html"});
        return macro(name, element("ac:plain-text-body", "",
                                   pick({"", "<![CDATA[a\r\n```\n]]>", "<![CDATA[x]]]]><![CDATA[> y]]>", "\n"})));
      }
      case 12: return macro("toc", "");
      case 13: return image(below(2) == 0 ? holder("ac:caption", "", depth) : "");
      case 14:
        return pick({"<hr />", "<!-- c -->", "<!--\n-->", "<?pi x?>", "<pre>a<br />b c</pre>",
                     "<pre><code class=\"language-c\">x</code></pre>"});
      case 15:
        return element(
            "ac:layout", "",
            element("ac:layout-section", " ac:type=\"single\"", holder("ac:layout-cell", id("ac:local-id"), depth)));
      case 16: return extension(depth);
      default: return wrapper("p", id(), depth + 2);
    }
  }

  std::mt19937 random_;
  unsigned ids_ = 0;
};

}  // namespace markproof::confluence::testing
