// Spaces: their counts, their first-index rule, and what the shipped ones reach.
#include <gmock/gmock.h>

#include <map>
#include <sstream>
#include <unordered_set>

#include "codec/confluence/model/vocabulary.hpp"
#include "codec/document/json.hpp"
#include "codec/markdown/markdown.hpp"
#include "codec/markdown/syntax/tags.hpp"
#include "jobs/parts/job_file.hpp"
#include "jobs/parts/job_workload.hpp"
#include "jobs/space/space.hpp"
#include "planted_codec.hpp"

namespace markproof {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using MakeSpaces = Result<Spaces> (*)(std::span<const Settings>, const Bound&);

Result<Spaces> spaces_from(MakeSpaces make, const std::string& toml, Bound bound) {
  return make(std::array{TRY(Settings::parse(toml, "test.toml"))}, bound);
}

std::string shipped_space(const std::string& job, std::size_t part = 0) {
  return shipped_job(job).parts[part].files.front().content;
}

std::vector<std::string> cases_of(const Space& space) {
  std::vector<std::string> cases;
  std::string source;
  for (std::uint64_t index = 0; index < space.size(); ++index) {
    if (space.source_at(index, source)) cases.push_back(source);
  }
  return cases;
}

std::vector<std::uint64_t> classic_counts(Bound bound) {
  std::vector<std::uint64_t> counts;
  const auto spaces = spaces_from(make_classic_spaces, shipped_space("gate"), bound);
  for (const auto& space : spaces.value()) {
    std::string source;
    std::uint64_t& count = counts.emplace_back();
    for (std::uint64_t index = 0; index < space->size(); ++index) count += space->source_at(index, source) ? 1 : 0;
  }
  return counts;
}

// The oracle is the global set that spaces do without.
void expect_first_indexes(MakeSpaces make, const std::string& toml, Bound bound) {
  const auto spaces = spaces_from(make, toml, bound);
  ASSERT_TRUE(spaces) << spaces.error().message;
  std::size_t repeats = 0;
  for (const auto& space : *spaces) {
    std::unordered_set<std::string> seen;
    std::string source;
    for (std::uint64_t index = 0; index < space->size(); ++index) {
      const bool is_case = space->source_at(index, source);
      ASSERT_EQ(is_case, seen.insert(source).second) << index << ": " << source;
      repeats += is_case ? 0 : 1;
    }
  }
  EXPECT_GT(repeats, 0);
}

std::string grammar_error(const std::string& rules) {
  const auto spaces = spaces_from(make_grammar_spaces, rules, {});
  return spaces ? "" : spaces.error().message;
}

TEST(ClassicSpace, HasItsStatedCounts) {
  EXPECT_THAT(classic_counts({2, 2}), ElementsAre(8'453, 1'080));
  EXPECT_THAT(classic_counts({3, 2}), ElementsAre(166'842, 1'080));
  EXPECT_THAT(classic_counts({4, 2}), ElementsAre(3'637'961, 1'080));
  EXPECT_THAT(classic_counts({2, 3}), ElementsAre(45'413, 49'656));
  EXPECT_THAT(classic_counts({2, 4}), ElementsAre(1'595'971, 2'282'038));
}

TEST(ClassicSpace, ASourceIsACaseOnlyAtItsFirstIndex) {
  expect_first_indexes(make_classic_spaces, shipped_space("gate"), {2, 3});
  expect_first_indexes(make_classic_spaces, R"(
    tokens = ["ab", "a", "b", "a", "bab"]
    forms = ["a{}", "{}", "{}b", "a{}a"]
    fixed_forms = ["b", "c"]
    alone = ["c", "ab", "c", "cac"]
    joiners = ["a", "b", "aa"])",
                       {4, 3});
}

TEST(Spaces, ABoundThatOverflowsIsRefused) {
  const std::map<std::string, JobOverrides> bounds{{"gate", {.inline_tokens = 14}}, {"wide", {.size = 40}}};
  for (const auto& [job, bound] : bounds) {
    EXPECT_THAT(make_workload(shipped_job(job, bound)).error().message, HasSubstr("overflows"));
  }
  const auto deepest = workload_of(shipped_job("gate", {.inline_tokens = 13}));
  const auto last = deepest->case_at(deepest->sections().front().end - 1000).value();
  EXPECT_EQ(last.value().tokens.size(), 13);
}

TEST(GrammarSpace, ListsTheCheapestFirstAndIndentsNestedLines) {
  const auto spaces = spaces_from(make_grammar_spaces, R"(
    rules.round-trip = { forms = ["{block}"] }
    rules.block = [{ cost = 1, forms = ["a\nb", "> {block|> }"] }, { cost = 2, forms = ["{x}{}"] }]
    rules.x = { forms = ["{ x}", ""] })",
                                  {.size = 2});
  EXPECT_THAT(cases_of(*spaces.value().front()), ElementsAre("a\nb", "> a\n> b", "{ x}{}", "{}"));
}

TEST(GrammarSpace, ASourceIsACaseOnlyAtItsFirstIndex) {
  expect_first_indexes(make_grammar_spaces, shipped_space("wide"), {.size = 7});
  expect_first_indexes(make_grammar_spaces, shipped_space("wide", 1), {.size = 7});
  expect_first_indexes(make_grammar_spaces, R"(
    rules.stream = { forms = ["{x*}"] }
    rules.x = [{ cost = 1, forms = ["a", "\n", " ", "{x}a", "a{x*| }\n"] }, { cost = 2, forms = ["{x| }{x+|a}", ""] }])",
                       {.size = 6});
}

TEST(GrammarSpace, NamesWhatIsWrongWithAGrammar) {
  EXPECT_THAT(grammar_error("[rules.stream]\nforms = ['{typo}']"),
              HasSubstr("test.toml:2: in \"{typo}\": there is no"));
  EXPECT_THAT(grammar_error("[rules.stream]\nforms = ['', 'a{stream}']"), HasSubstr("repeat at no cost"));
  EXPECT_THAT(grammar_error("[rules.stream]\ncost = 1\nforms = ['a{stream}']"), HasSubstr("no form that ends"));
  EXPECT_THAT(grammar_error("[rules.stream]\nforms = ['a']\ncots = 1"), HasSubstr("test.toml:3: unknown key 'cots'"));
  EXPECT_THAT(grammar_error("[rules.other]\nforms = ['a']"), HasSubstr("needs a rule round-trip, stream or document"));
}

TEST(WideJob, StaysUnderThreeMillionCases) { EXPECT_LT(workload_of(shipped_job("wide"))->size(), 3'000'000); }

// A node's syntax, as "kind", "kind:name", "kind.attribute" and "kind.attribute=value", a URL's value being its scheme.
void add_syntax(const Node& node, std::set<std::string>& reached) {
  const std::string kind(info(node.kind).name);
  reached.insert(kind);
  if (info(node.kind).text_key == "name") reached.insert(kind + ":" + node.text);
  for (const auto& [name, value] : node.attributes) {
    reached.insert(fmt::format("{}.{}", kind, name));
    reached.insert(fmt::format("{}.{}={}", name == "url" ? "" : kind, name, value.substr(0, value.find(':'))));
  }
}

// Taken from the codec's own tables, so that a new row there fails the test until a space reaches it.
std::set<std::string> syntax_of_the_codec() {
  std::set<std::string> syntax;
  for (std::size_t kind = 0; kind < kKindCount; ++kind) syntax.emplace(info(static_cast<Kind>(kind)).name);
  for (const AttributeRule& rule : attribute_rules()) {
    syntax.insert(fmt::format("{}.{}", info(rule.kind).name, rule.name));
    std::istringstream values{std::string(rule.values)};
    for (std::string value; values >> value;)
      syntax.insert(fmt::format("{}.{}={}", info(rule.kind).name, rule.name, value));
  }
  for (const std::string_view tag : markdown::block_tags()) syntax.insert(fmt::format("element:{}", tag));
  for (const std::string_view tag : markdown::inline_tags()) {
    if (!markdown::kind_for_tag(tag)) syntax.insert(fmt::format("span:{}", tag));
  }

  using namespace confluence;
  for (const auto* scheme :
       {"page", "attachment", "user", "blogpost", "space", "shortcut", "content", "image-url", "anchor"}) {
    syntax.insert(fmt::format(".url=confluence-{}", scheme));
  }
  for (const auto name : {kMacroContainer, kAdfExtension, kAdfNode, kFigure})
    syntax.insert(fmt::format("container:{}", name));
  for (const auto name : {kNamedMacro, kRawMacro, kEmoticon, kPlaceholder})
    syntax.insert(fmt::format("macro:{}", name));
  syntax.insert({fmt::format("container:{}info", kCalloutPrefix), "container:layout",
                 fmt::format("codeBlock.info={}", kRawInfo)});
  return syntax;
}

TEST(WideJob, ReachesEveryNodeKindAndSyntaxOfTheBuiltInCodec) {
  const auto spaces = spaces_from(make_grammar_spaces, shipped_space("wide"), shipped_job("wide").bound);
  const Space& space = *spaces.value().front();
  std::set<std::string> reached{"text"};
  std::unordered_set<std::uint64_t> seen;
  std::string source;
  for (std::uint64_t index = 0; index < space.size(); ++index) {
    if (!space.source_at(index, source)) continue;
    const Node document = markdown::read(source).value();
    for_each_node(document, [&](const Node& node) {
      if (node.kind != Kind::Text && seen.insert(shallow_digest(node)).second) add_syntax(node, reached);
    });
  }
  std::set<std::string> missed = syntax_of_the_codec();
  std::erase_if(missed, [&](const std::string& syntax) { return reached.contains(syntax); });
  EXPECT_THAT(missed, IsEmpty());
}

}  // namespace
}  // namespace markproof
