// The rules that save and reopen, on the built-in codec, the stock one and planted faults.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "codec/builtin/builtin_codec.hpp"
#include "codec/stock/stock_codec.hpp"
#include "jobs/rules/engine/difference.hpp"
#include "planted_codec.hpp"
#include "results/report/notes.hpp"

namespace markproof {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;

RangeResult gate_round_trips(Plant plant) {
  return check_all(shipped_job("gate", {.half = "round-trip"}), *make_planted_codec(std::move(plant)));
}

TEST(Gate, TheBuiltInCodecPasses) {
  RangeResult result = check_all(shipped_job("gate"), *make_builtin_codec());
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_EQ(result.tally["cases"], 9'533);
  EXPECT_EQ(result.tally["refused"], 0);
  EXPECT_THAT(run_notes(result.tally), IsEmpty());
}

TEST(Gate, TheStockCodecFailsAlikeHoweverTheIndexesAreSplit) {
  const Job job = shipped_job("gate");
  RangeResult whole = check_all(job, *make_stock_codec());
  EXPECT_EQ(whole.findings.size(), 108);
  EXPECT_THAT(sources_in(whole, "markdown-round-trip"), IsSupersetOf({"[https://a.b]", "- \n*", "1. <u>"}));
  EXPECT_THAT(run_notes(whole.tally), ElementsAre(HasSubstr("parsed to an empty document")));
  RangeResult split = check_all(job, *make_stock_codec(), 37);
  EXPECT_EQ(split.findings, whole.findings);
  split.tally["codec_calls"] = whole.tally["codec_calls"];
  EXPECT_EQ(split.tally, whole.tally);
}

TEST(Gate, CatchesATrailingBreakThatIsDropped) {
  const auto drop = [](Node& node) {
    if (!node.children.empty() && node.children.back().kind == Kind::Break) node.children.pop_back();
  };
  EXPECT_THAT(sources_in(gate_round_trips({.before_write = drop}), "markdown-round-trip"), Contains("# a<br/>"));
}

TEST(Gate, CatchesACarriageReturnThatIsReadDifferently) {
  const auto misread = [](std::string_view text) { return replace_all(replace_all(text, "\r\n", "\n"), "\r", " "); };
  const RangeResult result = gate_round_trips({.before_parse = misread});
  EXPECT_THAT(rules_in(result), ElementsAre("markdown-line-endings"));
  for (const Finding& finding : result.findings) ASSERT_EQ(finding.signature, "CR changes the document");
}

TEST(Gate, CatchesABareUrlThatIsWrittenToLinkDifferently) {
  const auto escape = [](std::string_view text) { return replace_all(text, "https://a.b.", "https://a.b\\."); };
  EXPECT_THAT(sources_in(gate_round_trips({.after_write = escape}), "markdown-round-trip"),
              Contains("https://a.b.\na"));
}

TEST(Gate, CatchesASerializerThatThrows) {
  const RangeResult result = gate_round_trips({.before_write = [](Node& node) {
    if (node.kind == Kind::Emoji) throw std::runtime_error("no emoji");
  }});
  EXPECT_THAT(rules_in(result), ElementsAre("markdown-throws"));
  EXPECT_EQ(result.findings.front().source, ":+1:");
  EXPECT_EQ(result.findings.front().detail, "serialize threw: no emoji");
}

TEST(Rules, ADetailGivesTheTextThePathAndBothValues) {
  const auto codec =
      make_planted_codec({.after_write = [](std::string_view text) { return replace_all(text, "b", ""); }});
  const Job job = round_trips_of({"ab"});
  const Finding finding = check_all(job, *codec).findings.at(0);
  EXPECT_EQ(finding.identity, R"("ab")");
  EXPECT_EQ(finding.signature, "text lost characters");
  EXPECT_EQ(finding.detail, R"(serialized as "a\n"; at children[0].children[0].text: expected "ab", got "a")");
  const auto workload = workload_of(job);
  const Explanation explained = workload->explain(**workload->case_at(0), *codec).value().at(0);
  EXPECT_EQ(explained.finding, finding);
  EXPECT_EQ(explained.serialized, "a\n");
}

TEST(Rules, EachFaultIsAFindingForExactlyItsCase) {
  const auto codec = make_planted_codec({
      .before_parse =
          [](std::string_view text) {
            if (text == "refused" || text == "written\n") throw Refusal();
            if (text == "crash") throw Fault{Fault::Type::Crashed, "signal 11"};
            if (text == "hang") throw Fault{Fault::Type::TimedOut, "no answer"};
            return std::string(text);
          },
      .before_write = [](Node& node) { node.text == "unwritable" ? throw Refusal() : void(); },
  });
  RangeResult result = check_all(round_trips_of({"fine", "refused", "crash", "hang", "written", "unwritable"}), *codec);
  std::vector<std::string> found;
  found.reserve(result.findings.size());
  for (const Finding& finding : result.findings) found.push_back(finding.rule + ": " + finding.signature);
  EXPECT_THAT(found,
              ElementsAre("markdown-throws: parse crashed", "markdown-throws: parse timed out",
                          "markdown-serialize: the second parse refused", "markdown-serialize: serialize refused"));
  EXPECT_EQ(result.tally["cases"], 5);
  EXPECT_EQ(result.tally["refused"], 1);
}

TEST(Rules, RandomIdsAreNamedWithTheSettingThatFixesThem) {
  const auto codec = make_planted_codec({.after_parse =
                                             [next = std::make_shared<int>()](Node& node) {
                                               if (node.kind == Kind::Paragraph)
                                                 node.attributes.set("uid", std::to_string(++*next));
                                             },
                                         .before_write = [](Node& node) { node.attributes.erase("uid"); }});
  Job job = round_trips_of({"a", "# a"});
  EXPECT_THAT(error_of(job, *codec), AllOf(HasSubstr("children[0].attributes.uid"), HasSubstr(R"(id_keys = ["uid"])")));
  job.equality.id_keys = {"uid"};
  RangeResult result = check_all(job, *codec);
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_EQ(result.tally["hidden_by_equality"], 1);
}

TEST(Rules, ARunInWhichNoRuleCanFailIsRefused) {
  EXPECT_THAT(error_of(shipped_job("gate", {.half = "stream"}), *make_stock_codec()),
              HasSubstr("markdown-stream: the codec has no parseSlice or openStream"));
}

TEST(Rules, RememberingAnswersSavesCallsAndChangesNoFinding) {
  Plant plant{.after_write = [](std::string_view text) { return replace_all(text, "\\#", "#"); }};
  RangeResult plain = gate_round_trips(plant);
  plant.capabilities.external = true;
  RangeResult remembered = gate_round_trips(plant);
  ASSERT_FALSE(plain.findings.empty());
  EXPECT_EQ(remembered.findings, plain.findings);
  EXPECT_LT(remembered.tally["codec_calls"], plain.tally["codec_calls"] * 9 / 10);
}

TEST(Equality, EachDeclarationHidesOnlyItsOwnDifference) {
  const auto equal = equal_as_declared;
  EXPECT_TRUE(equal(R"({"a":1,"b":2})", R"({"b":2,"a":1})", {}));
  EXPECT_TRUE(equal(R"([{"pos":1,"a":1}])", R"([{"a":1}])", {.ignore_keys = {"pos"}}));
  EXPECT_TRUE(equal(R"([{"id":7},{"ref":7}])", R"([{"id":9},{"ref":9}])", {.id_keys = {"id", "ref"}}));
  EXPECT_FALSE(equal(R"([{"id":7},{"ref":7}])", R"([{"id":9},{"ref":8}])", {.id_keys = {"id", "ref"}}));
  EXPECT_TRUE(equal(R"([{"text":"a"},{"text":"b"}])", R"([{"text":"ab"}])", {.merge_text = true}));
  EXPECT_FALSE(equal(R"([{"text":"a"},{"text":"b","bold":true}])", R"([{"text":"ab"}])", {.merge_text = true}));
  EXPECT_FALSE(equal(R"([{"type":"code","value":"a"},{"type":"code","value":"b"}])",
                     R"([{"type":"code","value":"ab"}])", {.merge_text = true}));
  EXPECT_TRUE(equal(R"(["a\r\nb\r"])", R"(["a\nb\n"])", {.line_endings = true}));
  EXPECT_FALSE(equal(R"(["a\r\nb\r"])", R"(["a\nb\n"])", {.merge_text = true}));
}

TEST(Signatures, NameALostNodeAndNotTheOneThatTakesItsPlace) {
  const std::string two = R"([{"type":"break"},{"type":"link"}])";
  EXPECT_EQ(find_difference(two, R"([{"type":"link"}])", {}).signature, "break is lost");
  EXPECT_EQ(find_difference(R"([{"type":"link"}])", two, {}).signature, "break is added");
  EXPECT_EQ(find_difference(two, R"([{"type":"code"},{"type":"link"}])", {}).signature, "break became code");
}

TEST(Equality, ALoneSurrogateIsStillFoundByPath) {
  EXPECT_EQ(find_difference(R"({"a":["\ud83c"]})", R"({"a":["\ud83d"]})", {}).path, "a[0]");
}

TEST(Wide, TheBuiltInCodecPassesAtASmallSize) {
  RangeResult result = check_all(shipped_job("wide", {.size = 7}), *make_builtin_codec());
  for (const Finding& finding : result.findings) ADD_FAILURE() << finding.identity << " " << finding.detail;
  EXPECT_EQ(result.tally["refused"], 0);
  EXPECT_GT(result.tally["documents"] * result.tally["reparses_checked"] * result.tally["kinds.strong"], 0);
}

}  // namespace
}  // namespace markproof
