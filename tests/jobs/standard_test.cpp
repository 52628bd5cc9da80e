// What the standard space promises, and the dialects that choose from it.
#include <gmock/gmock.h>

#include <set>

#include "base/text.hpp"
#include "codec/markdown/markdown.hpp"
#include "jobs/dialect/usage.hpp"
#include "jobs/parts/pins.hpp"
#include "jobs/parts/probe.hpp"
#include "jobs/parts/space_part.hpp"
#include "jobs/parts/standard_part.hpp"
#include "planted_codec.hpp"

namespace markproof {
namespace {

using testing::Contains;
using testing::IsEmpty;

StandardCases chosen_for(const Job& job) {
  const auto files = parse_space_files(job.parts.front()).value();
  return choose_standard_cases(Repertoire::read(files, job.dialect.value_or(Dialect::all())).value(), job.bound.size);
}

const StandardCases& default_cases() {
  static const StandardCases cases = chosen_for(shipped_job("standard"));
  return cases;
}

std::vector<std::string> texts_of(const std::vector<ChosenCase>& cases) {
  std::vector<std::string> texts;
  texts.reserve(cases.size());
  for (const ChosenCase& each : cases) texts.push_back(each.text);
  return texts;
}

// The name of a node's kind; ordered lists count as a kind of their own.
std::string kind_name(const Node& node) {
  return (node.attributes.has("start") ? "ordered " : "") + std::string(info(node.kind).name);
}

// "slot: text" for all text, "outer > inner" for each child and "left + right" for each pair of neighbours.
const std::set<std::string>& facts_of_the_default() {
  static const std::set<std::string> facts = [] {
    std::set<std::string> all;
    for (const ChosenCase& each : default_cases().sources) {
      const Node document = markdown::read(each.text).value();
      for_each_node(document, [&](const Node& node) {
        const std::string name = kind_name(node);
        all.insert(name + ": " + node.text);
        for (const auto& [field, value] : node.attributes) all.insert(concat({name, ".", field, ": ", value}));
        const Node* before = nullptr;
        for (const Node& child : node.children) {
          all.insert(child.kind == Kind::Text ? name + ": " + child.text : name + " > " + kind_name(child));
          if (before != nullptr) all.insert(kind_name(*before) + " + " + kind_name(child));
          before = &child;
        }
      });
    }
    return all;
  }();
  return facts;
}

std::vector<std::string> missing_from_the_default(std::vector<std::string> facts) {
  std::erase_if(facts, [](const std::string& fact) { return facts_of_the_default().contains(fact); });
  return facts;
}

TEST(Standard, HoldsOrdinarySyntaxFirstAndStaysWithinItsBudget) {
  const auto& [sources, documents, streams, shapes] = default_cases();
  EXPECT_LE(sources.size() + documents.size() + streams.size(), 30'000U);
  const std::vector<std::string> texts = texts_of(sources);
  EXPECT_EQ(std::set(texts.begin(), texts.end()).size(), texts.size());
  const std::set<std::string> first(texts.begin(), texts.begin() + 600);
  for (const char* text : {"*a*", "_a_", "**a**", "`a`", "## a", "[a](b \"c\")", "```js\na\n```", "~~a~~", "- [ ] a"}) {
    EXPECT_THAT(first, Contains(text));
  }
}

TEST(Standard, PutsEachSpecialCharacterSingleAndDoubledAtEachPlaceOfEachSlot) {
  std::vector<std::string> wanted;
  for (const std::string slot : {"paragraph", "emphasis", "strong", "link", "image", "link.url", "link.title",
                                 "codeBlock.info", "codeBlock", "cell", "heading"}) {
    for (const char special : std::string_view("*_`\\[]<>&!#()-+=.:|~$\"'")) {
      for (const std::string& c : {std::string(1, special), std::string(2, special)}) {
        for (const std::string& text : {c + "a", "a" + c + "b", "a" + c}) wanted.push_back(concat({slot, ": ", text}));
      }
    }
  }
  EXPECT_THAT(missing_from_the_default(wanted), IsEmpty());
}

TEST(Standard, HasEachPairOfNeighboursAndEachConstructInEachContainer) {
  const std::vector<std::string> blocks{"paragraph",    "heading",   "quote",         "list",
                                        "ordered list", "codeBlock", "thematicBreak", "table",
                                        "definition",   "htmlBlock", "mathBlock"};
  const std::vector<std::string> inlines{"emphasis", "strong",        "strikethrough", "code", "link",
                                         "image",    "linkReference", "break",         "html"};
  std::vector<std::string> wanted;
  for (const std::vector<std::string>* level : {&blocks, &inlines}) {
    for (const std::string& left : *level) {
      for (const std::string& right : *level) wanted.push_back(concat({left, " + ", right}));
    }
  }
  for (const std::string& block : blocks) {
    for (const char* container : {"quote", "item", "footnoteDefinition"})
      wanted.push_back(concat({container, " > ", block}));
  }
  for (const std::string& inner : inlines) {
    for (const char* container : {"heading", "cell", "emphasis", "strong", "strikethrough", "image"})
      wanted.push_back(concat({container, " > ", inner}));
  }
  EXPECT_THAT(missing_from_the_default(wanted), IsEmpty());
}

TEST(Standard, ASizeStartsWithTheCasesOfTheSizeBelow) {
  const std::vector<std::string> smaller = texts_of(chosen_for(shipped_job("standard", {.size = 7})).sources);
  std::vector<std::string> start = texts_of(default_cases().sources);
  ASSERT_LT(smaller.size(), start.size());
  start.resize(smaller.size());
  EXPECT_EQ(smaller, start);
}

TEST(Standard, SpendsNoCaseOutsideTheDialect) {
  const Job job = shipped_job("standard", {.size = 7, .dialect = "commonmark,tasks,-html"});
  Dialect used;
  for (const ChosenCase& each : chosen_for(job).sources) {
    const Dialect features = features_of(each.text, markdown::read(each.text).value());
    ASSERT_TRUE(job.dialect->covers(features)) << each.text;
    if (features.has(Feature::Tasks)) used.set(Feature::Tasks, true);
  }
  EXPECT_TRUE(used.has(Feature::Tasks));
}

TEST(Standard, GivesTheUsersOwnSyntaxTheSameCover) {
  Job job = shipped_job("standard", {.size = 7, .dialect = "commonmark"});
  job.parts.front().files.push_back({"mine.toml", R"(
    version = 1
    rules.inline = { cost = 2, forms = ["§§{inline+}§§"] }
    rules.block = { cost = 3, forms = ["!!! note\n    {blocks|    }"] })"});
  const std::vector<std::string> texts = texts_of(chosen_for(job).sources);
  const std::set<std::string> all(texts.begin(), texts.end());
  for (const char* text :
       {"§§a§§", "*§§a§§*", "§§*a*§§", "# §§a§§", "§§a§§`a`", "§§a*b§§", "`a§b`", "!!! note\n    > a"}) {
    EXPECT_TRUE(all.contains(text)) << text;
  }
}

TEST(Standard, FailsACodecThatDropsAllEmphasisOrAllTitles) {
  const auto drops_emphasis = [](Node& node) {
    if (node.kind == Kind::Emphasis && !node.children.empty()) node = Node(node.children.front());
  };
  const auto drops_titles = [](Node& node) { node.attributes.erase("title"); };
  const Job job = shipped_job("standard", {.size = 2, .half = "round-trip"});
  EXPECT_THAT(check_all(job, *make_planted_codec({})).findings, IsEmpty());
  EXPECT_THAT(sources_in(check_all(job, *make_planted_codec({.after_parse = drops_emphasis})), "markdown-meaning"),
              Contains("*a*"));
  EXPECT_THAT(sources_in(check_all(job, *make_planted_codec({.after_parse = drops_titles})), "markdown-meaning"),
              Contains("[a](b \"c\")"));
}

TEST(Dialects, EveryOneIsReadBackFromItsWords) {
  for (unsigned bits = 0; bits < 1U << kFeatureNames.size(); ++bits) {
    Dialect dialect;
    for (std::size_t at = 0; at < kFeatureNames.size(); ++at)
      dialect.set(static_cast<Feature>(at), (bits >> at & 1) != 0);
    ASSERT_EQ(Dialect::from_words(dialect.words()).value(), dialect);
  }
}

TEST(Dialects, ANamedOneThinsTheWideSpaceAndAProbedOneDoesNot) {
  Job job = shipped_job("wide", {.size = 3, .half = "round-trip", .dialect = "commonmark"});
  const auto has_strikethrough = [&] {
    const auto workload = workload_of(job);
    for (std::uint64_t index = 0; index < workload->size(); ++index) {
      if (const auto found = workload->case_at(index).value(); found && found->source == "~~a~~") return true;
    }
    return false;
  };
  EXPECT_FALSE(has_strikethrough());
  job.dialect_probed = true;
  EXPECT_TRUE(has_strikethrough());
}

std::vector<std::string> unread_by(Plant plant) {
  return Dialect::all().without(probe_dialect(*make_planted_codec(std::move(plant)), {}).value()).names();
}

TEST(Probe, AFeatureIsUnreadOnlyIfItIsTextOrRefused) {
  EXPECT_THAT(unread_by({}), IsEmpty());
  const auto escapes_tildes = [](std::string_view source) {
    return replace_all(replace_all(source, "\\~", "~"), "~", "\\~");
  };
  EXPECT_EQ(unread_by({.before_parse = escapes_tildes}), std::vector<std::string>{"strikethrough"});
  const auto refuses_tables = [](Node& node) {
    if (node.kind == Kind::Table) throw Refusal();
  };
  EXPECT_EQ(unread_by({.after_parse = refuses_tables}), std::vector<std::string>{"tables"});
}

TEST(Probe, LosingOrThrowingOnAFeatureDoesNotExcuseIt) {
  const auto mistreats = [](Node& node) {
    if (node.kind == Kind::Table) throw std::runtime_error("no");
    if (node.kind == Kind::Strikethrough) node = Node(node.children.front());
    node.attributes.erase("checked");
  };
  EXPECT_THAT(unread_by({.after_parse = mistreats}), IsEmpty());
}

TEST(JobEncoding, NewFieldsTravelAndAnOldJobEncodesAsItDid) {
  const std::string old =
      R"({"altered":false,"baseline":"","bound":{"blocks":2,"inline_tokens":2,"size":8},"case_filter":"","codec":)"
      R"({"command":"","deadline_seconds":10.0,"id":"","memory_mib":2048,"name":"markproof"},"equality":{"id_keys":[],)"
      R"("ignore_keys":[],"line_endings":false,"merge_text":false},"max_findings":100000,"name":"a","part":"stream",)"
      R"("parts":[{"files":[{"content":"b","name":"a.md"}],"kind":"files","settings":""}],"rules":{},"stream":)"
      R"({"all_chunkings":false,"all_chunkings_bytes":256,"lead_in":"","reparse_slack_bytes":0},"version":1})";
  Job job = decode_job(old).value();
  EXPECT_EQ(encode_job(job), old);
  job.dialect = Dialect{Feature::Math};
  job.html.sanitised = false;
  const Job sent = decode_job(encode_job(job)).value();
  EXPECT_EQ(sent.dialect, job.dialect);
  EXPECT_EQ(sent.html, job.html);
}

TEST(Pins, ASpaceCountsByWhatItSays) {
  const Job job = job_of_sources({"a"});
  Job commented = job;
  commented.parts.front().files.front().content += "\n# a note\n";
  EXPECT_EQ(pinned_settings(commented), pinned_settings(job));
  EXPECT_NE(pinned_settings(job_of_sources({"b"})), pinned_settings(job));
}

}  // namespace
}  // namespace markproof
