#include "jobs/rules/storage/metrics/landmarks.hpp"

#include <array>
#include <map>

#include "base/text.hpp"

namespace markproof::storage {

namespace {

// A hash of text without its whitespace, which is the same however the text is split into nodes.
struct TextHash {
  std::uint64_t value = 0;
  std::uint64_t scale = 1;

  void add(std::string_view text) {
    for (const char c : text) {
      if (!is_space(c)) add({static_cast<unsigned char>(c), 0x100000001B3});
    }
  }
  void add(TextHash next) { *this = {value * next.scale + next.value, scale * next.scale}; }
};

// The type under which M2 counts the element, or "" if it is not counted.
std::string block_type(const XmlNode& element) {
  const std::string_view tag = element.name;
  if (is_macro(tag)) return "macro " + element.get("ac:name");
  if (tag == "pre") return "macro code";
  if (tag == "img") return "ac:image";
  const bool counted = display_of(element) == Display::Block ? !is_any(tag, {"thead", "tbody", "tfoot", "colgroup"})
                                                             : is_any(tag, {"ac:link", "ac:image", "ac:adf-extension"});
  return counted ? std::string(tag) : "";
}

// Children are numbered by type, so that an inline wrapper shifts no block's place.
struct Numbering {
  std::uint64_t parent = 0;
  std::uint64_t first_type = 0;  // most parents have children of one type, which then need no map
  std::uint64_t first_count = 0;
  std::map<std::uint64_t, std::uint64_t> counts;

  std::uint64_t next(std::uint64_t type) {
    if (first_count == 0) first_type = type;
    return mix(mix(parent, type), type == first_type ? first_count++ : counts[type]++);
  }
};

class LandmarkFinder {
 public:
  std::vector<Landmark> run(const XmlNode& root) && {
    Numbering numbering;
    visit_children(root, numbering);
    return std::move(landmarks_);
  }

 private:
  TextHash visit_children(const XmlNode& parent, Numbering& numbering) {
    const bool among_blocks = takes_blocks(parent);
    TextHash all;
    for (XmlNodes rest = parent.children(); !rest.empty();) {
      const XmlNodes stretch = first_stretch(rest);
      rest = rest.subspan(stretch.size());
      if (among_blocks && std::ranges::count(stretch, Display::Inline, display_of) > 0) {
        all.add(visit_paragraph(stretch, numbering));
        continue;
      }
      for (const XmlNode& node : stretch) {
        const bool is_lone_image = among_blocks && node.name == "ac:image" && display_of(node) == Display::Either;
        all.add(is_lone_image ? visit_paragraph({&node, 1}, numbering) : visit(node, numbering));
      }
    }
    return all;
  }

  TextHash visit_paragraph(XmlNodes nodes, Numbering& numbering) {
    Numbering within{numbering.next(paragraph_)};
    TextHash text;
    for (const XmlNode& node : nodes) text.add(visit(node, within));
    landmarks_.push_back({paragraph_, mix(paragraph_, text.value), within.parent, true});
    return text;
  }

  TextHash visit(const XmlNode& node, Numbering& numbering) {
    TextHash text;
    if (node.is_text()) text.add(node.text());
    if (!node.is_element() || node.name == "ac:adf-fallback") return text;
    if (is_table_section(node.name)) return visit_children(node, numbering);
    const std::string block = block_type(node);
    const std::uint64_t type = hash_text(block.empty() ? node.name : block);
    constexpr auto kTargets =
        std::to_array<std::string_view>({"ri:filename", "ri:content-title", "ri:account-id", "ri:value", "src"});
    for (const std::string_view name : kTargets) {
      if (const XmlAttribute* target = node.find(name)) text.add(target->value());
    }
    const std::size_t first = landmarks_.size();
    Numbering within{numbering.next(type)};
    text.add(visit_children(node, within));
    if ((node.name == "td" || node.name == "th") && text.value == 0)
      discount_filler(std::span(landmarks_).subspan(first));
    landmarks_.push_back({type, mix(type, text.value), within.parent, !block.empty(), &node});
    return is_unseen(node) ? TextHash() : text;
  }

  void discount_filler(std::span<Landmark> cell) const {
    if (std::ranges::count(cell, true, &Landmark::is_block) != 1 || cell.back().type != paragraph_) return;
    cell.back().is_block = false;
    cell.back().content = cell.back().place;
  }

  const std::uint64_t paragraph_ = hash_text("p");
  std::vector<Landmark> landmarks_;
};

}  // namespace

std::vector<Landmark> landmarks_of(const XmlNode& root) { return LandmarkFinder().run(root); }

}  // namespace markproof::storage
