// Seeded random sources and documents. MARKPROOF_ROUNDS raises the number of each.
#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

#include "codec/markdown/reads_as.hpp"
#include "support/markdown_oracle.hpp"

namespace markproof {
namespace {

// clang-format off
const std::vector<std::string> kFragments{
    "a", "b", "x", "1", " ", " ", "  ", "    ", "\t", "\n", "\n", "\n", "\n\n", "\n\n", "\r", "*", "**", "_", "__", "~", "~~", "`", "``",
    "```", "~~~", "\\", "[", "]", "(", ")", "[a]", "[x]", "[^1]", "[a](b)", "![", "](b)", "!", "^", "\"", "'", "<", ">", "&", ";",
    "&amp;", "&#32;", "&#10;", "&#9;", "&#13;", "&#97;", "#", "# ", "## ", "-", "- ", "* ", "+ ", "1. ", "2) ", "> ", "\n  ", "\n> ",
    "\n- ", "[ ] ", "[x] ", "=", "===", "---", "+++", "|", "| a |\n| - |\n", ":-", "\\-", "___", "$", "$$", "$a$", ":", ": ", ":+1:", ":::", ":::a",
    ":::a {k=\"v\"}", "{{confluence:a}}", "{", "[a]: b", "[a]: ", "[^1]: ", "https://a.b", "www.a.b", "a@b.cd", "@", ".", "/",
    "<https://a.b>", "<u>", "</u>", "<em>", "</em>", "<del>", "</del>", "<code>", "</code>", "<br/>", "<div>", "</div>", "<td>",
    "</td>", "<p></p>", "<callout>", "</callout>", "<!--", "-->", "<?", "?>", "<pre>", "</pre>", "<a\n", "字", "（", "\u00A0",
    "\uFEFF", "€", "[!A]", "<!-- -->", "\v", "\f"};
// clang-format on

std::size_t rounds(std::size_t usual) {
  const char* given = std::getenv("MARKPROOF_ROUNDS");
  return given != nullptr ? std::stoul(given) : usual;
}

class Generator {
 public:
  explicit Generator(std::size_t seed) : random_(seed + 1) { random_.discard(2); }

  std::size_t below(std::size_t bound) { return random_() % bound; }

  std::string text(std::size_t most) {
    std::string out;
    for (std::size_t count = 1 + below(most); count > 0; --count) out += kFragments[below(kFragments.size())];
    return out;
  }

  Node node(Kind kind, int depth) {
    Node made{kind};
    const KindInfo& about = info(kind);
    if (!about.text_key.empty()) made.text = about.text_key == "name" && below(4) > 0 ? name_for(kind) : text(3);
    add_attributes(made);
    for (std::size_t count = about.content == Content::None || depth > 4 ? 0 : below(4); count > 0; --count) {
      Node child = node(child_kind(about.content), depth + 1);
      if (child.kind == Kind::Text) {
        append_text(made.children, child.text);
      } else {
        made.children.push_back(std::move(child));
      }
    }
    return made;
  }

 private:
  std::string name_for(Kind kind) {
    if (kind == Kind::Element) return below(2) == 0 ? "div" : "callout";
    return kind == Kind::Macro ? "confluence:a" : below(4) == 0 ? "code" : "u";
  }

  Kind between(Kind first, Kind last) {
    const auto start = static_cast<std::size_t>(first);
    return static_cast<Kind>(start + below(static_cast<std::size_t>(last) - start + 1));
  }

  Kind child_kind(Content content) {
    if (content == Content::Inlines) return between(Kind::Text, below(2) == 0 ? Kind::Strikethrough : Kind::Html);
    if (content != Content::Blocks)
      return content == Content::Items ? Kind::Item : content == Content::Rows ? Kind::Row : Kind::Cell;
    const Kind kind = between(Kind::FrontMatter, Kind::Element);
    return kind == Kind::Item || kind == Kind::Row || kind == Kind::Cell ? Kind::Paragraph : kind;
  }

  void add_attributes(Node& made) {
    const auto maybe = [&](const char* name, const std::string& value) {
      if (below(3) == 0) made.attributes.set(name, value);
    };
    const std::string_view kind = info(made.kind).name;
    if (kind.ends_with("Reference") || kind.ends_with("efinition"))
      made.attributes.set("label", below(3) > 0 ? "a" : text(2));
    if (kind == "link" || kind == "image" || kind == "definition") {
      made.attributes.set("url", text(3));
      maybe("title", text(3));
    }
    if (kind == "heading") made.attributes.set("level", std::to_string(1 + below(3)));
    if (kind == "list") maybe("start", std::to_string(below(3)));
    if (kind == "list") maybe("loose", "true");
    if (kind == "item") maybe("checked", "false");
    if (kind == "codeBlock") maybe("info", text(2));
    if (kind == "math") maybe("display", "true");
    if (kind == "span" || kind == "macro" || kind == "container" || kind == "element") maybe("k", text(2));
  }

  std::minstd_rand random_;
};

// Reports the first few failures of `check`, which takes a generator and returns what went wrong.
template <typename Check>
void for_each_seed(std::size_t count, const Check& check) {
  int failures = 0;
  for (std::size_t seed = 0; seed < count && failures < 12; ++seed) {
    Generator generator(seed * 7919);
    if (const std::string problem = check(generator); !problem.empty()) {
      ADD_FAILURE() << "seed " << seed << ": " << problem;
      ++failures;
    }
  }
}

std::string about(const std::string& input, const std::string& problem) {
  return problem.empty() ? "" : input + "\n" + problem;
}

TEST(MarkdownProperty, AnySourceRoundTripsAndStreams) {
  for_each_seed(rounds(20000), [](Generator& generator) {
    const std::string source = generator.text(14);
    return about(json_quote(source), oracle::holds_for_source(source, 1 + generator.below(6)));
  });
}

// A long source is read in batches. A streamed parse is not, so it shows what they must add up to.
TEST(MarkdownProperty, ALongSourceReadsAsIfInOneBatch) {
  for_each_seed(rounds(20000) / 200, [](Generator& generator) -> std::string {
    const std::string filler = "\n\n" + std::string(3000, 'a') + "\n\n";
    std::string source;
    for (int parts = 0; parts < 30; ++parts) source += generator.text(5) + (generator.below(2) == 0 ? filler : "\n\n");
    Node document = markdown::read(source).value();
    const Node whole = markdown::Slice::parse(source, markdown::Strictness::Strict)->document();
    if (document != whole) return first_difference(whole, document);
    if (!markdown::reads_as(source, document)) return "reads_as misses a match";
    document.children[generator.below(document.children.size())].text += "b";
    return markdown::reads_as(source, document) ? "reads_as misses a difference" : "";
  });
}

// Few random sources have a block with several children, which is where a segment can end inside one.
TEST(MarkdownProperty, AnyListTableOrQuoteStreams) {
  const std::vector<std::vector<std::string>> line_starts{{"- ", "- ", "-", "  ", " - ", "  - ", ""},
                                                          {"1. ", "2. ", "3.", "   ", ""},
                                                          {"> ", "> ", ">", "> - ", ""},
                                                          {"| ", "a|", ""}};
  for_each_seed(rounds(6000), [&](Generator& generator) {
    const auto& starts = line_starts[generator.below(line_starts.size())];
    std::string source = starts[0] == "| " ? "|a|\n|-|\n" : "";
    for (std::size_t lines = 2 + generator.below(6); lines > 0; --lines) {
      source += starts[generator.below(starts.size())];
      source += generator.below(4) > 0 ? generator.text(2) + "\n" : "\n";
    }
    return about(json_quote(source), oracle::streams(source, 1 + generator.below(12)));
  });
}

TEST(MarkdownProperty, AnyDocumentSurvivesWriting) {
  for_each_seed(rounds(20000), [](Generator& generator) {
    Node document = generator.node(Kind::Document, static_cast<int>(generator.below(4)));
    markdown::settle(document);
    return oracle::survives_writing(document);
  });
}

TEST(MarkdownProperty, AnyEditSurvivesPreservingMode) {
  for_each_seed(rounds(5000), [](Generator& generator) {
    const std::string source = generator.text(30);
    Node document = markdown::read(source, Mode::Preserving).value();
    auto& blocks = document.children;
    const auto somewhere = [&] { return blocks.begin() + static_cast<std::ptrdiff_t>(generator.below(blocks.size())); };
    switch (blocks.empty() ? 3 : generator.below(4)) {
      case 0: blocks.erase(somewhere()); break;
      case 1: std::iter_swap(somewhere(), blocks.begin()); break;
      case 2:
        for_each_node(*somewhere(), [&](Node& node) {
          if (node.kind == Kind::Text && generator.below(2) == 0) node.text += generator.text(1);
        });
        break;
      default: blocks.push_back(generator.node(Kind::Paragraph, 3));
    }
    markdown::settle(document);
    return about(json_quote(source), oracle::survives_writing(document, Mode::Preserving));
  });
}

}  // namespace
}  // namespace markproof
