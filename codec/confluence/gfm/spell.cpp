// Spells a page for export.
#include <algorithm>

#include "base/text.hpp"
#include "codec/confluence/gfm/cells.hpp"
#include "codec/confluence/gfm/formatters.hpp"
#include "codec/confluence/gfm/gfm.hpp"
#include "codec/confluence/gfm/marked_tags.hpp"
#include "codec/confluence/gfm/record.hpp"
#include "codec/confluence/model/normalise.hpp"
#include "codec/confluence/model/vocabulary.hpp"
#include "codec/confluence/publish/targets.hpp"
#include "codec/markdown/markdown.hpp"
#include "codec/markdown/syntax/tags.hpp"

namespace markproof::confluence {

namespace {

using Nodes = std::vector<Node>;

Node with_text(Node node, std::string_view text) {
  append_text(node.children, text);
  return node;
}

Node around(Node parent, Node child) {
  parent.children.push_back(std::move(child));
  return parent;
}

Node marked_span(const Call& mark, std::string_view text = {}) {
  return with_text(marked_tag(Kind::Span, "span", mark), text);
}
Node literal_span() { return marked_span({std::string(marks::kLiteral)}); }

Node spell_raw_inline(std::string_view xml) {
  return marked_span({std::string(marks::kXml), {{"source", std::string(xml)}}}, text_in_xml(xml));
}

Node spell_emoticon(const Node& macro) {
  Call mark{std::string(marks::kEmoticon), macro.attributes};
  const std::string name(macro.attributes.get("name"));
  const std::string_view picture = picture_of_emoticon(name);
  if (macro.attributes.size() == 1 && !picture.empty()) return marked_span({mark.name}, picture);
  if (!macro.attributes.has("emoji-shortname") || !macro.attributes.has("emoji-fallback")) {
    const std::string_view shortname = macro.attributes.get("emoji-shortname");
    return marked_span(mark, one_line(shortname.empty() ? name : shortname));
  }
  mark.parameters.erase("name");
  const std::string fallback(macro.attributes.get("emoji-fallback"));
  if (without_spaces(fallback) == fallback) mark.parameters.erase("emoji-fallback");
  return marked_span(mark, one_line(fallback));
}

void spell_inline_macro(const Node& macro, Nodes& out) {
  if (macro.text == kRawMacro) return out.push_back(spell_raw_inline(macro.attributes.get("source")));
  if (macro.text == kEmoticon) return out.push_back(spell_emoticon(macro));
  Call call = call_of(macro);
  const bool is_placeholder = macro.text == kPlaceholder;
  if (const std::string name(call.parameters.get("_"));
      call.name == "anchor" && call.parameters.size() == 1 && !name.empty()) {
    out.push_back({Kind::Html, markdown::open_tag("a", {{"name", name}})});
    return out.push_back({Kind::Html, markdown::close_tag("a")});
  }
  const std::string label = take_label(call, is_placeholder ? "content" : label_key(call.name));
  Node span = marked_span(is_placeholder ? call : as_mark(call), label);
  if (label.empty() && !is_placeholder) span.children.push_back(with_text({Kind::Span, "i"}, one_line(call.name)));
  out.push_back(std::move(span));
}

// Text that a push would take for damaged syntax or for a conflict, wherever a formatter may break its line.
bool looks_like_syntax(std::string_view text) {
  return text.contains(":::") || text.contains("<<<<<<<") || text.contains("-confluence");
}

void spell_text(std::string_view text, Nodes& out) {
  while (!text.empty()) {
    std::size_t length = text.starts_with(kTagMark) ? kTagMark.size() : 0;
    if (text.starts_with(":::") || text.starts_with("<<<<<<<"))
      length = std::min(text.find_first_not_of(text.front()), text.size());
    length > 0 ? out.push_back(with_text(literal_span(), text.substr(0, length))) : append_text(out, text.substr(0, 1));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
}

Node title_paragraph(const Call& mark, std::string_view title) {
  return around({Kind::Paragraph}, with_text(marked_tag(Kind::Span, "b", mark), title));
}

// A tag around the blocks, with the label first among them. With neither, it shows the stand-in.
Node spell_as_division(const Call& mark, std::string_view label, Nodes blocks, std::string_view stand_in) {
  Node division = marked_tag(Kind::Element, "div", mark);
  division.children = std::move(blocks);
  if (!label.empty())
    division.children.insert(division.children.begin(), title_paragraph({std::string(marks::kTitle)}, label));
  if (division.children.empty() && is_plain_name(stand_in))
    division.children.push_back({Kind::HtmlBlock, concat({"[", stand_in, "]"})});
  return division;
}

Node spell_alert(Node callout) {
  const bool is_adf = callout.text == kAdfExtension;
  Call mark = is_adf ? Call{std::string(marks::kAdf), callout.attributes} : call_of(callout);
  const std::string title = take_label(mark, "title");
  const bool is_plain = !is_adf && mark.name != "panel";
  if (is_plain) mark.name = mark.parameters.empty() ? marks::kTitle : marks::kCallout;
  // The marker is a paragraph of its own, so that no formatter joins the text to it.
  Node quote = around({Kind::Quote}, with_text({Kind::Paragraph}, concat({"[!", alert_for(callout), "]"})));
  if (!is_plain || !title.empty() || !mark.parameters.empty()) quote.children.push_back(title_paragraph(mark, title));
  std::ranges::move(callout.children, std::back_inserter(quote.children));
  return quote;
}

Node spell_details(Call call, Nodes blocks) {
  const std::string title(call.parameters.get("title"));
  if (!title.empty() && one_line(title) == title) call.parameters.erase("title");
  if (!trim(title).empty())
    blocks.insert(blocks.begin(), {Kind::HtmlBlock, "<summary>" + xml_text(one_line(title)) + "</summary>"});
  return {Kind::Element, "details", data_attributes(call.parameters), std::move(blocks)};
}

// Formatters resolve escapes in a fence's info, and renderers do not show it. So it keeps only plain parameters.
Node spell_code(Node code) {
  Call call = call_of(code);
  Call options{std::string(marks::kCodeOptions)};
  const auto is_plain = [](char c) { return is_alnum(c) || std::string_view("+#.,/-").contains(c); };
  for (const auto& [key, value] : call.parameters) {
    if (key == "title" || key.contains('_') || !std::ranges::all_of(value, is_plain))
      options.parameters.set(key, value);
  }
  for (const auto& [key, value] : options.parameters) call.parameters.erase(key);
  std::string info(as_code_block(call).attributes.get("info"));
  const std::string_view language = call.name == "code" ? call.parameters.get("language") : "";
  if (!language.empty() && confluence_language(language) != language) info += kKeepLanguage;
  info.empty() ? code.attributes.erase("info") : code.attributes.set("info", info);
  if (options.parameters.empty()) return code;
  const std::string title = take_label(options, "title");
  return spell_as_division(options, title, {std::move(code)}, "");
}

class Speller {
 public:
  Speller(const Node& page, const Site& site) : urls_(page, site), loose_layout_(!has_regular_layout(page)) {}

  void spell_block(Node& block) const {
    if (info(block.kind).content == Content::Inlines) return spell_inlines(block.children);
    for (Node& child : block.children) spell_block(child);
    // A box with nothing after it is no task, and formatters trim the space that would make it one.
    if (is_task(block) && (block.children.empty() || block.children.front().kind != Kind::Paragraph ||
                           block.children.front().children.empty()))
      block.children.insert(block.children.begin(), around({Kind::Paragraph}, literal_span()));
    if (block.kind == Kind::Container) {
      block = spell_container(std::move(block));
    } else if (block.kind == Kind::CodeBlock && !is_raw_block(block)) {
      block = spell_code(std::move(block));
    } else if (is_element(block, "table")) {
      spell_as_pipe_table(block);
    } else if (block.kind == Kind::HtmlBlock && (is_formatter_comment(block.text) ||
                                                 block.text.contains(kRecordStart) || block.text.contains(kTagMark))) {
      block = {Kind::CodeBlock, std::move(block.text), {{"info", std::string(kRawInfo)}}};
    }
  }

 private:
  [[nodiscard]] Node spell_container(Node block) const {
    if (!alert_for(block).empty()) return spell_alert(std::move(block));
    if (block.text == kFigure || is_layout_name(block.text)) {
      Call mark{block.text};
      if (const std::string* type = block.attributes.find("layout_type")) mark.parameters.set("type", *type);
      if (loose_layout_ && block.text != kFigure) mark.parameters.set(kLooseKey, "true");
      Node tag = marked_tag(Kind::Element, block.text == kFigure ? kFigure : "div", mark);
      tag.children = std::move(block.children);
      return tag;
    }
    Call call = call_of(block);
    const bool is_adf = block.text != kMacroContainer;
    if (!is_adf && call.name == "expand") return spell_details(std::move(call), std::move(block.children));
    const std::string name = call.name;
    if (is_adf) call = {std::string(block.text == kAdfNode ? marks::kAdfNode : marks::kAdf), block.attributes};
    const std::string label = take_label(call, label_key(call.name));
    return spell_as_division(is_adf ? call : as_mark(call), label, std::move(block.children), name);
  }

  void spell_inlines(Nodes& inlines) const {
    if (inlines.size() == 1 && inlines.front().kind == Kind::Text && !looks_like_syntax(inlines.front().text)) return;
    Nodes out;
    out.reserve(inlines.size());
    for (Node& node : inlines) {
      if (node.kind != Kind::Image && !node.children.empty()) spell_inlines(node.children);
      // Formatters give two marks that touch the same delimiter, which runs them together.
      if (is_emphasis(node.kind) && !out.empty() && is_emphasis(out.back().kind)) {
        node.text = node.kind == Kind::Strong ? "b" : node.kind == Kind::Emphasis ? "i" : "s";
        node.kind = Kind::Span;
      }
      switch (node.kind) {
        case Kind::Text:
          looks_like_syntax(node.text) ? spell_text(node.text, out) : out.push_back(std::move(node));
          break;
        case Kind::Macro: spell_inline_macro(node, out); break;
        case Kind::Emoji: out.push_back(marked_span({std::string(marks::kEmoji)}, ":" + node.text + ":")); break;
        // Wrapping could move a comment to the start of a line, where it would end the paragraph.
        case Kind::Html: out.push_back(spell_raw_inline(node.text)); break;
        case Kind::Link:
        case Kind::Image: out.push_back(spell_target(std::move(node))); break;
        case Kind::Span: out.push_back(spell_span(std::move(node))); break;
        default: out.push_back(std::move(node));
      }
    }
    inlines = std::move(out);
  }

  static Node spell_span(Node span) {
    const std::string date(span.attributes.get("datetime"));
    if (span.text == "time" && span.children.empty() && span.attributes.size() == 1 && !date.empty() &&
        without_spaces(date) == date)
      return with_text(marked_tag(Kind::Span, "time", {std::string(marks::kDate)}), date);
    // GitHub drops styles, but shows <s>.
    if (span.text == "span" && span.attributes.get("style").contains("line-through")) span.text = "s";
    return span;
  }

  [[nodiscard]] Node spell_target(Node node) const {
    const bool is_image = node.kind == Kind::Image;
    const std::string url(node.attributes.get("url"));
    node.attributes.erase("bare");
    if (!is_image && node.children.empty())
      node.children.push_back(with_text({Kind::Span, "span"}, name_of_target(url)));
    const std::optional<Address> address = parse_address(url);
    if (address) node.attributes.set("url", urls_.of(*address, is_image).value_or(with_marked_keys(*address)));
    const bool misread = !address && (needs_resolving(url, is_image) || url.starts_with("confluence-"));
    return misread ? around(literal_span(), std::move(node)) : node;
  }

  RelativeUrls urls_;
  bool loose_layout_;
};

}  // namespace

Node spell(Node page, const Site& site) {
  Speller(page, site).spell_block(page);
  add_formatter_comments(page);
  markdown::settle(page);
  return page;
}

}  // namespace markproof::confluence
