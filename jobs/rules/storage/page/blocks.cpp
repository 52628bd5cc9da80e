// Finds the blocks of a page.
#include <utility>

#include "base/text.hpp"
#include "jobs/rules/storage/page/page.hpp"

namespace markproof::storage {

namespace {

void append_blocks(XmlNodes siblings, std::vector<Block>& blocks);

// Confluence's own elements hold parameters and targets beside their blocks. An ADF extension is one with its node.
void append_bodies(const XmlNode& element, std::vector<Block>& blocks) {
  for (const XmlNode& child : element.children()) {
    if (is_body(child.name)) append_blocks(child.children(), blocks);
    if (child.name != "ac:adf-node") continue;
    element.name == "ac:adf-extension" ? append_bodies(child, blocks) : append_blocks({&child, 1}, blocks);
  }
}

bool is_list(std::string_view tag) { return is_any(tag, {"ul", "ol", "ac:task-list"}); }

bool holds_code(const XmlNode& element) {
  return element.child("ac:plain-text-body") != nullptr ||
         (is_macro(element.name) && is_any(element.get("ac:name"), {"code", "noformat"}));
}

// A list that stands right in a list belongs to the item before it. With no such item, it is no list of items at all,
// and is taken as one block.
void adopt_nested_lists(Block& list) {
  std::vector<Block> items;
  for (Block& block : std::exchange(list.children, {})) {
    if (!is_list(block.tag)) {
      items.push_back(std::move(block));
      continue;
    }
    list.is_container = !items.empty() && is_any(items.back().tag, {"li", "ac:task"});
    if (!list.is_container) return;
    Block& item = items.back();
    item.nodes = {item.nodes.begin(), block.nodes.end()};
    item.source = source_of(item.nodes);
    item.children.push_back(std::move(block));
  }
  list.children = std::move(items);
}

Block block_of(const XmlNode& node, Display display) {
  Block block{{&node, 1}, node.name, node.source, display};
  const std::string_view tag = node.name;
  if (display != Display::Block || is_heading(tag) || is_any(tag, {"hr", "pre"})) return block;
  block.is_container = tag == "p" ? takes_blocks(node) : !holds_code(node) && tag != "details";
  const bool has_bodies = tag.starts_with("ac:") && !tag.starts_with("ac:layout") && tag != "ac:task-list";
  if (block.is_container)
    has_bodies ? append_bodies(node, block.children) : append_blocks(node.children(), block.children);
  if (is_list(tag)) adopt_nested_lists(block);
  return block;
}

void append_blocks(XmlNodes siblings, std::vector<Block>& blocks) {
  while (!siblings.empty()) {
    const XmlNodes stretch = first_stretch(siblings);
    siblings = siblings.subspan(stretch.size());
    if (std::ranges::count(stretch, Display::Inline, display_of) > 0) {
      blocks.push_back({stretch, "", trim(source_of(stretch)), Display::Inline});
      continue;
    }
    for (const XmlNode& node : stretch) {
      if (is_table_section(node.name)) {
        append_blocks(node.children(), blocks);
      } else if (!node.is_blank() && node.name != "colgroup") {
        blocks.push_back(block_of(node, display_of(node)));
      }
    }
  }
}

bool shows_nothing(const XmlNode& node) {
  const bool is_markup = (is_mark(node.name) && node.name != "time") || is_any(node.name, {"p", kCommentAnchor});
  return node.is_text() ? trim(node.text()).empty() : is_markup && std::ranges::all_of(node.children(), shows_nothing);
}

void visit_own_nodes(const Block& block, XmlNodes nodes, const std::function<bool(const XmlNode&)>& visit) {
  for (const XmlNode& node : nodes) {
    if (!block.child_holds(node) && visit(node)) visit_own_nodes(block, node.children(), visit);
  }
}

}  // namespace

std::span<const Block> Block::shown_children() const {
  const bool is_filled = children.size() == 1 && std::ranges::all_of(children[0].nodes, shows_nothing);
  return is_filled && !tag.empty() ? std::span<const Block>() : children;
}

bool Block::child_holds(const XmlNode& node) const {
  const auto end_of = [](const Block& child) { return child.nodes.back().source.end(); };
  const auto child = std::ranges::upper_bound(children, node.source.begin(), {}, end_of);
  return child != children.end() && child->nodes.front().source.begin() <= node.source.begin() && &node != nodes.data();
}

void Block::for_each_own_node(const std::function<bool(const XmlNode&)>& visit) const {
  visit_own_nodes(*this, nodes, visit);
}

Result<Page> Page::read(std::string_view source) {
  Page page{TRY(Xml::parse(source))};
  page.root = {.nodes = {&page.xml.root(), 1}, .source = source, .is_container = true};
  append_blocks(page.xml.root().children(), page.root.children);
  return page;
}

}  // namespace markproof::storage
