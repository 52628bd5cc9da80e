#include "codec/markdown/markdown.hpp"

#include <algorithm>

#include "codec/markdown/read/parse.hpp"
#include "codec/markdown/read/reader.hpp"
#include "codec/markdown/reads_as.hpp"
#include "codec/markdown/syntax/bare_links.hpp"
#include "codec/markdown/syntax/layout.hpp"
#include "codec/markdown/write/preserve.hpp"
#include "codec/markdown/write/writer.hpp"

namespace markproof::markdown {

namespace {

// Whether the link's text, standing alone, is read as this link.
bool links_itself(const Node& link) {
  if (link.children.size() != 1) return false;
  const auto read = parse_leaf(link.children[0].text, Kind::Paragraph, nullptr);
  return read && read->children.size() == 1 && read->children[0] == link;
}

}  // namespace

Result<Node> read(std::string_view source, Mode mode) {
  Parsed parsed;
  Result<Node> document;
  if (auto done = parse_into(parsed, source, {.lines = mode == Mode::Preserving}); !done) {
    document = std::unexpected(std::move(done).error());
    return document;
  }
  document->children = std::move(parsed.blocks);
  if (mode == Mode::Preserving) attach_origins(*document, source, parsed.lines);
  return document;
}

bool reads_as(std::string_view source, const Node& document) {
  const std::vector<Node>& expected = document.children;
  std::size_t matched = 0;
  const BatchVisitor empty_the_matching = [&](std::vector<Node>& blocks) {
    while (matched < std::min(blocks.size(), expected.size()) && blocks[matched] == expected[matched])
      blocks[matched++] = {};
  };
  const DefinedLabels labels(document);
  Parsed parsed;
  if (!parse_into(parsed, source, {.known = &labels}, &empty_the_matching)) return false;
  if (matched != expected.size() || parsed.blocks.size() != matched) return false;
  // A late closing tag may have made an element of blocks that had matched.
  const bool stayed =
      std::ranges::all_of(parsed.blocks, [](const Node& block) { return block.kind == Kind::Document; });
  return stayed && Labels(parsed.defined.begin(), parsed.defined.end()) == labels.all();
}

std::string write(const Node& document, Mode mode) {
  if (mode == Mode::Preserving) return write_preserving(document);
  DefinedLabels labels(document);
  return write_blocks(document.children, {.first_in_document = true, .last = true}, labels);
}

void settle(Node& document) {
  for_each_node(document, [](Node& node) {
    if (node.kind == Kind::List && is_loose(node, node.attributes.has("loose"))) {
      node.attributes.set("loose", "true");
    } else if (node.kind == Kind::List) {
      node.attributes.erase("loose");
    } else if (node.kind == Kind::Link && node.attributes.has("bare") && !links_itself(node)) {
      node.attributes.erase("bare");
    } else if (!is_inline(node.kind) && info(node.kind).content == Content::Inlines) {
      settle_bare_links(node);
    }
  });
}

}  // namespace markproof::markdown
