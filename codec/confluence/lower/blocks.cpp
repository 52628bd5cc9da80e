// Lowers the blocks of a document.
#include "base/text.hpp"
#include "codec/confluence/lower/html.hpp"
#include "codec/confluence/lower/lowering.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/origins.hpp"
#include "codec/confluence/model/structure.hpp"
#include "codec/confluence/model/styles.hpp"
#include "codec/confluence/model/tables.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/read/fragments.hpp"
#include "codec/confluence/read/raw.hpp"
#include "codec/confluence/write/fragments.hpp"
#include "codec/markdown/syntax/labels.hpp"

namespace markproof::confluence {

namespace {

using Nodes = std::vector<Node>;

void append_all(Nodes& out, Nodes nodes) { std::ranges::move(nodes, std::back_inserter(out)); }

Node paragraph_of(Nodes inlines) { return {.kind = Kind::Paragraph, .children = std::move(inlines)}; }

// A collapsible section becomes an expand macro, and its summary the title.
void expand_details(Node& block) {
  Call call{"expand"};
  if (!block.children.empty() && is_element(block.children.front(), "summary")) {
    call.parameters.set("title", trim(plain_text(block.children.front().children)));
    block.children.erase(block.children.begin());
  }
  Node macro = as_container(std::move(call));
  macro.children = std::move(block.children);
  block = std::move(macro);
}

// Confluence shows an `ac:image`, so text that holds an `img` is written anew.
void forget_html_images(Node& block) {
  if (block.kind == Kind::CodeBlock || spelling_of(block) == nullptr ||
      !block.origin->extra.get(kInner).contains("<img"))
    return;
  auto origin = std::make_shared<Origin>(*block.origin);
  origin->extra = {{std::string(kInner), ""}};
  block.origin = std::move(origin);
}

// mdd starts an export with a notice and the page's title, and leaves both out when it pushes.
std::size_t mdd_header_length(const Nodes& blocks) {
  const bool noticed = blocks.size() > 1 && blocks[0].kind == Kind::FrontMatter &&
                       blocks[0].text.contains("confluence:") && blocks[1].kind == Kind::Quote &&
                       plain_text(blocks[1].children).starts_with("Confluence export\n");
  if (!noticed) return 0;
  return blocks.size() > 2 && blocks[2].kind == Kind::Heading && blocks[2].attributes.get("level") == "1" ? 2 : 1;
}

class BlockLowerer {
 public:
  explicit BlockLowerer(Events* events) : lowering_{events} {}

  Result<> lower_document(Node& document) {
    for_each_node(document, [&](const Node& node) {
      if (node.kind == Kind::Definition) lowering_.definitions.emplace(markdown::label_key(node), node.attributes);
    });
    if (const std::size_t length = mdd_header_length(document.children); length > 0) {
      note_line(document.children[1]);
      lowering_.raise(EventKind::FrontMatter, "mdd's export notice and the title below it are left out");
      document.children.erase(document.children.begin() + 1, document.children.begin() + 1 + std::ptrdiff_t(length));
    }
    return lower_blocks(document.children);
  }

 private:
  void note_line(const Node& block) {
    if (block.origin && block.origin->line > 0) lowering_.line = block.origin->line;
  }

  Result<> lower_blocks(Nodes& blocks) {
    Nodes out;
    out.reserve(blocks.size());
    std::optional<HtmlTidier> tidier;
    for (std::size_t at = 0; at < blocks.size(); ++at) {
      note_line(blocks[at]);
      if (blocks[at].kind == Kind::HtmlBlock && !is_plain_comment(blocks[at].text)) {
        if (!tidier) tidier.emplace(blocks);
        at = TRY(lower_html(blocks, at, *tidier, out));
      } else {
        TRY(lower_block(std::move(blocks[at]), out));
      }
    }
    blocks = std::move(out);
    return {};
  }

  // An element that one HTML block opens and another closes holds the Markdown between them.
  // Gives the index of the last block taken.
  Result<std::size_t> lower_html(Nodes& blocks, std::size_t at, HtmlTidier& tidier, Nodes& out) {
    lowering_.raise(EventKind::Html, "HTML is rewritten as Confluence holds it");
    for (;; ++at) {
      if (blocks[at].kind == Kind::HtmlBlock) {
        TRY(lowering_.check_characters(blocks[at]));
        tidier.add_html(blocks[at].text);
      } else {
        Nodes between;
        TRY(lower_block(std::move(blocks[at]), between));
        tidier.add_xml(write_fragment(between));
      }
      if (tidier.is_balanced() || at + 1 == blocks.size()) break;
    }
    Nodes read = TRY(read_fragment(tidier.finish(), "in HTML"));
    for (Node& block : read) {
      for_each_node(block, [](Node& node) {
        if (is_element(node, "div") && node.attributes.has(kDetailsMark)) expand_details(node);
        forget_html_images(node);
      });
      show_styles(block);
    }
    append_all(out, std::move(read));
    return at;
  }

  // The blocks keep their origins, which hold what was written but has no place in a node: a style, a column width.
  Result<Nodes> read_fragment(const std::string& source, std::string_view where) {
    const auto xml = Xml::parse(source);
    if (!xml) return lowering_.refuse(fmt::format("{}, {}", where, xml.error().message));
    Events met;
    Fallbacks fallbacks(source, &met);
    Node read = read_unfolded(*xml, fallbacks);
    lowering_.raise_all(met);
    for_each_node(read, [](Node& node) {
      if (is_task(node) && !node.origin->head.contains("<ac:task-id")) node.origin = nullptr;
    });
    return std::move(read.children);
  }

  Result<> lower_block(Node block, Nodes& out) {
    if (block.kind != Kind::FrontMatter && block.kind != Kind::Definition) TRY(lowering_.check_characters(block));
    switch (block.kind) {
      case Kind::FrontMatter: lowering_.raise(EventKind::FrontMatter, "front matter is left out"); return {};
      case Kind::Definition:
        lowering_.raise(EventKind::Definition,
                        fmt::format("the definition of [{}] is written into its links", block.attributes.get("label")));
        return {};
      case Kind::FootnoteDefinition: return lower_footnote(std::move(block), out);
      case Kind::MathBlock:
        lowering_.raise(EventKind::Math, "math becomes code");
        return lower_code({Kind::CodeBlock, std::move(block.text)}, out);
      case Kind::CodeBlock: return lower_code(std::move(block), out);
      case Kind::List: return lower_list(std::move(block), out);
      case Kind::Container: return lower_container(std::move(block), out);
      case Kind::Element: return lower_element(std::move(block), out);
      case Kind::Paragraph:
      case Kind::Heading: TRY(lower_inlines(block.children, true, lowering_)); break;
      case Kind::Table: TRY(lower_table(block)); break;
      default: TRY(lower_blocks(block.children));
    }
    if (block.kind == Kind::Quote && !alert_name(block).empty()) lower_alert(block);
    if (block.kind != Kind::Element || !block.children.empty()) out.push_back(std::move(block));
    return {};
  }

  // It stays where it is, after its label and an anchor for its references to link to.
  Result<> lower_footnote(Node footnote, Nodes& out) {
    const std::string label(footnote.attributes.get("label"));
    lowering_.raise(EventKind::Footnote, fmt::format("the footnote [^{}] becomes a paragraph with an anchor", label));
    Nodes& blocks = footnote.children;
    if (blocks.empty() || blocks.front().kind != Kind::Paragraph) blocks.insert(blocks.begin(), paragraph_of({}));
    Nodes inlines{as_inline_macro({"anchor", {{"_", footnote_anchor(footnote)}}}), {Kind::Span, "sup"}};
    append_text(inlines.back().children, label);
    append_text(inlines, " ");
    for (Node& node : blocks.front().children) {
      node.kind == Kind::Text ? append_text(inlines, node.text) : inlines.push_back(std::move(node));
    }
    blocks.front().children = std::move(inlines);
    TRY(lower_blocks(blocks));
    append_all(out, std::move(blocks));
    return {};
  }

  Result<> lower_code(Node block, Nodes& out) {
    if (block.text.contains('\r')) block.text = with_newlines(block.text);

    if (is_one_of(block.attributes.get("info"), {kRawInfo, kOldRawMark})) {
      Nodes read = TRY(read_fragment(block.text, "in the confluence-xml block that starts here"));
      if (spelling_of(block) != nullptr && read.size() == 1 && read.front() == block) read.front() = std::move(block);
      append_all(out, std::move(read));
      return {};
    }
    const std::string info(block.attributes.get("info"));
    block.attributes = as_code_block(TRY(lowering_.canonical_call(block))).attributes;
    if (!is_understood_info(info)) {
      lowering_.raise(
          EventKind::Rewritten,
          fmt::format("of the code fence's {}, only the language and key=\"value\" pairs are kept", json_quote(info)));
    }
    out.push_back(std::move(block));
    return {};
  }

  // Storage has lists of tasks, which have no numbers, and lists of other items.
  Result<> lower_list(Node list, Nodes& out) {
    for (Node& item : list.children) TRY(lower_blocks(item.children));
    const auto tasks = std::ranges::count_if(list.children, is_task);
    if (tasks == 0 || (tasks == std::ssize(list.children) && !list.attributes.has("start"))) {
      if (!list.children.empty()) out.push_back(std::move(list));
      return {};
    }
    lowering_.raise(EventKind::Rewritten, "tasks become a list of their own, without numbers");
    for (std::size_t at = 0; at < list.children.size(); ++at) {
      Node& item = list.children[at];
      if (at == 0 || is_task(item) != is_task_list(out.back())) {
        Node& part = out.emplace_back(Node{Kind::List});
        if (const std::string* start = list.attributes.find("start"); start != nullptr && !is_task(item)) {
          part.attributes.set(
              "start", std::to_string(std::min(std::strtoull(start->c_str(), nullptr, 10) + at, 999'999'999ULL)));
        }
      }
      out.back().children.push_back(std::move(item));
    }
    return {};
  }

  Result<> lower_table(Node& table) {
    std::size_t width = 1;
    for (Node& row : table.children) {
      width = std::max(width, row.children.size());
      for (Node& cell : row.children) TRY(lower_inlines(cell.children, true, lowering_));
    }
    if (!table.children.empty() && table.children.front().children.size() < width) {
      lowering_.raise(EventKind::Rewritten, "a table's header is widened to its longest row");
    }
    if (width * table.children.size() > kMaxTableCells) {
      return lowering_.refuse(fmt::format("a table has more cells than the limit of {}", kMaxTableCells));
    }
    for (Node& row : table.children) row.children.resize(width, {Kind::Cell});
    unfold_tables(table);
    return {};
  }

  static void lower_alert(Node& quote) {
    Node callout = as_container({std::string(alert_name(quote))});
    Nodes& inlines = quote.children.front().children;
    inlines.front().text.erase(0, inlines.front().text.find(']') + 1);
    if (inlines.front().text.empty()) inlines.erase(inlines.begin());
    if (!inlines.empty() && inlines.front().kind == Kind::Break) inlines.erase(inlines.begin());
    normalise_inlines(inlines, true);
    if (inlines.empty()) quote.children.erase(quote.children.begin());
    callout.children = std::move(quote.children);
    quote = std::move(callout);
  }

  Result<> lower_container(Node block, Nodes& out) {
    if (is_callout_name(block.text) || block.text == "expand") block.text.insert(0, kCalloutPrefix);
    if (block.text == kMacroContainer || block.text.starts_with(kCalloutPrefix))
      return lower_macro_block(std::move(block), out);
    if (!is_layout_name(block.text) && !is_one_of(block.text, {kFigure, kAdfExtension, kAdfNode})) {
      lowering_.raise(EventKind::Rewritten,
                      fmt::format(":::{} is unknown to Confluence, and becomes a div", block.text));
      if (!block.attributes.has("class")) block.attributes.set("class", block.text);
      return lower_element({Kind::Element, "div", std::move(block.attributes), std::move(block.children)}, out);
    }
    TRY(lower_blocks(block.children));
    if (block.text.starts_with(kAdfExtension)) {
      block.attributes = as_adf_container(TRY(lowering_.canonical_call(block, kAdfSyntax)), block.text).attributes;
    } else {
      keep_known_attributes(block);
    }
    if (block.text == kFigure && (block.children.empty() || !is_lone_image(block.children.front()))) {
      lowering_.raise(EventKind::Rewritten, "a figure that does not start with an image becomes its blocks");
      append_all(out, std::move(block.children));
    } else {
      out.push_back(std::move(block));
    }
    return {};
  }

  void keep_known_attributes(Node& block) const {
    Attributes known;
    for (const auto& [name, value] : block.attributes) {
      if (name == "layout_type" && block.text == "layout-section") {
        known.set(name, value);
      } else {
        lowering_.raise(EventKind::Rewritten, fmt::format(":::{} has no attribute {}", block.text, name));
      }
    }
    block.attributes = std::move(known);
  }

  Result<> lower_macro_block(Node block, Nodes& out) {
    Call call = TRY(lowering_.canonical_call(block));
    if (takes_plain_text(call.name) && !block.children.empty()) {
      lowering_.raise(EventKind::Rewritten, fmt::format("the body of a {} macro becomes plain text", call.name));
      Node code = as_code_block(std::move(call));
      code.text = plain_text(block.children);
      return lower_block(std::move(code), out);
    }
    TRY(lower_blocks(block.children));
    if (block.children.empty() && is_inline_macro_name(call.name)) {
      out.push_back(paragraph_of({as_inline_macro(std::move(call))}));
      return {};
    }
    Node& macro = out.emplace_back(as_container(std::move(call)));
    macro.children = std::move(block.children);
    macro.origin = std::move(block.origin);
    return {};
  }

  // An Element may be any HTML, so it means what that HTML is read as. The outermost one is read, with all within it.
  Result<> lower_element(Node element, Nodes& out) {
    if (element.text == "callout") {
      lowering_.raise(EventKind::Html, "<callout> becomes an info macro");
      return lower_macro_block(
          {Kind::Container, "callout-info", std::move(element.attributes), std::move(element.children)}, out);
    }
    const bool outermost = !std::exchange(in_element_, true);
    TRY(lower_blocks(element.children));
    in_element_ = !outermost;
    if (element.text == "details") {
      lowering_.raise(EventKind::Html, "<details> becomes an expand macro");
      expand_details(element);
    }
    if (is_cell_element(element) && element.children.empty()) unfold_tables(element);
    Nodes blocks;
    if (is_element(element, "p") && !stays_paragraph_element(element)) {
      lowering_.raise(EventKind::Html, "a <p> around paragraphs is left out");
      blocks = std::move(element.children);
    } else {
      blocks.push_back(std::move(element));
    }
    if (outermost) TRY(reread_blocks(blocks));
    append_all(out, std::move(blocks));
    return {};
  }

  static bool stays_paragraph_element(const Node& element) {
    const auto is_block = [](const Node& child) {
      return child.kind != Kind::Paragraph && !is_element(child, "p") && flow_of_block(child) == Flow::Solid;
    };
    const bool one_paragraph = element.children.size() == 1 && element.children.front().kind == Kind::Paragraph;
    return element.children.empty() || (one_paragraph && !element.attributes.empty()) ||
           std::ranges::any_of(element.children, is_block);
  }

  Result<> reread_blocks(Nodes& blocks) {
    // The blocks within have raised their own events.
    Events* const events = std::exchange(lowering_.events, nullptr);
    Result<Nodes> read = read_fragment(write_fragment(blocks), "in HTML");
    lowering_.events = events;
    if (!read) return std::unexpected(read.error());
    if (value_digest(*read) == value_digest(blocks)) return {};
    lowering_.raise(EventKind::Html, "HTML is rewritten as Confluence holds it");
    blocks = *std::move(read);
    return {};
  }

  // Short rows are padded, so a small source could ask for a vast table.
  static constexpr std::size_t kMaxTableCells = 4'000'000;

  Lowering lowering_;
  bool in_element_ = false;
};

}  // namespace

Result<Node> lower_model(Node document, Events* events) {
  TRY(BlockLowerer(events).lower_document(document));
  fold_tables(document);
  normalise_layout(document);
  return document;
}

}  // namespace markproof::confluence
