// The rules on previews and edits. Each has a planted fault that no other rule catches.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "codec/builtin/builtin_codec.hpp"
#include "jobs/reference/reading.hpp"
#include "planted_codec.hpp"

namespace markproof {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Shows = std::function<std::string(std::string_view)>;

std::string rendered(std::string_view text) {
  return reference::html_of_markdown(text, {Feature::Tables, Feature::Html});
}

// The plainest preview that is right: it shows the text up to the last blank line.
std::string finished_blocks(std::string_view text) { return rendered(text.substr(0, text.rfind("\n\n") + 1)); }

// Its JSON is no string of HTML, so that only toHtml shows it.
struct Page final : CodecDocument {
  explicit Page(std::string text) : html(std::move(text)) {}
  [[nodiscard]] bool equals(const CodecDocument& other) const override { return json() == other.json(); }
  [[nodiscard]] std::string json() const override { return R"({"html":)" + json_quote(html) + "}"; }
  std::string html;
};

struct Renderer final : Codec {
  Calls calls{Call::Parse, Call::Preview, Call::ToHtml};
  Shows preview = finished_blocks;
  Shows strict = rendered;
  std::function<bool(const TextEdit&)> misses_edit = [](const TextEdit&) { return false; };
  bool takes_halves = false;

  [[nodiscard]] Capabilities capabilities() const override { return {.calls = calls, .takes_halves = takes_halves}; }

  static DocumentPtr page(std::string html) { return std::make_shared<Page>(std::move(html)); }
  template <typename Input>
  static auto each(std::span<const Input> inputs, const auto& answer) {
    std::vector<Outcome<decltype(answer(inputs[0]))>> outcomes;
    for (const Input& input : inputs) outcomes.emplace_back(answer(input));
    return outcomes;
  }

  Batch<std::string> transform(Call call, std::span<const std::string_view> texts) override {
    return each(texts, call == Call::Preview ? preview : strict);
  }
  Batch<DocumentPtr> read(Call call, std::span<const std::string_view> texts) override {
    return each(texts, [&](std::string_view text) { return page((call == Call::Preview ? preview : strict)(text)); });
  }
  Batch<std::string> write(Call /*call*/, std::span<const DocumentPtr> documents) override {
    return each(documents, [](const DocumentPtr& document) { return static_cast<const Page&>(*document).html; });
  }
  Batch<Snapshot> parse_slice(std::span<const SliceRequest> requests) override {
    return each(requests,
                [&](const SliceRequest& one) { return Snapshot{page((one.partial ? preview : strict)(one.source))}; });
  }
  Batch<Replay> replay(std::span<const ReplayRequest> requests) override {
    return each(requests, [&](const ReplayRequest& one) {
      std::string text;
      for (const std::string_view chunk : one.chunks) text += chunk;
      return Replay{{Snapshot{page(preview(text))}}, page(strict(text))};
    });
  }
  Batch<DocumentPtr> reparse(std::span<const ReparseRequest> requests) override {
    return each(requests, [&](const ReparseRequest& one) {
      std::string text(one.source);
      for (const TextEdit& edit : one.edits) {
        if (!misses_edit(edit)) text.replace(std::min(edit.from, text.size()), edit.to - edit.from, edit.text);
      }
      return page(strict(text));
    });
  }
};

Job previews_of(const std::vector<std::string>& sources) {
  Job job = job_of_sources(sources);
  job.dialect = {Feature::Tables, Feature::Html};
  job.half = "stream";
  job.rules["markdown-preview-leaks"] = true;
  return job;
}

const std::vector<std::string> kPreviewed{"a",          "max_len",       "a\n- a", "**a** a",
                                          "[a](b/c) a", "[a]\n\n[a]: b", "é",      "a|a\n-|-"};

// The findings are the same in every way of streaming.
std::vector<Finding> found_in_every_style(const Job& job, const Shows& preview, const Shows& strict = rendered) {
  std::optional<std::vector<Finding>> found;
  for (const Calls calls : {Calls{Call::Parse, Call::Preview, Call::ToHtml}, Calls{Call::Render, Call::Preview},
                            Calls{Call::ParseSlice, Call::ToHtml}, Calls{Call::OpenStream, Call::ToHtml}}) {
    Renderer codec;
    codec.calls = calls;
    codec.preview = preview;
    codec.strict = strict;
    const std::vector<Finding> findings = check_all(job, codec).findings;
    EXPECT_EQ(findings, found.value_or(findings));
    found = findings;
  }
  return *found;
}

std::vector<std::string> lines_for(const std::vector<Finding>& findings) {
  std::vector<std::string> lines;
  lines.reserve(findings.size());
  for (const Finding& one : findings)
    lines.push_back(one.rule.substr(one.rule.rfind('-') + 1) + " " + one.identity + ": " + one.signature);
  return lines;
}

TEST(Previews, ShowingOnlyFinishedBlocksPasses) {
  EXPECT_THAT(found_in_every_style(previews_of(kPreviewed), finished_blocks), IsEmpty());
}

TEST(Previews, OnlySettledSeesBlocksThatAreRenderedApart) {
  const auto apart = [](std::string_view text) {
    std::string html;
    for (auto end = text.find("\n\n"); end != std::string_view::npos; end = text.find("\n\n")) {
      html += rendered(text.substr(0, end));
      text.remove_prefix(end + 2);
    }
    return html;
  };
  EXPECT_THAT(lines_for(found_in_every_style(previews_of(kPreviewed), apart)),
              ElementsAre(HasSubstr(R"(settled "[a]\n\n[a]: b")")));
}

TEST(Previews, OnlyInventsSeesACloserThatShows) {
  const auto repair = [](std::string_view text) {
    return text.ends_with("_l") ? rendered(concat({text, "_"})) : finished_blocks(text);
  };
  const std::vector<Finding> found = found_in_every_style(previews_of(kPreviewed), repair);
  EXPECT_THAT(lines_for(found), ElementsAre(R"(invents "max_len": a stray _ shows)"));
  EXPECT_EQ(found.at(0).detail, R"(the preview of "max_l" shows "max_l_", where a strict parse shows "max_l")");
}

TEST(Previews, AStreamThatEndsWithItsLastPreviewCannotVouchForIt) {
  Renderer codec;
  codec.calls = {Call::OpenStream, Call::ToHtml};
  codec.preview =
      codec.strict = [](std::string_view text) { return rendered(text.ends_with("_l") ? concat({text, "_"}) : text); };
  EXPECT_THAT(rules_in(check_all(previews_of({"max_len"}), codec)), testing::Contains("markdown-preview-invents"));
}

TEST(Previews, OnlyFlashesSeesADashMakeAHeading) {
  EXPECT_THAT(lines_for(found_in_every_style(previews_of({"a", "a\n- a", "a\n---"}), rendered)),
              ElementsAre(R"(flashes "a\n- a": text flashes as <h2>)"));
}

TEST(Previews, OnlyLettersSeesALossThatTheCodecAgreesWithItselfAbout) {
  const auto strict = [](std::string_view text) { return replace_all(rendered(text), "é", "."); };
  const auto preview = [](std::string_view text) { return replace_all(finished_blocks(text), "é", "."); };
  EXPECT_THAT(lines_for(found_in_every_style(previews_of(kPreviewed), preview, strict)),
              ElementsAre(R"(letters "é": letters are lost)"));
}

TEST(Previews, OnlyWithholdsSeesPreviewsThatAreBlankWhileTextArrives) {
  const auto blank = [](std::string_view text) { return text.ends_with("\n\n") ? rendered(text) : ""; };
  EXPECT_THAT(lines_for(found_in_every_style(previews_of({"a"}), blank)),
              ElementsAre(R"(withholds "a": finished text does not show)"));
}

TEST(Previews, OnlyLeaksSeesRawMarkersAndIsOffByDefault) {
  Job job = previews_of({"a", "**a** a"});
  EXPECT_THAT(lines_for(found_in_every_style(job, rendered)), ElementsAre(R"(leaks "**a** a": a raw * shows)"));
  job.rules.clear();
  EXPECT_THAT(found_in_every_style(job, rendered), IsEmpty());
}

TEST(Previews, HalfALinkLeaksThoughItsTextIsRight) {
  const auto close = [](std::string_view text) {
    return text.ends_with("(b/") ? rendered(concat({text, ")"})) : finished_blocks(text);
  };
  Job job = previews_of({"[a](b/c)"});
  job.rules["markdown-preview-flashes"] = false;
  EXPECT_THAT(lines_for(found_in_every_style(job, close)), ElementsAre(R"x(leaks "[a](b/c)": half a link is live)x"));
}

TEST(Previews, DocumentsThatCannotBeSeenAreStillHeldToTheStrictParse) {
  Renderer codec;
  codec.calls = {Call::OpenStream};
  codec.preview = [](std::string_view) { return "nothing to see"; };
  EXPECT_THAT(rules_in(check_all(previews_of({"a"}), codec)), ElementsAre("markdown-preview-settled"));
}

TEST(Previews, AreCutBetweenSurrogatesOnlyForACodecThatTakesThem) {
  Renderer codec;
  codec.preview = [](std::string_view text) { return check_utf8(text) ? finished_blocks(text) : "undefined"; };
  EXPECT_THAT(check_all(previews_of({"😀"}), codec).findings, IsEmpty());
  codec.takes_halves = true;
  EXPECT_THAT(rules_in(check_all(previews_of({"😀"}), codec)), testing::Contains("markdown-preview-invents"));
}

TEST(Edits, EveryDeletionAndInsertionIsComparedWithAFreshParse) {
  Renderer codec;
  codec.calls = {Call::Reparse};
  const Job job = previews_of({"ab cd\nef"});
  RangeResult right = check_all(job, codec);
  EXPECT_THAT(right.findings, IsEmpty());
  // 8 characters, 2 more words and 2 lines. The longer ones are also deleted and put back.
  EXPECT_EQ(right.tally["edits_tried"], 2 * 8 + 3 * 4);

  codec.misses_edit = [](const TextEdit& edit) { return edit.text == "cd"; };
  EXPECT_THAT(check_all(job, codec).findings.at(0).detail, HasSubstr(R"(after inserting "cd" at byte 3)"));
  codec.misses_edit = [](const TextEdit& edit) { return edit.to - edit.from == 6; };
  EXPECT_THAT(check_all(job, codec).findings.at(0).detail, HasSubstr(R"(after deleting "ab cd\n" at byte 0)"));
  EXPECT_THAT(rules_in(check_all(job_of_file("ab cd\nef"), codec)), ElementsAre("markdown-edit"));
}

TEST(Discernment, ACodecThatGivesOneDocumentForAllTextIsRefused) {
  for (const Call call : {Call::Parse, Call::ParseSlice, Call::OpenStream, Call::Reparse}) {
    Renderer codec;
    codec.calls = {call};
    codec.preview = codec.strict = [](std::string_view) { return "<p></p>"; };
    EXPECT_THAT(error_of(job_of_sources({"a"}), codec), HasSubstr(concat({name_of(call), " gives one document"})));
  }
}

TEST(Discernment, SoIsAnEqualityThatLeavesOutTheText) {
  Job job = round_trips_of({"a"});
  job.equality.ignore_keys = {"text"};
  EXPECT_THAT(error_of(job, *make_builtin_codec()), HasSubstr("[equality] leaves out the key that holds the text"));
}

}  // namespace
}  // namespace markproof
