// Writes the blocks of a page, each from its origin as far as that still holds.
#include <charconv>

#include "base/text.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/steps.hpp"
#include "codec/confluence/model/styles.hpp"
#include "codec/confluence/model/tables.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/read/raw.hpp"
#include "codec/confluence/write/fragments.hpp"

namespace markproof::confluence {

namespace {

using Blocks = std::span<const Node>;

std::uint64_t highest_task_id(const Node& document) {
  constexpr std::string_view kTag = "<ac:task-id>";
  std::uint64_t highest = 0;
  const auto scan = [&](std::string_view xml) {
    for (std::size_t at = 0; (at = xml.find(kTag, at)) != std::string_view::npos;) {
      at += kTag.size();
      const std::string_view digits = trim(xml.substr(at));
      std::uint32_t id = 0;
      std::from_chars(digits.begin(), digits.end(), id);
      highest = std::max<std::uint64_t>(highest, id);
    }
  };
  for_each_node(document, [&](const Node& node) {
    if (const Origin* origin = spelling_of(node)) scan(own_xml(*origin));
  });
  return highest;
}

bool was_bare(const Node& block) {
  return block.kind == Kind::Paragraph && spelling_of(block) != nullptr && block.origin->head.empty();
}

// Whether a new paragraph in this parent goes without tags.
bool takes_bare_text(const Node& parent) {
  return is_task(parent) ||
         (parent.kind == Kind::Element &&
          (heading_level(parent.text) > 0 || is_one_of(parent.text, {"p", "summary", "dt", "figcaption"})));
}

// How the text of a paragraph would be read if it had no tags; Solid if not as that paragraph.
Flow bare_flow(std::string_view text, const Node& paragraph) {
  if (trim(text).empty()) return Flow::Blank;
  if (!text.contains('<')) return Flow::Firm;
  const auto xml = Xml::parse(text);
  if (!xml) return Flow::Solid;
  const auto has = [&](Flow flow) { return std::ranges::count(xml->root().children(), flow, flow_of) > 0; };
  if (has(Flow::Solid)) return Flow::Solid;
  if (has(Flow::Firm)) return Flow::Firm;
  return is_lone_image(paragraph) ? Flow::Floating : Flow::Solid;
}

// Whether bare text is read as a paragraph of its own after such a sibling.
bool stands_apart(Flow text, Flow previous) {
  return text == Flow::Firm ? previous == Flow::Solid : text == Flow::Floating && previous != Flow::Firm;
}

// Whether the block's tags hold no more than an id, spelled as normalising mode would. Most do, and need no parsing.
bool has_canonical_tags(const Node& block, const Origin& origin) {
  std::string_view head = origin.head;
  const std::string_view tail = trim(origin.tail);
  if (tail.size() < 4 || head.size() < 3 || !head.ends_with('>') || origin.digest != tags_digest(block)) return false;
  const std::string_view name = tail.substr(2, tail.size() - 3);
  if (!std::ranges::all_of(name, is_alnum) || name == "pre" || !head.substr(1).starts_with(name)) return false;
  head = head.substr(1 + name.size(), head.size() - 2 - name.size());
  const std::size_t value = head.find("=\"");
  if (value == std::string_view::npos || !head.starts_with(' ') || !head.ends_with('"')) return head.empty();
  return is_id_attribute(head.substr(1, value - 1)) &&
         std::all_of(head.begin() + value + 2, head.end() - 1, [](char c) { return is_alnum(c) || c == '-'; });
}

// Whether the element ends with these bytes, and they start between two of its children.
bool ends_with_parts(const XmlNode& element, std::string_view bytes) {
  if (!element.source.ends_with(bytes)) return false;
  const char* start = element.source.end() - bytes.size();
  return std::ranges::any_of(element.children(), [&](const XmlNode& part) {
    return start == part.source.data() || (part.is_blank() && start > part.source.data() && start < part.source.end());
  });
}

class BlockWriter {
 public:
  // New tasks are numbered if there is a `document`. With `bare_values`, origins are ignored.
  BlockWriter(Mode mode, const Node* document, bool bare_values = false)
      : exact_(mode == Mode::Preserving), bare_values_(bare_values), document_(document) {}

  std::string finish() && { return std::move(out_); }

  // A "bare" paragraph has no <p> around its text. It gets one if it would be read as part of a neighbour.
  void write_blocks(Blocks blocks, const Node& parent) {
    Written previous;
    for (const Node& block : blocks) {
      write_lead(block, false);
      const bool bare = wants_bare(block, parent, &block == &blocks.back() ? nullptr : &block + 1);
      const bool fills_cell = blocks.size() == 1 && is_cell_element(parent);
      previous = bare ? write_bare(block, previous.flow, fills_cell) : write_tagged(block, previous);
    }
  }

  void write_block(const Node& block) {
    switch (block.kind) {
      case Kind::Document: return write_document(block);
      case Kind::Paragraph:
      case Kind::Heading: return write_text_block(block);
      case Kind::CodeBlock: return is_raw_block(block) ? write_raw(block) : write_code(block);
      case Kind::HtmlBlock: return write_raw(block);
      case Kind::Item: return write_item(block);
      case Kind::List: return write_parts(block);
      case Kind::Table: return write_block(with_unfolded_tables(block));
      default: break;
    }
    if (is_cell_element(block) && block.children.empty()) return write_block(with_unfolded_tables(block));
    if (is_element(block, "table")) return write_table(block);
    if (is_element(block, "tr") && std::ranges::all_of(block.children, is_cell_element)) return write_parts(block);
    if (is_container(block, kFigure) && !block.children.empty() && is_lone_image(block.children.front()))
      return write_figure(block);
    write_around(block, block.children);
  }

  void write_text(const Node& block) {
    const Origin* origin = origin_of(block);
    if (origin == nullptr) {
      write_inlines(out_, block.children);
    } else if (exact_ && is_unchanged(block)) {
      out_ += origin->extra.get(kInner);
    } else {
      out_ += respell(block.children, origin->extra.get(kInner), true, exact_);
    }
  }

 private:
  // A block that has been written: how it behaves among its siblings and, if it is bare, where its text is in `out_`.
  struct Written {
    Flow flow = Flow::Solid;
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  Written write_bare(const Node& paragraph, Flow previous, bool fills_cell) {
    const std::size_t begin = out_.size();
    write_text(paragraph);
    const Flow flow = bare_flow(std::string_view(out_).substr(begin), paragraph);
    if (flow == Flow::Blank ? fills_cell : stands_apart(flow, previous)) return {flow, begin, out_.size()};
    wrap(begin, out_.size());
    return {};
  }

  Written write_tagged(const Node& block, const Written& previous) {
    write_block(block);
    const Flow flow = flow_of_block(block);
    if (previous.flow == Flow::Firm && flow != Flow::Solid) wrap(previous.begin, previous.end);
    return {flow};
  }

  [[nodiscard]] const Origin* origin_of(const Node& block) const { return bare_values_ ? nullptr : spelling_of(block); }

  [[nodiscard]] bool is_unchanged(const Node& block) const {
    const Origin* origin = origin_of(block);
    return origin != nullptr && origin->extra.get(kInnerKey) == content_key(block);
  }

  [[nodiscard]] bool wants_bare(const Node& block, const Node& parent, const Node* next) const {
    if (block.kind != Kind::Paragraph) return false;
    if (const Origin* origin = origin_of(block); origin != nullptr && (exact_ || !origin->head.empty()))
      return origin->head.empty();
    return (is_lone_image(block) || takes_bare_text(parent)) && !(exact_ && next != nullptr && was_bare(*next));
  }

  void wrap(std::size_t begin, std::size_t end) {
    out_.insert(end, begin == end ? "<p />" : "</p>");
    if (begin != end) out_.insert(begin, "<p>");
  }

  // Among blocks a comment is a node, so only the parts of a list or row may have one in their lead.
  void write_lead(const Node& block, bool among_parts) {
    const Origin* origin = origin_of(block);
    if (exact_ && origin != nullptr && (among_parts || !origin->lead.contains('<'))) out_ += origin->lead;
  }

  [[nodiscard]] bool tags_hold(const Node& block, bool filled) const {
    const Origin* origin = origin_of(block);
    if (!exact_ || origin == nullptr || origin->head.empty() || (filled && origin->tail.empty())) return false;
    const bool has_copy = block.kind == Kind::Container && origin->extra.has(kInnerKey);
    return origin->digest == tags_digest(block) && (!has_copy || is_unchanged(with_unfolded_tables(block)));
  }

  // Calls `make` with the element that the block was, without the blocks in it.
  template <typename Make>
  Tags with_prior(const Node& block, const Make& make) {
    const Origin* origin = origin_of(block);
    if (origin == nullptr || origin->head.empty()) return make(Prior{nullptr, exact_});
    const std::string source = own_xml(*origin);
    const auto xml = Xml::parse(source);
    return make(Prior{xml ? xml->only_element() : nullptr, exact_});
  }

  Tags new_tags(const Node& block, bool filled) {
    if (const Origin* origin = origin_of(block); origin != nullptr && filled && has_canonical_tags(block, *origin))
      return {origin->head, std::string(trim(origin->tail))};
    return with_prior(block, [&](Prior prior) {
      if (is_container(block, kAdfExtension)) return extension_tags(block, prior, filled, fallback_for(block));
      if (!is_task(block)) return tags_of(block, prior, filled);
      return task_tags(block, prior, filled,
                       prior.element != nullptr && prior.element->name == "ac:task" ? "" : next_task_id());
    });
  }

  template <typename Content>
  void write_in_tags(const Node& block, bool filled, const Content& content) {
    const bool holds = tags_hold(block, filled);
    const Tags tags = holds ? Tags() : new_tags(block, filled);
    const std::string& tail = holds ? block.origin->tail : tags.tail;
    out_ += holds ? block.origin->head : tags.head;
    if (filled) content(tail);
    out_ += tail;
  }

  void write_around(const Node& block, Blocks children) {
    const bool void_cell = is_cell_element(block) && children.size() == 1 && exact_ && was_bare(children.front()) &&
                           children.front().children.empty() && children.front().origin->extra.get(kInner).empty();
    write_in_tags(block, !children.empty() && !void_cell, [&](std::string_view) { write_blocks(children, block); });
  }

  void write_document(const Node& document) {
    const Origin* origin = exact_ ? origin_of(document) : nullptr;
    if (origin != nullptr) out_ += origin->head;
    const bool has_prolog = !out_.empty();
    write_blocks(document.children, document);
    if (origin != nullptr) out_ += origin->tail;
    if (!has_prolog && out_.starts_with(kByteOrderMark)) out_.replace(0, kByteOrderMark.size(), "&#xFEFF;");
  }

  void write_text_block(const Node& block) {
    const Origin* origin = origin_of(block);
    const bool filled =
        !block.children.empty() || (origin != nullptr && (exact_ ? !origin->extra.get(kInner).empty()
                                                                 : origin->extra.get(kInner).contains(kCommentMarker)));
    write_in_tags(block, filled, [&](std::string_view) { write_text(block); });
  }

  void write_code(const Node& block) {
    const Origin* origin = origin_of(block);
    const std::string_view former = origin != nullptr ? origin->extra.get(kInner) : "";
    const bool unchanged = exact_ && is_unchanged(block);
    write_in_tags(block, !(unchanged && former.empty()), [&](std::string_view tail) {
      if (unchanged && takes_cdata(tail) == takes_cdata(origin->tail)) {
        out_ += former;
      } else if (!takes_cdata(tail)) {
        const bool ends_line = block.text.ends_with('\n') || (exact_ && former.ends_with('\n'));
        out_ += with_anchors(former, ends_line ? block.text + '\n' : block.text);
      } else if (former.contains(kCommentMarker) && !former.contains("<![CDATA[")) {
        out_ += with_anchors(former, block.text);
      } else {
        out_ += xml_cdata(block.text);
      }
    });
  }

  static std::string with_anchors(std::string_view former, std::string_view code) {
    return former.contains(kCommentMarker) ? reveal(former, xml_text(code), RawPlace::Code) : xml_text(code);
  }

  void write_raw(const Node& block) {
    if (is_unchanged(block)) {
      out_ += block.origin->extra.get(kInner);
    } else if (block.kind == Kind::HtmlBlock && !is_plain_comment(block.text)) {
      out_ += "<p>" + xml_text(block.text) + "</p>";
    } else {
      out_ += origin_of(block) != nullptr ? reveal(block.origin->extra.get(kInner), block.text, RawPlace::Block)
                                          : block.text;
    }
  }

  void write_parts(const Node& block) {
    write_in_tags(block, !block.children.empty(), [&](std::string_view) {
      for (const Node& part : block.children) {
        write_lead(part, true);
        write_block(part);
      }
    });
  }

  // Cloud puts the subtasks of a task after its end tag, so new ones go there too.
  [[nodiscard]] bool stands_outside(const Node& block, const Node& item) const {
    if (block.kind != Kind::List) return false;
    const Origin* origin = origin_of(block);
    return origin != nullptr ? origin->extra.has(kOutside) : is_task(item) && is_task_list(block);
  }

  void write_item(const Node& item) {
    std::size_t inside = item.children.size();
    while (inside > 0 && stands_outside(item.children[inside - 1], item)) --inside;
    write_around(item, Blocks(item.children).first(inside));
    for (const Node& list : Blocks(item.children).subspan(inside)) {
      write_lead(list, false);
      write_block(list);
    }
  }

  void write_table(const Node& table) {
    Blocks rows = table.children;
    const Blocks caption = rows.first(!rows.empty() && is_element(rows.front(), "caption") ? 1 : 0);
    rows = rows.subspan(caption.size());
    if (!std::ranges::all_of(rows, [](const Node& row) { return is_element(row, "tr"); }))
      return write_around(table, table.children);
    if (tags_hold(table, !table.children.empty())) {
      out_ += table.origin->head;
      write_blocks(caption, table);
      write_rows(rows, gaps_of(*table.origin));
      out_ += table.origin->tail;
      return;
    }
    // Its tail holds the column widths.
    const Tags start = with_prior(table, [&](Prior prior) {
      Tags parts{start_tag("table", table.attributes, prior) + ">", ""};
      for (const XmlNode& part : prior.element != nullptr ? prior.element->children() : XmlNodes()) {
        if (part.is_element() && !is_one_of(part.name, {"thead", "tbody", "tfoot"})) parts.tail += canonical_xml(part);
      }
      return parts;
    });
    out_ += start.head;
    write_blocks(caption, table);
    out_ += start.tail + "<tbody>";
    write_rows(rows, {});
    out_ += "</tbody></table>";
  }

  // The tags of sections stay where they were: counted from the top, or for a footer from the bottom.
  void write_rows(Blocks rows, const TableGaps& gaps) {
    auto gap = gaps.begin();
    for (std::size_t at = 0; at <= rows.size(); ++at) {
      for (; gap != gaps.end(); ++gap) {
        const bool footer = gap->rows_before > 0 && gap->opens_footer();
        const bool due =
            footer ? rows.size() - at <= gaps.back().rows_before - gap->rows_before : gap->rows_before <= at;
        if (!due && at < rows.size()) break;
        out_ += gap->bytes;
      }
      if (at == rows.size()) return;
      write_lead(rows[at], false);
      write_block(rows[at]);
    }
  }

  // The caption goes inside the image, where it was if the image still ends as it did.
  void write_figure(const Node& figure) {
    constexpr std::string_view kEnd = "</ac:image>";
    const std::size_t begin = out_.size();
    write_text(figure.children.front());
    std::string image(trim(std::string_view(out_).substr(begin)));
    out_.resize(begin);
    const auto xml = Xml::parse(image);
    const XmlNode* element = xml ? xml->only_element() : nullptr;
    const bool is_image = element != nullptr && element->name == "ac:image";
    std::size_t end_length = is_image ? element->after(*element).size() : 0;
    if (!is_image) {
      image.clear();
      write_inlines(image, figure.children.front().children);
    }
    if (end_length == 0) {
      if (image.ends_with("/>")) image.replace(image.size() - 2, 2, ">").append(kEnd);
      end_length = kEnd.size();
    } else if (const Origin* origin = exact_ ? origin_of(figure) : nullptr) {
      const std::string_view after = origin->extra.get(kAfterCaption);
      if (ends_with_parts(*element, after)) end_length = after.size();
    }
    out_.append(image, 0, image.size() - end_length);
    write_around(figure, Blocks(figure.children).subspan(1));
    out_.append(image, image.size() - end_length);
  }

  std::string fallback_for(const Node& extension) const {
    if (bare_values_ || holds_adf_nodes(extension)) return {};
    BlockWriter copy(Mode::Normalising, nullptr, true);
    copy.write_blocks(extension.children, extension);
    return fmt::format(R"(<div class="panel"><div class="panelContent">{}</div></div>)", copy.out_);
  }

  std::string next_task_id() {
    if (document_ == nullptr) return {};
    if (!last_task_id_) last_task_id_ = highest_task_id(*document_);
    return std::to_string(++*last_task_id_);
  }

  bool exact_;
  bool bare_values_;
  const Node* document_;
  std::optional<std::uint64_t> last_task_id_;
  std::string out_;
};

}  // namespace

std::string write(const Node& document, Mode mode) {
  std::optional<Node> hidden;
  if (involves_styles(document)) hide_styles(hidden.emplace(with_unfolded_tables(document)));
  BlockWriter writer(mode, &document);
  writer.write_block(hidden ? *hidden : document);
  return std::move(writer).finish();
}

std::string write_fragment(std::span<const Node> blocks) {
  BlockWriter writer(Mode::Preserving, nullptr);
  writer.write_blocks(blocks, Node());
  return std::move(writer).finish();
}

}  // namespace markproof::confluence
