// A page has one layout or none. It holds sections, a section holds the cells of its type, and those hold all else.
#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/publish/publishing.hpp"

namespace markproof::confluence {

namespace {

constexpr std::string_view kLayout = "layout";
constexpr std::string_view kSection = "layout-section";
constexpr std::string_view kLayoutCell = "layout-cell";
constexpr std::string_view kSectionType = "layout_type";

// The first type with each number of cells is the plain one.
constexpr std::array<std::pair<std::string_view, std::size_t>, 11> kSectionTypes{{{"single", 1},
                                                                                  {"fixed-width", 1},
                                                                                  {"two_equal", 2},
                                                                                  {"two_left_sidebar", 2},
                                                                                  {"two_right_sidebar", 2},
                                                                                  {"three_equal", 3},
                                                                                  {"three_with_sidebars", 3},
                                                                                  {"three_left_sidebars", 3},
                                                                                  {"three_right_sidebars", 3},
                                                                                  {"four_equal", 4},
                                                                                  {"five_equal", 5}}};

bool is_layout_part(const Node& node) { return node.kind == Kind::Container && is_layout_name(node.text); }

bool holds_layout_part(const Node& node) {
  return info(node.kind).content != Content::Inlines && std::ranges::any_of(node.children, [](const Node& child) {
           return is_layout_part(child) || holds_layout_part(child);
         });
}

bool fits_its_type(const Node& section) {
  return std::ranges::count(kSectionTypes, std::pair(section.attributes.get(kSectionType), section.children.size())) >
         0;
}

class LayoutBuilder {
 public:
  explicit LayoutBuilder(const Publishing& publishing) : publishing_(publishing), lines_(publishing.source) {}

  Result<Node> build(std::vector<Node> blocks) && {
    for (Node& block : blocks) TRY(add(std::move(block)));
    for (Node& section : layout_.children) TRY(set_type(section));
    return std::move(layout_);
  }

 private:
  // What is being filled with blocks or cells that had no place of their own.
  enum class Makeshift : std::uint8_t { None, Section, Cell };

  Result<> add(Node block) {
    if (!is_container(block, kLayout) && !is_container(block, kSection)) return add_to_section(std::move(block));
    std::vector<Node> children = std::exchange(block.children, {});
    const bool is_section = block.text == kSection;
    if (is_section) layout_.children.push_back(std::move(block));
    open_ = is_section ? Makeshift::Section : Makeshift::None;
    in_section_ = is_section;
    for (Node& child : children) TRY(is_section ? add_to_section(std::move(child)) : add(std::move(child)));
    open_ = Makeshift::None;
    in_section_ = false;
    return {};
  }

  Result<> add_to_section(Node block) {
    const bool is_cell = is_container(block, kLayoutCell);
    if (holds_layout_part(block) || (!is_cell && is_layout_part(block)))
      return refuse_at(lines_.peek(kLayout),
                       "a part of a layout stands inside another block, where Confluence cannot hold it");
    if (!in_section_ && open_ != (is_cell ? Makeshift::Section : Makeshift::Cell))
      layout_.children.push_back({Kind::Container, std::string(kSection)});
    std::vector<Node>& cells = layout_.children.back().children;
    if (!is_cell && open_ != Makeshift::Cell) {
      cells.push_back({Kind::Container, std::string(kLayoutCell)});
      publishing_.raise(EventKind::Rewritten, block.origin ? block.origin->line : 0,
                        "what stands outside the cells of the page's layout gets a cell of its own");
    }
    (is_cell ? cells : cells.back().children).push_back(std::move(block));
    open_ = is_cell ? Makeshift::Section : Makeshift::Cell;
    return {};
  }

  Result<> set_type(Node& section) {
    if (section.children.empty()) section.children.push_back({Kind::Container, std::string(kLayoutCell)});
    if (fits_its_type(section)) return {};
    const std::string type(section.attributes.get(kSectionType));
    const auto* plain =
        std::ranges::find(kSectionTypes, section.children.size(), &std::pair<std::string_view, std::size_t>::second);
    if (plain == kSectionTypes.end())
      return refuse_at(lines_.peek(kSection), "a section of a layout has more than five cells");
    if (!type.empty()) {
      publishing_.raise(EventKind::Rewritten, lines_.next(type),
                        fmt::format("{} is no type for a section of {} cells, and becomes {}", json_quote(type),
                                    plain->second, plain->first));
    }
    section.attributes.set(kSectionType, plain->first);
    return {};
  }

  const Publishing& publishing_;
  LineFinder lines_;
  Node layout_{Kind::Container, std::string(kLayout)};
  Makeshift open_ = Makeshift::None;
  bool in_section_ = false;
};

}  // namespace

bool has_regular_layout(const Node& document) {
  if (!holds_layout_part(document)) return true;
  const auto is_cell = [](const Node& cell) { return is_container(cell, kLayoutCell) && !holds_layout_part(cell); };
  const auto is_section = [&](const Node& section) {
    return is_container(section, kSection) && fits_its_type(section) && std::ranges::all_of(section.children, is_cell);
  };
  const Node& layout = document.children.front();
  return document.children.size() == 1 && is_container(layout, kLayout) &&
         std::ranges::all_of(layout.children, is_section);
}

Result<bool> publish_layout(Node& document, const Publishing& publishing) {
  if (publishing.loose_layout || publishing.base.loose_layout || has_regular_layout(document)) return false;
  Node layout = TRY(LayoutBuilder(publishing).build(std::exchange(document.children, {})));
  document.children.push_back(std::move(layout));
  return true;
}

}  // namespace markproof::confluence
