// Spaces: their counts, their first-index rule, and what the shipped ones reach.
#include <gmock/gmock.h>

#include <map>
#include <unordered_set>

#include "codec/document/json.hpp"
#include "codec/markdown/builtin_codec.hpp"
#include "codec/markdown/markdown.hpp"
#include "codec/markdown/tags.hpp"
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
  EXPECT_THAT(grammar_error("[rules.stream]\nforms = ['{typo}']"), HasSubstr("test.toml:2: in \"{typo}\": there is no"));
  EXPECT_THAT(grammar_error("[rules.stream]\nforms = ['', 'a{stream}']"), HasSubstr("repeat at no cost"));
  EXPECT_THAT(grammar_error("[rules.stream]\ncost = 1\nforms = ['a{stream}']"), HasSubstr("no form that ends"));
  EXPECT_THAT(grammar_error("[rules.stream]\nforms = ['a']\ncots = 1"), HasSubstr("test.toml:3: unknown key 'cots'"));
  EXPECT_THAT(grammar_error("[rules.other]\nforms = ['a']"), HasSubstr("needs a rule round-trip, stream or document"));
}

TEST(WideJob, StaysUnderThreeMillionCases) { EXPECT_LT(workload_of(shipped_job("wide"))->size(), 3'000'000); }

// What the built-in codec makes of the wide space's sources: "kind", "kind.attribute" and "kind:name".
std::set<std::string> syntax_reached() {
  const auto spaces = spaces_from(make_grammar_spaces, shipped_space("wide"), shipped_job("wide").bound);
  const Space& space = *spaces.value().front();
  std::set<std::string> reached;
  std::unordered_set<std::uint64_t> seen;
  std::string source;
  for (std::uint64_t index = 0; index < space.size(); ++index) {
    if (!space.source_at(index, source)) continue;
    const Node document = markdown::read(source).value();
    for_each_node(document, [&](const Node& node) {
      if (node.kind == Kind::Text || !seen.insert(shallow_digest(node)).second) return;
      const std::string kind(info(node.kind).name);
      reached.insert(info(node.kind).text_key == "name" ? kind + ":" + node.text : kind);
      reached.insert(kind);
      for (const auto& [name, value] : node.attributes) {
        reached.insert(fmt::format("{}.{}", kind, name));
        reached.insert(fmt::format("{}.{}={}", kind, name, value.substr(0, value.find(':'))));
      }
    });
  }
  reached.insert("text");
  return reached;
}

// The codec's tables are private, so they are searched: every short name that it takes for a tag must be reached.
void add_tags(std::set<std::string>& wanted, const std::string& name, std::size_t more) {
  if (markdown::is_block_tag(name)) wanted.insert("element:" + name);
  if (markdown::is_inline_tag(name) && !markdown::kind_for_tag(name)) wanted.insert("span:" + name);
  for (const char c : std::string_view(more > 0 ? "abcdefghijklmnopqrstuvwxyz123456" : "")) add_tags(wanted, name + c, more - 1);
}

TEST(WideJob, ReachesEveryNodeKindAndSyntaxOfTheBuiltInCodec) {
  std::set<std::string> wanted;
  for (std::size_t kind = 0; kind < kKindCount; ++kind) wanted.emplace(info(static_cast<Kind>(kind)).name);
  add_tags(wanted, "", 4);
  for (const std::string& reached : syntax_reached()) wanted.erase(reached);
  EXPECT_THAT(wanted, IsEmpty());
}

}  // namespace
}  // namespace markproof
