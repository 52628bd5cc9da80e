#include "codec/document/json.hpp"

#include <gmock/gmock.h>

#include "codec/markdown/markdown.hpp"

namespace markproof {
namespace {

std::string document_of(const std::string& blocks) {
  return R"({"version":1,"type":"document","children":[)" + blocks + "]}";
}

TEST(Json, HasOneSpelling) {
  EXPECT_EQ(write_json(markdown::read("# a").value()),
            document_of(R"({"type":"heading","attributes":{"level":"1"},"children":[{"type":"text","text":"a"}]})"));
}

TEST(Json, ReadsWhatOtherProgramsWouldWrite) {
  const auto document = read_json(
      "\xEF\xBB\xBF" +
      document_of(
          R"({"children":[{"text":"a","type":"text"},)"
          R"({"type":"text","text":""},{"type":"text","text":"b"}],"attributes":{"level":2},"type":"heading"})") +
      "\r\n");
  EXPECT_EQ(document.value(), markdown::read("## ab").value());
  EXPECT_EQ(read_json(R"({"version":1.0,"type":"document","children":[{"type":"heading","attributes":{"level":2.0}}]})")
                .value(),
            markdown::read("##").value());
}

TEST(Json, ErrorsNameThePath) {
  for (const auto& [json, message] : std::initializer_list<std::pair<std::string, const char*>>{
           {"{\n\"a\":}", "line 2, column 5"},
           {R"({"version":2,"type":"document"})", "has version 2"},
           {"[]", "no \"version\""},
           {document_of(R"({"type":"para"})"), "$.children[0].type: there is no kind of node called \"para\""},
           {document_of(R"({"type":"text","text":"a"})"), "a document cannot hold a text"},
           {document_of(R"({"type":"paragraph","text":"a"})"), "a paragraph has no key \"text\""},
           {document_of(R"({"type":"heading"})"), "\"level\" is missing"},
           {document_of(R"({"type":"heading","attributes":{"level":7}})"), "attributes.level: \"7\" is not one of"},
           {document_of(R"({"type":"quote","attributes":{"id":"1"}})"), "a quote has no attribute \"id\""},
           {document_of(R"({"type":"codeBlock","text":"a","text":"b"})"), "\"text\" appears twice"},
           {std::string(100000, '[') + std::string(100000, ']'), "deeper than the limit"},
       }) {
    EXPECT_THAT(read_json(json).error().message, testing::HasSubstr(message));
  }
}

TEST(Json, ADifferenceIsTheFirstNodeThatDiffers) {
  EXPECT_EQ(
      first_difference(markdown::read("a\n\n> b").value(), markdown::read("a\n\n> c").value()),
      R"(children[1].children[0].children[0]: expected {"type":"text","text":"b"}, got {"type":"text","text":"c"})");
}

}  // namespace
}  // namespace markproof
