// The protocol's reader, and what the external codec does that no run shows from outside.
#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <unistd.h>

#include <array>

#include "base/files.hpp"
#include "codec/external/protocol.hpp"
#include "codec/open/open_codec.hpp"

namespace markproof {
namespace {

using external::parse_hello;
using external::parse_reply;
using testing::HasSubstr;

DocumentPtr document_from(const std::string& json) { return parse_reply("{\"document\":" + json + "}")->document; }

TEST(Protocol, DocumentsAreEqualWhenTheirJsonIsKeyOrderAside) {
  const DocumentPtr one = document_from(R"({"a": 1, "b": [{"c": "\u00e9", "d": null}]})");
  EXPECT_TRUE(one->equals(*document_from(R"({"b":[{"d":null,"c":"é"}],"a":1.0})")));
  EXPECT_FALSE(one->equals(*document_from(R"({"a":2,"b":[{"c":"é","d":null}]})")));
  EXPECT_FALSE(document_from("[1,2]")->equals(*document_from("[2,1]")));
}

TEST(Protocol, ADocumentGoesBackAsItCame) {
  for (const std::string json : {R"({"z":"\ud83d","a":["\\ud83d","😀\ude00"]})", R"(["[",{},[],"{",0.5,-1])"}) {
    std::string sent;
    external::append_document(sent, *document_from(json));
    EXPECT_EQ(sent, json);
  }
  EXPECT_FALSE(document_from(R"("\ud83d")")->equals(*document_from(R"("\ud83e")")));
}

TEST(Protocol, WhatOneCaseCanCauseIsAFaultAndTheRestAnError) {
  EXPECT_THAT(parse_reply(R"({"text":"\ud83d"})")->fault->message, HasSubstr("lone surrogate"));
  const std::string deep = std::string(2000, '[') + std::string(2000, ']');
  EXPECT_THAT(parse_reply("{\"document\":" + deep + "}")->fault->message, HasSubstr("1024"));
  for (const char* line : {R"({"text":1})", R"({"document")", R"({"document":1,"segmentEnds":["1"]})", "[]"}) {
    EXPECT_FALSE(parse_reply(line)) << line;
  }
  EXPECT_THAT(parse_hello(R"({"protocol":2,"calls":["parse"]})").error().message, HasSubstr("version 2"));
}

TEST(Protocol, AnyDamagedReplyIsRefusedOrReadsBack) {
  EXPECT_TRUE(rc::check([](const std::vector<std::pair<std::uint8_t, char>>& edits) {
    std::string line = R"({"document":{"a":["\ud83d\ude00\ud83d",1.5,null]},"segmentEnds":[1],"stateKey":"k"})";
    for (std::size_t index = 0; index < std::min<std::size_t>(edits.size(), 2); ++index) {
      line[edits[index].first % line.size()] = edits[index].second;
    }
    const auto reply = parse_reply(line);
    if (reply && reply->document) RC_ASSERT(reply->document->equals(*document_from(reply->document->json())));
  }));
}

class ExternalCodecTest : public testing::Test {
 protected:
  Codec& open(std::string_view module) {
    EXPECT_TRUE(write_file(path_, module));
    opened_ = open_codec({.name = path_}).value();
    return *opened_.codec;
  }
  void TearDown() override { std::filesystem::remove(path_); }

 private:
  std::string path_ = fmt::format("{}/codec-{}.mjs", testing::TempDir(), getpid());
  OpenedCodec opened_;
};

TEST_F(ExternalCodecTest, ACheckpointOutlivesACrash) {
  Codec& codec = open(R"(export function parseSlice(source, { previous }) {
    if (source.endsWith("!")) process.exit(1);
    return { document: [...(previous?.document ?? []), source], segmentEnds: [] };
  })");
  const Snapshot first = *codec.parse_slice(std::array{SliceRequest{"a", nullptr, true}})->front();
  const Snapshot second = *codec.parse_slice(std::array{SliceRequest{"ab", &first, true}})->front();
  const auto results = *codec.parse_slice(
      std::array{SliceRequest{"abc", &second}, SliceRequest{"ab!", &second}, SliceRequest{"abd", &second}});
  EXPECT_EQ(results[0]->document->json(), R"(["a","ab","abc"])");
  EXPECT_EQ(results[1].error().type, Fault::Type::Crashed);
  EXPECT_EQ(results[2]->document->json(), R"(["a","ab","abd"])");
}

TEST_F(ExternalCodecTest, StorageCallsCarryTheBaseAndAnOversizedReplyCostsOneInput) {
  Codec& codec = open(R"(export const storageToMarkdown = (page) => (page === "big" ? "x".repeat(2 ** 26) : page + "!");
    export const markdownToStorage = (markdown, base) => `${markdown} on ${base}`;)");
  const auto pages =
      *codec.push(Call::MarkdownToStorage, std::array{StorageRequest{"a", "b"}, StorageRequest{"a", {}}});
  EXPECT_EQ(*pages[0], "a on b");
  EXPECT_EQ(*pages[1], "a on undefined");
  const auto texts = *codec.transform(Call::StorageToMarkdown, std::array<std::string_view, 2>{"big", "é"});
  EXPECT_THAT(texts[0].error().message, HasSubstr("64 MiB"));
  EXPECT_EQ(*texts[1], "é!");
}

}  // namespace
}  // namespace markproof
