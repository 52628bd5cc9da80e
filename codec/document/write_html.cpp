#include <unordered_map>

#include "base/text.hpp"
#include "codec/document/html.hpp"

namespace markproof {

namespace {

class HtmlWriter {
 public:
  HtmlWriter(const Node& document, std::string (*label_key)(std::string_view)) : label_key_(label_key) {
    for_each_node(document, [&](const Node& node) {
      if (node.kind == Kind::Definition) definitions_.try_emplace(label_key_(node.attributes.get("label")), &node);
    });
  }

  std::string take() { return std::move(out_); }

  void write(const Node& node) {
    switch (node.kind) {
      case Kind::Document:
      case Kind::Item:
      case Kind::Row:
      case Kind::Cell: write_children(node); break;
      case Kind::FrontMatter:
      case Kind::Definition:
      case Kind::Macro: break;
      case Kind::Paragraph: enclose("p", {}, node); break;
      case Kind::Heading: enclose(concat({"h", node.attributes.get("level")}), {}, node); break;
      case Kind::ThematicBreak: out_ += "<hr />\n"; break;
      case Kind::Quote: enclose("blockquote", {}, node); break;
      case Kind::List: write_list(node); break;
      case Kind::CodeBlock:
      case Kind::MathBlock: write_code_block(node); break;
      case Kind::HtmlBlock: out_.append(node.text) += '\n'; break;
      case Kind::Table: write_table(node); break;
      case Kind::FootnoteDefinition: enclose("div", {{"class", "footnote"}}, node); break;
      case Kind::Container: enclose("div", {{"class", node.text}}, node); break;
      case Kind::Element:
      case Kind::Span: enclose(node.text, node.attributes, node); break;
      case Kind::Text: out_ += escape_markup(node.text); break;
      case Kind::Emphasis: enclose("em", {}, node); break;
      case Kind::Strong: enclose("strong", {}, node); break;
      case Kind::Strikethrough: enclose("del", {}, node); break;
      case Kind::Code: out_ += concat({"<code>", escape_markup(node.text), "</code>"}); break;
      case Kind::Math: out_ += concat({"<code class=\"language-math\">", escape_markup(node.text), "</code>"}); break;
      case Kind::Break: out_ += "<br />\n"; break;
      case Kind::Link:
      case Kind::LinkReference: enclose("a", target_of(node, "href"), node); break;
      case Kind::Image:
      case Kind::ImageReference: write_image(node); break;
      case Kind::FootnoteReference:
        out_ += concat({"<sup>", escape_markup(node.attributes.get("label")), "</sup>"});
        break;
      case Kind::Emoji: out_ += concat({":", escape_markup(node.text), ":"}); break;
      case Kind::Html: out_ += node.text; break;
    }
  }

 private:
  void write_children(const Node& parent) {
    for (const Node& child : parent.children) write(child);
  }

  void open(std::string_view tag, const Attributes& attributes, std::string_view end = ">") {
    out_.append("<").append(tag);
    for (const auto& [name, value] : attributes) out_ += concat({" ", name, "=\"", escape_markup(value), "\""});
    out_ += end;
  }

  void enclose(std::string_view tag, const Attributes& attributes, const Node& parent) {
    open(tag, attributes, info(parent.kind).content == Content::Blocks ? ">\n" : ">");
    write_children(parent);
    out_ += concat({"</", tag, is_inline(parent.kind) ? ">" : ">\n"});
  }

  void write_list(const Node& list) {
    const std::string_view start = list.attributes.get("start");
    open(start.empty() ? "ul" : "ol",
         start.empty() || start == "1" ? Attributes() : Attributes{{"start", std::string(start)}}, ">\n");
    for (const Node& item : list.children) {
      out_ += "<li>";
      if (const std::string* checked = item.attributes.find("checked")) {
        out_ += concat({"<input type=\"checkbox\" ", *checked == "true" ? "checked=\"\" " : "", "disabled=\"\" /> "});
      }
      for (const Node& block : item.children) {
        if (block.kind == Kind::Paragraph && !list.attributes.has("loose")) {
          write_children(block);
        } else if (block.kind != Kind::Definition) {
          if (!out_.ends_with('\n')) out_ += '\n';
          write(block);
        }
      }
      out_ += "</li>\n";
    }
    out_ += start.empty() ? "</ul>\n" : "</ol>\n";
  }

  void write_code_block(const Node& code) {
    const std::string_view info = code.kind == Kind::MathBlock ? "math" : code.attributes.get("info");
    const std::string language = concat({"language-", info.substr(0, info.find_first_of(" \t"))});
    out_ += "<pre>";
    open("code", info.empty() ? Attributes() : Attributes{{"class", language}});
    out_ += escape_markup(code.text);
    out_ += code.text.empty() && !code.attributes.has("blank") ? "</code></pre>\n" : "\n</code></pre>\n";
  }

  // Each row is as wide as the header.
  void write_table(const Node& table) {
    out_ += "<table>\n";
    for (const Node& row : table.children) {
      const Node& header = table.children[0];
      out_ += &row == &header ? "<thead>\n<tr>\n" : &row == &header + 1 ? "<tbody>\n<tr>\n" : "<tr>\n";
      for (std::size_t column = 0; column < header.children.size(); ++column) {
        static const Node kEmptyCell{Kind::Cell};
        enclose(&row == &header ? "th" : "td", header.children[column].attributes,
                column < row.children.size() ? row.children[column] : kEmptyCell);
      }
      out_ += &row == &header ? "</tr>\n</thead>\n" : &row == &table.children.back() ? "</tr>\n</tbody>\n" : "</tr>\n";
    }
    out_ += "</table>\n";
  }

  Attributes target_of(const Node& link, std::string_view url_name) const {
    const auto found =
        link.attributes.has("label") ? definitions_.find(label_key_(link.attributes.get("label"))) : definitions_.end();
    const Attributes& given = (found != definitions_.end() ? *found->second : link).attributes;
    Attributes target;
    target.set(url_name, given.get("url"));
    if (given.has("title")) target.set("title", given.get("title"));
    return target;
  }

  void write_image(const Node& image) {
    std::string description;
    for_each_node(image, [&](const Node& node) {
      description += node.kind == Kind::Break ? "\n" : node.kind == Kind::Span ? "" : node.text;
    });
    Attributes attributes = target_of(image, "src");
    attributes.set("alt", description);
    open("img", attributes, " />");
  }

  std::string (*label_key_)(std::string_view);
  std::unordered_map<std::string, const Node*> definitions_;  // by label
  std::string out_;
};

}  // namespace

std::string write_html(const Node& document, std::string (*label_key)(std::string_view)) {
  HtmlWriter writer(document, label_key);
  writer.write(document);
  return writer.take();
}

}  // namespace markproof
