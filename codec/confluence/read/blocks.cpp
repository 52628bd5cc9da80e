// Reads the blocks of a page.
#include <charconv>

#include "base/text.hpp"
#include "codec/confluence/model/macro.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/steps.hpp"
#include "codec/confluence/model/structure.hpp"
#include "codec/confluence/model/styles.hpp"
#include "codec/confluence/model/tables.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/read/fragments.hpp"
#include "codec/confluence/read/raw.hpp"

namespace markproof::confluence {

namespace {

// Null if origins are not kept. The reader made the origin, and nobody else holds it yet.
Origin* origin_of(Node& block) { return const_cast<Origin*>(block.origin.get()); }

void set_extra(Node& block, std::string_view key, std::string_view value) {
  if (block.origin) origin_of(block)->extra.set(key, value);
}

// Adds blocks to a parent, giving each the bytes since the one before as its lead.
class Siblings {
 public:
  Siblings(Node& parent, const char* start) : parent_(parent), end_(start) {}

  void add(Node block, std::string_view source) {
    set_lead(block, source);
    parent_.children.push_back(std::move(block));
  }
  void set_lead(Node& block, std::string_view source) {
    const std::string_view lead(std::exchange(end_, source.end()), source.begin());
    if (block.origin) origin_of(block)->lead = lead;
  }

  // The bytes of `element` after the last block.
  [[nodiscard]] std::string_view rest_of(const XmlNode& element) const { return {end_, element.source.end()}; }

 private:
  Node& parent_;
  const char* end_;
};

std::string list_start(const XmlNode& list) {
  const std::string start = list.get("start");
  unsigned number = 0;
  const auto [stop, error] = std::from_chars(start.data(), start.data() + start.size(), number);
  const bool valid = error == std::errc() && stop == start.data() + start.size() && number <= 999'999'999;
  return std::to_string(valid ? number : 1);
}

class BlockReader {
 public:
  BlockReader(Fallbacks& fallbacks, bool keeps_origins) : fallbacks_(fallbacks), keeps_origins_(keeps_origins) {}

  // Fills `block` with the blocks in `slot`, a part of `element`, and gives it the element's other bytes.
  Node with_blocks(Node block, const XmlNode& element, const XmlNode& slot) {
    if (slot.is_self_closed()) return without_content(std::move(block), element);
    Siblings siblings(block, slot.inner.begin());
    read_blocks(slot.children(), siblings);
    spell(block, element.before(slot), siblings.rest_of(element));
    return block;
  }

 private:
  void spell(Node& block, std::string_view head, std::string_view tail,
             std::optional<std::string_view> inner = {}) const {
    if (!keeps_origins_) return;
    Origin& origin = set_spelling(block, head, tail);
    if (inner) set_inner(origin, block, *inner);
  }

  Node with_blocks(Node block, const XmlNode& element) { return with_blocks(std::move(block), element, element); }

  Node without_content(Node block, const XmlNode& element) {
    spell(block, element.source, "");
    return block;
  }

  void read_blocks(XmlNodes nodes, Siblings& siblings) {
    std::size_t begin = 0;
    bool firm = false;
    for (std::size_t at = 0; at <= nodes.size(); ++at) {
      const Flow flow = at < nodes.size() ? flow_of(nodes[at]) : Flow::Solid;
      firm = firm || flow == Flow::Firm;
      if (flow != Flow::Solid) continue;
      const XmlNodes run = nodes.subspan(begin, at - begin);
      if (std::exchange(firm, false)) {
        siblings.add(bare_paragraph(run), source_of(run));
      } else {
        for (const XmlNode& node : run) {
          if (!node.is_blank()) siblings.add(read_block(node), node.source);
        }
      }
      if (at < nodes.size()) siblings.add(read_block(nodes[at]), nodes[at].source);
      begin = at + 1;
    }
  }

  Node bare_paragraph(XmlNodes run) {
    Node paragraph{.kind = Kind::Paragraph, .children = read_inlines(run, true, fallbacks_)};
    spell(paragraph, "", "", source_of(run));
    return paragraph;
  }

  Node read_block(const XmlNode& node) {
    if (std::optional<Node> known = read_known(node)) return *std::move(known);
    Node raw{Kind::HtmlBlock, std::string(node.source)};
    if (!is_plain_comment(node.source)) {
      fallbacks_.raise(EventKind::RawBlock, node);
      raw = {Kind::CodeBlock, conceal(node, RawPlace::Block), {{"info", std::string(kRawInfo)}}};
    }
    spell(raw, "", "", node.source);
    return raw;
  }

  std::optional<Node> read_known(const XmlNode& element) {
    const std::string_view tag = element.name;
    if (tag == "p" && !holds_blocks(element.children())) return read_text_block({Kind::Paragraph}, element);
    if (tag.starts_with("ac:")) return read_confluence_block(element);
    if (heading_level(tag) > 0)
      return read_text_block({Kind::Heading, "", {{"level", std::string(tag.substr(1))}}}, element);
    if ((tag == "ul" || tag == "ol") && is_regular_list(element)) return read_list(element);
    if (tag == "table") return read_table(element);
    if (tag == "pre") return read_pre(element);
    if (tag == "hr" && !element.has_content()) return without_content({Kind::ThematicBreak}, element);
    if (tag == "blockquote") return read_quote(element);
    if (is_element_tag(tag)) return read_element(element);
    return std::nullopt;
  }

  std::optional<Node> read_confluence_block(const XmlNode& element) {
    const std::string_view tag = element.name;
    if (is_macro_tag(tag)) return read_macro(element);
    if (tag == "ac:image") return read_image_block(element);
    if (tag == "ac:task-list" && is_regular_list(element)) return read_list(element);
    if (tag == "ac:adf-node") return read_adf(element, element, kAdfNode);
    if (const XmlNode* node = adf_node_of(element)) return read_adf(element, *node, kAdfExtension);
    if (!is_layout_name(tag.substr(3))) return std::nullopt;
    return with_blocks({Kind::Container, std::string(tag.substr(3)), shown_attributes(element)}, element);
  }

  Node read_text_block(Node block, const XmlNode& element) {
    block.children = read_inlines(element.children(), true, fallbacks_);
    spell(block, element.before(element), element.after(element), element.inner);
    return block;
  }

  Node read_element(const XmlNode& element) {
    return with_blocks({Kind::Element, std::string(element.name), shown_attributes(element)}, element);
  }

  Node read_quote(const XmlNode& element) {
    Node quote = with_blocks({Kind::Quote}, element);
    // As `> [!NOTE]` it would come back as a callout.
    if (!alert_name(quote).empty()) {
      quote.kind = Kind::Element;
      quote.text = element.name;
      if (quote.origin) origin_of(quote)->digest = tags_digest(quote);
    }
    return quote;
  }

  Node read_list(const XmlNode& element) {
    Node list{Kind::List};
    if (element.name == "ol") list.attributes.set("start", list_start(element));
    list.children.reserve(element.child_count);
    Siblings items(list, element.inner.begin());
    for (const XmlNode& child : element.children()) {
      if (child.name == "li") {
        items.add(with_blocks({Kind::Item}, child), child.source);
      } else if (child.name == "ac:task") {
        items.add(read_task(child), child.source);
      } else if (child.is_element()) {
        Node nested = read_list(child);
        items.set_lead(nested, child.source);
        set_extra(nested, kOutside, "true");
        list.children.back().children.push_back(std::move(nested));
      }
    }
    spell(list, element.before(element), items.rest_of(element));
    return list;
  }

  Node read_task(const XmlNode& task) {
    const bool checked = trim(task.child("ac:task-status")->text()) == "complete";
    Node item{Kind::Item, "", {{"checked", checked ? "true" : "false"}}};
    const XmlNode* body = task.child("ac:task-body");
    return body != nullptr ? with_blocks(std::move(item), task, *body) : without_content(std::move(item), task);
  }

  std::optional<Node> read_table(const XmlNode& element) {
    const auto parts = table_parts(element);
    if (!parts) return std::nullopt;
    Node table{Kind::Element, "table"};
    table.children.reserve(parts->size());
    const bool captioned = !parts->empty() && parts->front()->name == "caption";
    const std::string_view head(element.source.begin(),
                                captioned ? parts->front()->source.begin() : element.inner.begin());
    Siblings rows(table, head.end());
    TableGaps gaps;
    for (const XmlNode* part : *parts) {
      const std::size_t rows_before = table.children.size() - (captioned ? 1 : 0);
      rows.add(part->name == "tr" ? read_row(*part) : read_element(*part), part->source);
      Origin* origin = origin_of(table.children.back());
      if (origin != nullptr && origin->lead.contains('<'))
        gaps.push_back({rows_before, std::exchange(origin->lead, "")});
    }
    // A footer is placed from the bottom, so a last, empty gap tells how many rows there were.
    if (std::ranges::any_of(gaps, &TableGap::opens_footer))
      gaps.push_back({table.children.size() - (captioned ? 1 : 0), ""});
    spell(table, head, rows.rest_of(element));
    if (table.origin) set_gaps(*origin_of(table), gaps);
    return table;
  }

  Node read_row(const XmlNode& element) {
    Node row{Kind::Element, "tr"};
    row.children.reserve(element.child_count);
    Siblings cells(row, element.inner.begin());
    for (const XmlNode& child : element.children()) {
      if (!child.is_element()) continue;
      Node cell = read_element(child);
      if (cell.children.empty()) cell.children.push_back(bare_paragraph({}));
      cells.add(std::move(cell), child.source);
    }
    spell(row, element.before(element), cells.rest_of(element));
    return row;
  }

  std::optional<Node> with_code(Node block, const XmlNode& element, const XmlNode& body) {
    std::optional<std::string> text = read_code_text(body);
    if (!text) return std::nullopt;
    block.text = *std::move(text);
    // The newline that ends the last line of a <pre> starts no other.
    if (element.name == "pre" && block.text.ends_with('\n')) block.text.pop_back();
    const std::string_view head = body.is_self_closed() ? element.source : element.before(body);
    spell(block, head, element.source.substr(head.size() + body.inner.size()), body.inner);
    return block;
  }

  std::optional<Node> read_pre(const XmlNode& pre) {
    const XmlNode& body = code_body_of(pre);
    Call call{"code"};
    if (const std::string style = body.get("class"); style.starts_with(kLanguageClass)) {
      call.parameters.set("language", style.substr(kLanguageClass.size()));
    }
    return with_code(as_code_block(std::move(call)), pre, body);
  }

  std::optional<Node> read_macro(const XmlNode& macro) {
    std::optional<Call> call = read_call(macro, kMacroSyntax);
    if (!call) return std::nullopt;
    if (const XmlNode* body = macro.child("ac:plain-text-body"))
      return with_code(as_code_block(*std::move(call)), macro, *body);
    const XmlNode* body = macro.child("ac:rich-text-body");
    if (body == nullptr) return without_content(as_container(*std::move(call)), macro);
    if (takes_plain_text(call->name) && body->has_content()) return std::nullopt;
    return with_blocks(as_container(*std::move(call)), macro, *body);
  }

  // A caption makes a figure, whose first child is the image. That child's source is the image without its caption.
  std::optional<Node> read_image_block(const XmlNode& element) {
    std::optional<Node> image = read_image(element, true);
    if (!image) return std::nullopt;
    const XmlNode* caption = element.child("ac:caption");
    const std::string_view cut = caption != nullptr ? caption->source : element.source.substr(0, 0);
    const std::string_view after(cut.end(), element.source.end());
    Node paragraph{Kind::Paragraph};
    paragraph.children.push_back(*std::move(image));
    spell(paragraph, "", "", std::string(element.source.begin(), cut.begin()).append(after));
    if (caption == nullptr) return paragraph;
    Node figure{Kind::Container, std::string(kFigure)};
    figure.children.push_back(std::move(paragraph));
    figure = with_blocks(std::move(figure), *caption);
    set_extra(figure, kAfterCaption, after);
    return figure;
  }

  std::optional<Node> read_adf(const XmlNode& element, const XmlNode& node, std::string_view container) {
    const std::optional<Call> call = read_call(node, kAdfSyntax);
    const std::optional<XmlNodes> nested = nested_adf_nodes(node);
    if (!call || !nested) return std::nullopt;
    Node block = as_adf_container(*call, container);
    if (const XmlNode* content = node.child("ac:adf-content")) {
      block = with_blocks(std::move(block), element, *content);
    } else if (nested->empty()) {
      block = without_content(std::move(block), element);
    } else {
      const char* start = nested->front().source.begin();
      Siblings siblings(block, start);
      read_blocks(*nested, siblings);
      spell(block, {element.source.begin(), start}, siblings.rest_of(element));
    }
    // The fallback in the tail is a copy of the content, and must follow it.
    if (element.child("ac:adf-fallback") != nullptr) set_extra(block, kInnerKey, content_key(block));
    return block;
  }

  Fallbacks& fallbacks_;
  bool keeps_origins_;
};

Result<Node> read_page(std::string_view storage, Events* events, bool keeps_origins, bool shows_styles = true) {
  const Xml xml = TRY(Xml::parse(storage));
  Fallbacks fallbacks(storage, events);
  const bool styled = shows_styles && may_have_telling_style(storage);
  Node document = BlockReader(fallbacks, keeps_origins || styled).with_blocks({Kind::Document}, xml.root(), xml.root());
  if (styled) show_styles(document);
  if (styled && !keeps_origins) for_each_node(document, [](Node& node) { node.origin = nullptr; });
  fold_tables(document);
  normalise_layout(document);
  return document;
}

}  // namespace

Node read_unfolded(const Xml& xml, Fallbacks& fallbacks) {
  return BlockReader(fallbacks, true).with_blocks({Kind::Document}, xml.root(), xml.root());
}

Result<Node> read(std::string_view storage, Events* events) { return read_page(storage, events, true); }

Result<Node> read_value(std::string_view storage, Events* events) { return read_page(storage, events, false); }

Result<Node> read_without_styles(std::string_view storage) { return read_page(storage, nullptr, true, false); }

}  // namespace markproof::confluence
