#include "codec/document/html.hpp"

#include <gtest/gtest.h>

#include "codec/markdown/markdown.hpp"
#include "sketch.hpp"

namespace markproof {
namespace {

TEST(Html, ShowsWhatCommonMarkAndGfmShow) {
  for (const auto& [source, html] : std::initializer_list<Example>{
           {"## *a* `<` &amp;\\\nb", "<h2><em>a</em> <code>&lt;</code> &amp;\\</h2>\n<p>b</p>\n"},
           {"2. a\n   - [x] b",
            "<ol start=\"2\">\n<li>a\n<ul>\n<li><input type=\"checkbox\" checked=\"\" disabled=\"\" /> "
            "b</li>\n</ul>\n</li>\n</ol>\n"},
           {"```c d\n<\n```", "<pre><code class=\"language-c\">&lt;\n</code></pre>\n"},
           {"[É] ![*a*](\")\n\n[é]: b 't'",
            "<p><a href=\"b\" title=\"t\">É</a> <img src=\"&quot;\" alt=\"a\" /></p>\n"},
           {"a|\n-:|\nb|c",
            "<table>\n<thead>\n<tr>\n<th align=\"right\">a</th>\n</tr>\n</thead>\n<tbody>\n<tr>\n<td "
            "align=\"right\">b</td>\n</tr>\n</tbody>\n</table>\n"},
       }) {
    EXPECT_EQ(write_html(markdown::read(source).value(), markdown::link_key), html) << source;
  }
}

}  // namespace
}  // namespace markproof
