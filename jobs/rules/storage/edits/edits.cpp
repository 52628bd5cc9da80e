// Lists the edits of a page, and makes them.
#include "jobs/rules/storage/edits/edits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "base/text.hpp"

namespace markproof::storage {

namespace {

constexpr std::string_view kNewParagraph = "<p>An inserted block</p>";

// The middle one of the text's words. A word is a run of ASCII letters and digits, or else one character or entity.
std::string_view middle_word(const XmlNode& text) {
  std::vector<std::string_view> words;
  for (std::string_view rest = text.inner; !rest.empty();) {
    std::size_t end = text.type == XmlType::Text && rest[0] == '&' ? rest.find(';') + 1 : 1;
    while (end < rest.size() && (is_continuation(rest[end]) || (is_alnum(rest[0]) && is_alnum(rest[end])))) ++end;
    if (!is_space(rest[0])) words.push_back(rest.substr(0, end));
    rest.remove_prefix(end);
  }
  return words.empty() ? "" : words[words.size() / 2];
}

// Another valid value, or "" if the attribute is not one to edit.
std::string other_value(const XmlNode& element, const XmlAttribute& attribute) {
  const std::string_view name = attribute.name;
  const std::string_view value = attribute.raw;
  const auto either = [&](std::string_view one, std::string_view other) {
    return std::string(value == one ? other : one);
  };
  if (is_any(name, {"start", "colspan", "rowspan", "ac:width", "ac:height"})) return either("7", "8");
  if (name == "ac:align") return either("left", "right");
  if (name == "ac:type") return value.starts_with("two_") ? either("two_equal", "two_left_sidebar") : "";
  if (name == "ac:name" && element.name == "ac:emoticon") return either("tick", "cross");
  if (name == "ac:name") return is_any(value, {"info", "tip", "note", "warning"}) ? either("tip", "note") : "";
  if (name == "ac:emoji-shortname") return either(":tada:", ":rocket:");
  if (name == "style" && value.starts_with("text-align")) return either("text-align: right;", "text-align: center;");
  if (name == "style") return element.name == "span" ? either("color: red;", "color: blue;") : "";
  const bool is_target = name.starts_with("ri:") && !is_id(attribute) && name != "ri:version-at-save";
  const bool is_text = is_any(name, {"href", "src", "title", "alt", "datetime", "ac:alt", "ac:title", "ac:anchor"});
  return is_target || is_text ? concat({value, "x"}) : "";
}

// Over cells that read alike, two headers that change places cannot be told from two columns that do.
bool could_be_column_swap(const Block& table, const Block& row, std::size_t index) {
  if (row.tag != "tr" || row.children.back().tag != "th" || index + 1 >= row.children.size()) return false;
  return std::ranges::any_of(table.children, [&](const Block& other) {
    return other.tag == "tr" && index + 1 < other.children.size() &&
           content_of(other.children[index]) == content_of(other.children[index + 1]);
  });
}

class EditLister {
 public:
  std::vector<Edit> list(const Block& root) && {
    visit(root);
    edits_.push_back({EditKind::Insert, {static_cast<std::uint32_t>(root.children.size())}});
    return std::move(edits_);
  }

 private:
  void visit(const Block& parent, const Block* table = nullptr) {
    for (std::uint32_t index = 0; index < parent.children.size(); ++index) {
      path_.push_back(index);
      add_block_edits(parent, index);
      if (table != nullptr && could_be_column_swap(*table, parent, index)) edits_.pop_back();
      add_word_edit(parent.children[index]);
      add_attribute_edits(parent.children[index]);
      visit(parent.children[index], parent.tag == "table" ? &parent : nullptr);
      path_.pop_back();
    }
  }

  // A caption has one place, and a list or table lives only as long as it has an item or a row.
  void add_block_edits(const Block& parent, std::size_t index) {
    const std::string_view tag = parent.children[index].tag;
    const bool is_part =
        is_any(tag, {"li", "tr", "td", "th", "ac:task", "ac:adf-node"}) || tag.starts_with("ac:layout-");
    if (parent.children.size() > 1 || !is_part) edits_.push_back({EditKind::Delete, path_});
    if (tag == "caption") return;
    // No other block may stand where a list follows its item's end tag.
    const auto is_outside = [&](std::size_t at) {
      return parent.children[at].source.begin() >= parent.nodes[0].source.end();
    };
    if (tag != "ac:adf-node" && !is_outside(index)) edits_.push_back({EditKind::Insert, path_});
    edits_.push_back({EditKind::Duplicate, path_});
    if (index + 1 < parent.children.size() && is_outside(index) == is_outside(index + 1))
      edits_.push_back({EditKind::Swap, path_});
  }

  void add_word_edit(const Block& block) {
    std::string_view word;
    block.for_each_own_node([&](const XmlNode& node) {
      if (word.empty() && !node.is_element()) word = middle_word(node);
      return word.empty() && !is_unseen(node) && node.name != "ac:parameter";
    });
    const XmlNode& element = block.nodes.front();
    if (!word.empty()) {
      edits_.push_back({EditKind::ChangeWord, path_, word, word == "changed" ? "altered" : "changed"});
    } else if (is_any(block.tag, {"p", "li", "td", "th"}) && !element.has_content()) {
      const std::string_view head = element.source.substr(0, element.before(element).find_last_not_of("/>") + 1);
      edits_.push_back({EditKind::ChangeWord, path_, element.source, concat({head, ">typed</", block.tag, ">"})});
    }
  }

  void add_attribute_edits(const Block& block) {
    const auto add = [&](std::string_view name, std::string_view place, std::string value) {
      if (!value.empty())
        edits_.push_back({EditKind::ChangeAttribute, path_, place, std::move(value), std::string(name)});
    };
    if (is_heading(block.tag)) {
      std::string heading(block.source);
      heading[2] = heading[2] == '2' ? '3' : '2';
      if (!block.nodes[0].is_self_closed()) heading[heading.rfind('h') + 1] = heading[2];
      add("level", block.source, heading);
    }
    block.for_each_own_node([&](const XmlNode& node) {
      const bool is_parameter = is_any(node.name, {"ac:parameter", "ac:adf-attribute"}) && !is_id(node);
      if (is_parameter && node.holds_only_text() && !node.is_self_closed())
        add(node.get("ac:name") + node.get("key"), node.inner, concat({node.inner, "x"}));
      if (node.name == "ac:task-status" && node.has_content())
        add("status", node.inner, trim(node.inner) == "complete" ? "incomplete" : "complete");
      for (const XmlAttribute& attribute : is_parameter ? node.attributes.first(0) : node.attributes)
        add(attribute.name, attribute.raw, other_value(node, attribute));
      return node.name != "ac:adf-fallback";
    });
  }

  std::vector<Edit> edits_;
  std::vector<std::uint32_t> path_;
};

// A block that belongs beside `sibling`.
std::string new_block_beside(const Block& sibling) {
  const auto within = [](std::string_view tag) { return fmt::format("<{0}>{1}</{0}>", tag, kNewParagraph); };
  const std::string_view tag = sibling.tag;
  if (is_any(tag, {"li", "td", "th", "ac:layout-cell"})) return within(tag);
  if (tag == "ac:layout-section")
    return fmt::format(R"(<{0} ac:type="single">{1}</{0}>)", tag, within("ac:layout-cell"));
  if (tag == "ac:task")
    return concat({"<ac:task><ac:task-status>incomplete</ac:task-status>", within("ac:task-body"), "</ac:task>"});
  if (tag != "tr") return std::string(kNewParagraph);
  std::string row = "<tr>";
  for (std::size_t cell = 0; cell < sibling.children.size(); ++cell) row += within("td");
  return row + "</tr>";
}

void append_without_ids(XmlNodes nodes, std::string& copy) {
  for (const XmlNode& node : nodes) {
    if (is_id(node)) continue;
    std::string head(node.is_element() ? node.before(node) : node.source);
    for (const XmlAttribute& attribute : node.attributes) {
      if (is_id(attribute)) head = replace_all(head, attribute.source, "");
    }
    if (node.name != kCommentAnchor) copy += head;
    append_without_ids(node.children(), copy);
    if (node.name != kCommentAnchor && node.is_element()) copy += node.after(node);
  }
}

// A block, or the bytes between two.
struct Piece {
  std::string text;
  Display display = Display::Blank;
};

// Text without a <p> gets one where it would otherwise run together with its new neighbour.
std::string joined(std::vector<Piece> pieces) {
  Piece* previous = nullptr;
  for (Piece& piece : pieces) {
    if (piece.display == Display::Blank) continue;
    if (previous != nullptr && previous->display != Display::Block && piece.display != Display::Block) {
      for (Piece* run : {previous, &piece}) {
        if (run->display == Display::Inline) *run = {concat({"<p>", run->text, "</p>"}), Display::Block};
      }
    }
    previous = &piece;
  }
  std::string text;
  for (const Piece& piece : pieces) text += piece.text;
  return text;
}

std::string spliced(std::string_view page, std::string_view place, std::string_view replacement) {
  return concat({{page.begin(), place.begin()}, replacement, {place.end(), page.end()}});
}

}  // namespace

std::string describe(const Edit& edit) {
  constexpr std::array<std::string_view, 5> kVerbs{"insert at", "delete", "duplicate", "swap with the next",
                                                   "change a word of"};
  const std::string path = fmt::format("/{}", fmt::join(edit.path, "/"));
  if (edit.kind != EditKind::ChangeAttribute)
    return fmt::format("{} {}", kVerbs.at(static_cast<std::size_t>(edit.kind)), path);
  return fmt::format("change {} of {}", edit.attribute.empty() ? "the parameter" : edit.attribute, path);
}

std::vector<Edit> edits_of(const Page& page) { return EditLister().list(page.root); }

const Block& parent_of(const Page& page, const Edit& edit) {
  const Block* parent = &page.root;
  for (const std::uint32_t index : std::span(edit.path).first(edit.path.size() - 1)) parent = &parent->children[index];
  return *parent;
}

std::string edited(const Page& page, const Edit& edit) {
  const std::string_view source = page.root.source;
  if (edit.kind >= EditKind::ChangeWord) return spliced(source, edit.place, edit.replacement);
  const std::vector<Block>& siblings = parent_of(page, edit).children;
  const std::size_t index = edit.path.back();
  if (index == siblings.size()) return concat({source, kNewParagraph});

  // The blocks that get a new neighbour, with the bytes between them.
  const std::size_t first = index > 0 ? index - 1 : 0;
  const auto near = std::span(siblings).subspan(first, std::min<std::size_t>(4, siblings.size() - first));
  std::vector<Piece> pieces;
  for (const Block& block : near) {
    if (!pieces.empty()) pieces.push_back({{(&block - 1)->source.end(), block.source.begin()}});
    pieces.push_back({std::string(block.source), block.display});
  }
  const auto piece = pieces.begin() + static_cast<std::ptrdiff_t>(2 * (index - first));
  if (edit.kind == EditKind::Insert) pieces.insert(piece, {new_block_beside(siblings[index]), Display::Block});
  if (edit.kind == EditKind::Delete) pieces.erase(piece);
  if (edit.kind == EditKind::Swap) std::iter_swap(piece, piece + 2);
  if (edit.kind == EditKind::Duplicate) {
    Piece copy{.display = piece->display};
    append_without_ids(siblings[index].nodes, copy.text);
    pieces.insert(piece + 1, std::move(copy));
  }
  return spliced(source, {near.front().source.begin(), near.back().source.end()}, joined(std::move(pieces)));
}

}  // namespace markproof::storage
