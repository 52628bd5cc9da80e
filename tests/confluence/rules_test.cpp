// R1 to R4 and the metrics' gates, on random pages and on the shared ones.
#include "confluence/rules.hpp"

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "confluence/random_page.hpp"
#include "support/shared_data.hpp"

namespace markproof::confluence::testing {
namespace {

std::vector<std::filesystem::path> shared_files(std::string_view folder, std::string_view extension) {
  return find_files(shared_data() / folder, {extension}).value();
}

// By name: the pages, then the small inputs.
std::map<std::string, std::string> shared_pages() {
  std::map<std::string, std::string> pages;
  for (const auto& path : shared_files("confluence", ".xhtml")) pages[path] = read_file(path).value();
  const auto inputs = nlohmann::json::parse(read_file(shared_data() / "confluence/small-inputs.json").value());
  for (const auto& [name, storage] : inputs.items()) pages[name] = storage;
  return pages;
}

TEST(ConfluenceRules, RandomPagesComeBack) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    const std::string page = RandomPage(seed).page();
    ASSERT_EQ(unedited_fault(page), "") << "seed " << seed << ": " << page;
  }
}

TEST(ConfluenceRules, EditsOfRandomPagesWin) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const std::string page = RandomPage(seed).page();
    ASSERT_EQ(edited_fault(page, 1 + page.size() / 1000, seed), "") << "seed " << seed << ": " << page;
  }
}

TEST(ConfluenceRules, SharedPagesComeBack) {
  REQUIRE_SHARED_DATA();
  const auto pages = shared_pages();
  EXPECT_EQ(pages.size(), 149 + 62);
  for (const auto& [name, page] : pages) EXPECT_EQ(unedited_fault(page), "") << name;
}

// Of a long page, a sample: `markproof corpus` tries them all.
TEST(ConfluenceRules, EditsOfSharedPagesWin) {
  REQUIRE_SHARED_DATA();
  for (const auto& [name, page] : shared_pages()) EXPECT_EQ(edited_fault(page, 1 + page.size() / 500), "") << name;
}

TEST(ConfluenceRules, MarkdownCarriesEachSharedPageByItself) {
  REQUIRE_SHARED_DATA();
  for (const auto& [name, page] : shared_pages()) {
    const std::string exported = to_markdown(page).value();
    const Metrics alone = measure(page, to_storage(exported, std::nullopt, Mode::Normalising).value()).value();
    EXPECT_GE(alone.text.value(), 0.995) << name;
    EXPECT_GE(alone.structure.value(), 0.97) << name;
    const Metrics attached = measure(page, to_storage(exported, page, Mode::Normalising).value()).value();
    EXPECT_EQ(attached.identity.lost + attached.provenance.lost, 0) << name;
    for (const char* noise : {"local-id", "macro-id", "ac:ref", "<col", "confluence-raw:"}) {
      EXPECT_TRUE(!exported.contains(noise) || visible_text(page)->contains(noise)) << name << " shows " << noise;
    }
  }
}

TEST(ConfluenceRules, CloudPagesAreExportedAsMarkdownAndNotAsXml) {
  REQUIRE_SHARED_DATA();
  std::size_t all = 0;
  std::size_t raw = 0;
  for (const auto& path : shared_files("confluence/querypie", ".xhtml")) {
    const std::string page = read_file(path).value();
    all += visible_text(page)->size();
    const Node document = read(page).value();
    for_each_node(document, [&](const Node& node) {
      if (node.attributes.get("info") == "confluence-xml") raw += visible_text(node.text)->size();
      if (node.text == "confluence:xml") raw += visible_text(node.attributes.get("source"))->size();
    });
  }
  EXPECT_GT(all, 50'000);
  EXPECT_LE(raw * 50, all);
}

// Any Markdown is pushed as well-formed storage that reads back as the lowered document.
TEST(ConfluenceRules, SpecExamplesAndSharedMarkdownCanBePushed) {
  REQUIRE_SHARED_DATA();
  std::vector<std::string> sources;
  for (const auto& path : shared_files("confluence", ".md")) sources.push_back(read_file(path).value());
  for (const auto& path : shared_files("markdown", ".json")) {
    for (const auto& example : nlohmann::json::parse(read_file(path).value())) sources.push_back(example["markdown"]);
  }
  EXPECT_EQ(sources.size(), 81 + 1353);
  for (const std::string& source : sources) {
    EXPECT_EQ(markdown::write(markdown::read(source, Mode::Preserving).value(), Mode::Preserving), source);
    const Node document = markdown::read(source).value();
    EXPECT_TRUE(markdown::read(markdown::write(document)).value() == document) << source;
    EXPECT_EQ(pushed_fault(source), "") << source;
  }
}

}  // namespace
}  // namespace markproof::confluence::testing
