#include <gmock/gmock.h>

#include <random>

#include "codec/document/json.hpp"
#include "codec/markdown/stream.hpp"
#include "sketch.hpp"

namespace markproof::markdown {
namespace {

Slice previewed(std::string_view source, const Slice* previous = nullptr) {
  return Slice::parse(source, Strictness::Preview, previous).value();
}

void expect_previews(std::initializer_list<Example> examples) {
  for (const auto& [source, tree] : examples) EXPECT_EQ(sketch(previewed(source).document()), tree) << source;
}

TEST(Preview, ShowsWhatHasBegunAsSuch) {
  expect_previews({
      {"a **bo", R"(paragraph("a " strong("bo")))"},
      {"a **bo*", R"(paragraph("a " strong("bo")))"},
      {"a **", R"(paragraph("a"))"},
      {"***a ~~b\nc", R"(paragraph(emphasis(strong("a " strikethrough("b\nc")))))"},
      {"# _a `b*c", R"(heading[level=1](emphasis("a " code:"b*c")))"},
      {"a $$x^2", R"(paragraph("a " math:"x^2"[display=true]))"},
      {"a $x^2 ```b", R"(paragraph("a x^2 b"))"},
      {"$$\na$", R"(mathBlock:"a")"},
      {"| a | **b", R"(table(row(cell("a") cell(strong("b")))))"},
      {"a\n| b |\n|-", R"(paragraph("a") table(row(cell("b"))))"},
      {"a|b\n-|-\n*c|*d", R"(table(row(cell("a") cell("b")) row(cell("*c") cell(emphasis("d")))))"},
  });
}

TEST(Preview, HalfALinkIsNotLive) {
  expect_previews({
      {"see [a *b*", R"(paragraph("see a " emphasis("b")))"},
      {"see [a](http://x", R"(paragraph("see a"))"},
      {"see [a](x \"t", R"(paragraph("see a"))"},
      {"see ![a](x", R"(paragraph("see"))"},
      {"see https://a.b", R"(paragraph("see https://a.b"))"},
      {"see a@b.cd", R"(paragraph("see a@b.cd"))"},
      {"see <https://a", R"(paragraph("see"))"},
      {"www.a.b ", R"(paragraph(link[url=http://www.a.b][bare=true]("www.a.b")))"},
      {"a [b] c\n\n[b]: http://x", R"(paragraph("a [b] c"))"},
  });
}

TEST(Preview, HoldsBackWhatIsNotYetClear) {
  for (const char* source : {"a\n-", "a\n1.", "a\n#", "a\n```j", "a\n:::no", "a\n<di", "a\\", "a &am", "a <b c=\"",
                             "a {{conf", "a [^1", "a |"}) {
    EXPECT_EQ(replace_all(sketch(previewed(source).document()), " ", ""), R"(paragraph("a"))") << source;
  }
  expect_previews({{"```\na\n``", R"(codeBlock:"a")"}, {"---\ntitle: a\n\ntags", ""}, {"- [x", ""}});
}

TEST(Preview, LeavesProseAlone) {
  for (const char* source : {"2 * 3", "snake_case", "$5 or $6 each", "~5 min", "x<y, so", "a[0] b", "AT&T is", "Hi!",
                             "\\*a", "*a\n\n", "# `a\n"}) {
    EXPECT_EQ(sketch(previewed(source).document()), sketch(read(source).value())) << source;
  }
}

std::size_t bytes_parsed_to_stream(const std::string& source) {
  Slice preview;
  std::size_t parsed = 0;
  for (std::size_t end = 16; end < source.size() + 16; end += 16) {
    preview = previewed(std::string_view(source).substr(0, end), &preview);
    parsed += preview.parsed_bytes();
  }
  EXPECT_EQ(first_difference(previewed(source).document(), preview.document()), "");
  return parsed;
}

TEST(Preview, ALongBlockCostsAsMuchForEachChunk) {
  for (const auto& [start, part] : std::initializer_list<Example>{
           {"```c\n", "  if (a) {\n    return b;\n  }\n"},
           {"1. Run:\n   ```\n", "   let a = `b`;\n\n"},
           {"", "Some **bold** text, `code` and [a link](b) that goes on. "},
           {"2*3 ", "is a line of text\n"},
           {"", "It costs $5, or $x^2$ for more. "},
           {"", "这是一个很长的段落，没有空格。"},
           {"- a\n- ", "one long item "},
           {"- a\n\n", "  Another *paragraph*.\n\n  ```\n  code\n  ```\n\n"},
           {"- a\n", "  - An item\n    - and one below it\n"},
           {":::note\n", "Some text.\n\n"},
       }) {
    const int times = 4'000 / static_cast<int>(std::strlen(part));
    const std::size_t small = bytes_parsed_to_stream(start + repeated(part, times));
    EXPECT_LE(bytes_parsed_to_stream(start + repeated(part, 10 * times)), 12 * small) << part;
  }
}

// Long blocks of mostly ordinary text, with syntax that reaches back into what has been left out.
TEST(Preview, ALongBlockIsTheSameContinuedOrFresh) {
  const std::vector<std::string> starts{"",       "```\n", "- ", "> - ",       "1. a\n   ```\n   ",
                                        ":::a\n", "$$\n",  "# ", "[a]: b\n\n", "<div>\n\n"};
  const std::vector<std::string> usual{"one ", "two words ", "*a* ", "`b` ",   "字字",
                                       "\n",   "www.a.b ",   "[a] ", "[c](d) "};
  const std::vector<std::string> rare{"*",       "**",         "_",       "~",          "`",    "```", "[",    "]",
                                      "](b)",    "![",         "(",       "\"",         "$",    "$5 ", "$$",   "|",
                                      "\n-|-\n", "\n===\n",    "\n-\n",   "<u>",        "</u>", "<a ", ">",    "<!--",
                                      "-->",     "\n</div>\n", "\n:::\n", "\n[a]: c\n", "]: ",  "\\",  "\r\n", "\t",
                                      "a@b.cd ", "\uFDD0 ",    "\n\n",    "\n  ***\n"};
  const std::vector<std::string> lines{" ", "\n", "\n  ", "\n\n  ", "\n  - ", "\n>   ", "\n   ", "\n\n"};
  const char* given = std::getenv("MARKPROOF_ROUNDS");
  for (std::size_t seed = 0, failures = 0; seed < (given != nullptr ? std::stoul(given) : 150) && failures < 5;
       ++seed) {
    std::mt19937 random(seed);
    const auto any = [&](const std::vector<std::string>& choices) { return choices[random() % choices.size()]; };
    const std::vector<std::string> breaks{any(lines), any(lines)};
    const std::vector<std::string> odd{any(rare), any(rare), any(rare)};
    std::string source = any(starts);
    while (source.size() < 1200) {
      const std::string part = any(random() % 40 == 0 ? odd : usual);
      source += part == "\n" ? any(breaks) : part;
    }
    Slice preview;
    for (std::size_t end = 0; end < source.size(); end += 1 + random() % 24) {
      const std::string_view prefix = std::string_view(source).substr(0, end);
      preview = previewed(prefix, &preview);
      const Slice fresh = previewed(prefix);
      if (fresh.blocks() == preview.blocks() && fresh.diagnostics() == preview.diagnostics()) continue;
      ADD_FAILURE() << "seed " << seed << ": " << json_quote(prefix) << "\n"
                    << first_difference(fresh.document(), preview.document());
      ++failures;
      break;
    }
  }
}

}  // namespace
}  // namespace markproof::markdown
