// A page as the rules read it: its blocks with their bytes, and the content that a reader gets from them.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "codec/document/node.hpp"
#include "jobs/rules/storage/page/elements.hpp"

namespace markproof::storage {

// An element that stands by itself, such as a paragraph, a row or a macro; or a run of text without a <p>.
struct Block {
  XmlNodes nodes;           // one element, the nodes of the run, or an item and the lists that follow it
  std::string_view tag;     // empty for a run, a comment and the page itself
  std::string_view source;  // without whitespace at its ends
  Display display = Display::Block;
  bool is_container = false;  // it holds blocks, or could
  std::vector<Block> children;

  // Without the one empty paragraph of an empty cell or item, which Confluence shows as it shows none.
  [[nodiscard]] std::span<const Block> shown_children() const;
  // Whether the node lies within one of the children.
  [[nodiscard]] bool child_holds(const XmlNode& node) const;
  // Visits the nodes that belong to no child, parents first. It goes into a node only if `visit` gives true.
  void for_each_own_node(const std::function<bool(const XmlNode&)>& visit) const;
};

// Points into the source, which must outlive it.
struct Page {
  Xml xml;
  Block root;

  static Result<Page> read(std::string_view source);
};

// The block's structure, text, code, marks, link targets and macro parameters, as a tree that is equal for any two
// spellings of them. Ids and looks are left out. It is not the codec's document: marks and targets are attributes
// of Text nodes, and whatever is no paragraph, heading, rule or code is an Element.
Node content_of(const Block& block);

}  // namespace markproof::storage
