#include "jobs/corpus/coverage.hpp"

#include <algorithm>
#include <bitset>
#include <set>

#include "base/clipped.hpp"
#include "base/text.hpp"
#include "codec/markdown/markdown.hpp"

namespace markproof::corpus {

namespace {

using confluence::EventKind;

constexpr std::string_view kRawHtmlBlock = "raw-html-block";
constexpr std::string_view kRawHtmlInline = "raw-html-inline";

// A construct is there if a top-level block holds a node of its kind, with its attribute, and is spelled its way.
struct Construct {
  std::string_view name;
  Kind kind;
  std::string_view attribute;  // "name" or "name=value"
  std::string_view start;      // of the block's source
  std::string_view spelling;   // anywhere in the block's source
};

constexpr std::array kConstructs = std::to_array<Construct>({
    {"atx-heading", Kind::Heading, "", "#"},
    {"setext-heading", Kind::Heading, "", "", "\n=="},
    {"heading-1", Kind::Heading, "level=1"},
    {"heading-2", Kind::Heading, "level=2"},
    {"heading-3", Kind::Heading, "level=3"},
    {"heading-4", Kind::Heading, "level=4"},
    {"heading-5", Kind::Heading, "level=5"},
    {"heading-6", Kind::Heading, "level=6"},
    {"thematic-break", Kind::ThematicBreak},
    {"indented-code", Kind::CodeBlock, "", "    "},
    {"backtick-fence", Kind::CodeBlock, "", "```"},
    {"tilde-fence", Kind::CodeBlock, "", "~~~"},
    {"info-string", Kind::CodeBlock, "info"},
    {"html-block", Kind::HtmlBlock},
    {"html-comment", Kind::HtmlBlock, "", "<!--"},
    {"link-definition", Kind::Definition},
    {"paragraph", Kind::Paragraph},
    {"block-quote", Kind::Quote},
    {"nested-quote", Kind::Quote, "", "", "> >"},
    {"dash-list", Kind::List, "", "- "},
    {"star-list", Kind::List, "", "* "},
    {"plus-list", Kind::List, "", "+ "},
    {"ordered-list", Kind::List, "start"},
    {"parenthesis-list", Kind::List, "start", "1)"},
    {"loose-list", Kind::List, "loose"},
    {"nested-list", Kind::List, "", "- ", "\n  - "},
    {"open-task", Kind::Item, "checked=false"},
    {"done-task", Kind::Item, "checked=true"},
    {"table", Kind::Table},
    {"table-alignment", Kind::Cell, "align"},
    {"table-escaped-pipe", Kind::Table, "", "", "\\|"},
    {"backslash-escape", Kind::Paragraph, "", "", "\\*"},
    {"named-entity", Kind::Paragraph, "", "", "&amp;"},
    {"numeric-entity", Kind::Paragraph, "", "", "&#"},
    {"tab", Kind::Text, "", "", "\t"},
    {"code-span", Kind::Code},
    {"double-backtick-code-span", Kind::Code, "", "", "`` "},
    {"star-emphasis", Kind::Emphasis, "", "", "*"},
    {"underscore-emphasis", Kind::Emphasis, "", "", "_"},
    {"star-strong", Kind::Strong, "", "", "**"},
    {"underscore-strong", Kind::Strong, "", "", "__"},
    {"strikethrough", Kind::Strikethrough, "", "", "~~"},
    {"inline-link", Kind::Link, "", "", "]("},
    {"link-title", Kind::Link, "title"},
    {"full-reference", Kind::LinkReference, "", "", "]["},
    {"collapsed-reference", Kind::LinkReference, "", "", "][]"},
    {"image", Kind::Image},
    {"image-reference", Kind::ImageReference},
    {"autolink", Kind::Link, "", "", "<http"},
    {"bare-link", Kind::Link, "bare", "", "http"},
    {"bare-www-link", Kind::Link, "bare", "", "www."},
    {"bare-email", Kind::Link, "bare", "", "@"},
    {"inline-html", Kind::Html},
    {"backslash-break", Kind::Break, "", "", "\\\n"},
    {"two-space-break", Kind::Break, "", "", "  \n"},
    {"footnote", Kind::FootnoteReference},
});

// Storage constructs share node kinds, so each is known by its markup.
constexpr std::array kStorageConstructs = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"adf-extension", "<ac:adf-extension"},
    {"attachment", "<ri:attachment"},
    {"blog-link", "<ri:blog-post"},
    {"caption", "<ac:caption"},
    {"colgroup", "<colgroup"},
    {"comment-marker", "<ac:inline-comment-marker"},
    {"date", "<time"},
    {"emoticon", "<ac:emoticon"},
    {"layout", "<ac:layout"},
    {"local-id", "local-id="},
    {"macro-parameter", "<ac:parameter"},
    {"mention", "<ri:user"},
    {"merged-cell", "rowspan="},
    {"page-link", "<ri:page"},
    {"placeholder", "<ac:placeholder"},
    {"plain-text-body", "<ac:plain-text-body"},
    {"plain-text-link-body", "<ac:plain-text-link-body"},
    {"rich-text-body", "<ac:rich-text-body"},
    {"task", "<ac:task-list"},
});

constexpr std::array kLowerings{EventKind::FrontMatter, EventKind::Definition, EventKind::Footnote,
                                EventKind::Math,        EventKind::Html,       EventKind::Rewritten};

using Shown = std::set<std::string>;

std::string item_name(std::string_view group, std::string_view name) { return fmt::format("{}.{}", group, name); }

bool has_attribute(const Node& node, std::string_view wanted) {
  const std::size_t equals = wanted.find('=');
  if (equals == std::string_view::npos) return wanted.empty() || node.attributes.has(wanted);
  return node.attributes.get(wanted.substr(0, equals)) == wanted.substr(equals + 1);
}

void find_constructs(const Node& block, Shown& shown) {
  const std::string source = block.origin ? replace_all(block.origin->head, "\r\n", "\n") : "";
  for (const Construct& construct : kConstructs) {
    if (!source.starts_with(construct.start) || !source.contains(construct.spelling)) continue;
    bool found = false;
    for_each_node(block, [&](const Node& node) {
      found = found || (node.kind == construct.kind && has_attribute(node, construct.attribute));
    });
    if (found) shown.insert(item_name("markdown", construct.name));
  }
  const auto wraps = [](const Node& node) { return node.kind == Kind::Text && node.text.contains('\n'); };
  if (std::ranges::any_of(block.children, wraps)) shown.insert("markdown.soft-break");
}

std::vector<std::string> list_coverage_items() {
  std::vector<std::string> items;
  items.reserve(kKindCount);
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    items.push_back(item_name("kinds", info(static_cast<Kind>(kind)).name));
  }
  for (const std::string_view path : {confluence::name_of(EventKind::RawBlock),
                                      confluence::name_of(EventKind::RawInline), kRawHtmlBlock, kRawHtmlInline}) {
    items.push_back(item_name("fallbacks", path));
  }
  for (const EventKind kind : kLowerings) items.push_back(item_name("lowerings", confluence::name_of(kind)));
  for (const Construct& construct : kConstructs) items.push_back(item_name("markdown", construct.name));
  items.emplace_back("markdown.soft-break");
  for (const auto& [name, markup] : kStorageConstructs) items.push_back(item_name("storage", name));
  return items;
}

}  // namespace

const std::vector<std::string>& coverage_items() {
  static const std::vector<std::string> items = list_coverage_items();
  return items;
}

std::optional<Inventory> Inventory::of(CaseKind kind, std::string_view source, bool with_lowerings) {
  Inventory found;
  const bool is_page = kind == CaseKind::Page;
  auto document = is_page ? confluence::read(source, &found.events) : markdown::read(source, Mode::Preserving);
  if (!document) return std::nullopt;
  found.document = *std::move(document);
  if (!is_page && with_lowerings) std::ignore = confluence::read_markdown(source, &found.events);
  for (const confluence::Event& event : found.events) {
    if (is_fallback(event.kind))
      found.fallbacks.push_back({confluence::name_of(event.kind), event.line, event.message});
  }
  if (is_page) return found;
  for (const Node& block : found.document.children) {
    for_each_node(block, [&](const Node& node) {
      if (node.kind != Kind::Html && node.kind != Kind::HtmlBlock) return;
      found.fallbacks.push_back({node.kind == Kind::Html ? kRawHtmlInline : kRawHtmlBlock,
                                 block.origin ? block.origin->line : 0,
                                 json_quote(clipped(node.text, 40)) + " is kept as raw HTML"});
    });
  }
  return found;
}

void count_coverage(CaseKind kind, std::string_view source, const Inventory& fixture, Tally& tally) {
  Shown shown;
  std::bitset<kKindCount> kinds;
  for_each_node(fixture.document, [&](const Node& node) { kinds.set(static_cast<std::size_t>(node.kind)); });
  for (std::size_t at = 0; at < kKindCount; ++at) {
    if (kinds[at]) shown.insert(coverage_items()[at]);
  }
  for (const Fallback& event : fixture.fallbacks) shown.insert(item_name("fallbacks", event.path));
  for (const confluence::Event& event : fixture.events) {
    if (!is_fallback(event.kind)) shown.insert(item_name("lowerings", confluence::name_of(event.kind)));
  }
  if (kind == CaseKind::PageMarkdown) {
    for (const Node& block : fixture.document.children) find_constructs(block, shown);
  } else {
    for (const auto& [name, markup] : kStorageConstructs) {
      if (source.contains(markup)) shown.insert(item_name("storage", name));
    }
  }
  for (const std::string& item : shown) ++tally[std::string(kCoveragePrefix) + item];
}

}  // namespace markproof::corpus
