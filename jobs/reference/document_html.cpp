#include "jobs/reference/document_html.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "jobs/reference/source/extensions.hpp"
#include "jobs/reference/view_builder.hpp"

namespace markproof::reference {

namespace {

std::string html_attribute(std::string_view name, std::string_view value) {
  return value.empty() ? "" : concat({" ", name, "=\"", escape_markup(value), "\""});
}

std::string html_attributes(const Node& node) {
  std::string html;
  for (const auto& [name, value] : node.attributes) html += concat({" ", name, "=\"", escape_markup(value), "\""});
  return html;
}

// A directive's or a macro's.
std::string head_of(const Node& node) {
  std::string head = node.text;
  for (const auto& [name, value] : node.attributes) {
    const std::string escaped = replace_all(replace_all(value, "\\", "\\\\"), "\"", "\\\"");
    head += concat({" ", name, "=\"", replace_all(replace_all(escaped, "\n", "\\n"), "\r", "\\r"), "\""});
  }
  return head;
}

// Tags in a description are text.
std::string description_of(const Node& node) {
  std::string inner;
  for (const Node& child : node.children) inner += description_of(child);
  switch (node.kind) {
    case Kind::Break: return " ";
    case Kind::Math: return html_of_math(node.text, node.attributes.has("display"));
    case Kind::Macro: return html_of_macro(head_of(node));
    case Kind::Emoji: return concat({":", node.text, ":"});
    case Kind::Span: return concat({"<", node.text, html_attributes(node), ">", inner, "</", node.text, ">"});
    default: return node.text + inner;
  }
}

bool holds_link(const Node& parent) {
  return std::ranges::any_of(parent.children, [](const Node& child) {
    return child.kind == Kind::Link || child.kind == Kind::LinkReference || child.kind == Kind::FootnoteReference ||
           holds_link(child);
  });
}

// A tag alone on a line starts a block of HTML, so no paragraph can be spelled that holds nothing else.
bool is_lone_tag(const Node& paragraph) {
  return paragraph.children.size() == 1 && paragraph.children.front().kind == Kind::Html;
}

class DocumentWriter {
 public:
  std::string write(const Node& document) && {
    define_all(document);
    children(document);
    if (notes_.empty()) return std::move(out_);
    out_ += R"(<section class="footnotes"><ol>)";
    // A footnote may refer to more of them.
    for (std::size_t written = 0; written < notes_.size();) element("li", "", *notes_[written++], "\n");
    return out_ + "</ol></section>";
  }

 private:
  // The first definition of a label counts. In cmark-gfm, a footnote comes after those inside it.
  void define_all(const Node& node) {
    for (const Node& child : node.children) define_all(child);
    if (node.kind == Kind::Definition || node.kind == Kind::FootnoteDefinition) defined_.emplace(key_of(node), &node);
  }

  static std::string key_of(const Node& node) {
    const bool footnote = node.kind == Kind::FootnoteDefinition || node.kind == Kind::FootnoteReference;
    return (footnote ? "^" : "[") + ascii_lower(collapsed(node.attributes.get("label")));
  }

  void children(const Node& parent) {
    for (const Node& child : parent.children) is_inline(child.kind) ? inline_node(child) : block(child);
  }

  // The newlines are where cmark-gfm has them, so that equal HTML needs no parsing.
  void element(std::string_view tag, std::string_view attributes, const Node& node, std::string_view inside = "") {
    out_ += concat({"<", tag, attributes, ">", inside});
    children(node);
    out_ += concat({"</", tag, is_inline(node.kind) ? ">" : ">\n"});
  }

  void with_text(std::string_view tag, std::string_view attributes, std::string_view text) {
    out_ += concat({"<", tag, attributes, ">", escape_markup(text), "</", tag, ">"});
  }

  void block(const Node& node) {
    const Attributes& attributes = node.attributes;
    switch (node.kind) {
      case Kind::Paragraph: return is_lone_tag(node) ? with_text(kNoSpellingTag, "", "") : element("p", "", node);
      case Kind::Heading: return element(concat({"h", attributes.get("level")}), "", node);
      case Kind::ThematicBreak: out_ += "<hr />\n"; return;
      case Kind::Quote: return element("blockquote", "", node, "\n");
      case Kind::List: return list(node);
      case Kind::CodeBlock: return code_block(node);
      case Kind::MathBlock: return with_text("md-math-block", "", node.text);
      case Kind::FrontMatter: return with_text("md-front-matter", attributes.has("format") ? " toml" : "", node.text);
      case Kind::HtmlBlock: out_ += node.text + "\n"; return;
      case Kind::Table: return table(node);
      case Kind::Container: return element("md-directive", html_attribute("name", normal_head(head_of(node))), node);
      case Kind::Element:
        return element(node.text == "callout" ? "md-callout" : node.text, html_attributes(node), node, "\n");
      default: return;  // a definition shows where it is used
    }
  }

  void list(const Node& node) {
    const std::string_view start = node.attributes.get("start");
    out_ += start.empty() ? "<ul>\n" : concat({"<ol", html_attribute("start", start == "1" ? "" : start), ">\n"});
    for (const Node& item : node.children) {
      out_ += "<li>";
      if (item.attributes.has("checked")) {
        out_ += item.attributes.get("checked") == "true" ? "<input type=checkbox checked>" : "<input type=checkbox>";
      }
      for (const Node& child : item.children) {
        const bool is_tight = child.kind == Kind::Paragraph && !is_lone_tag(child) && !node.attributes.has("loose");
        is_tight ? children(child) : block(child);
      }
      out_ += "</li>\n";
    }
    out_ += start.empty() ? "</ul>\n" : "</ol>\n";
  }

  void code_block(const Node& node) {
    constexpr std::string_view kBlanks = " \t\r\n";  // a form feed is none
    std::string_view info = node.attributes.get("info");
    info.remove_prefix(std::min(info.find_first_not_of(kBlanks), info.size()));
    const std::string_view language = info.substr(0, info.find_first_of(kBlanks));
    const std::string attributes = html_attribute("class", info.empty() ? "" : concat({"language-", language})) +
                                   html_attribute("data-meta", trim(info.substr(language.size())));
    out_ += "<pre>";
    with_text("code", attributes, node.text.empty() && !node.attributes.has("blank") ? "" : node.text + "\n");
    out_ += "</pre>\n";
  }

  // Every row shows as many cells as the header has.
  void table(const Node& node) {
    out_ += "<table>";
    for (const Node& row : node.children) {
      const Node& header = node.children.front();
      out_ += "<tr>";
      for (std::size_t column = 0; column < header.children.size(); ++column) {
        element(&row == &header ? "th" : "td", html_attribute("align", header.children[column].attributes.get("align")),
                column < row.children.size() ? row.children[column] : Node{Kind::Cell});
      }
      out_ += "</tr>";
    }
    out_ += "</table>\n";
  }

  void inline_node(const Node& node) {
    switch (node.kind) {
      case Kind::Text: out_ += escape_markup(node.text); return;
      case Kind::Emphasis: return element("em", "", node);
      case Kind::Strong: return element("strong", "", node);
      case Kind::Strikethrough: return element("del", "", node);
      case Kind::Code: return with_text("code", "", node.text);
      case Kind::Math: out_ += html_of_math(node.text, node.attributes.has("display")); return;
      case Kind::Break: out_ += "<br />\n"; return;
      case Kind::Link:
      case Kind::Image: return link(node, node);
      case Kind::Emoji: out_ += escape_markup(concat({":", node.text, ":"})); return;
      case Kind::Span: return element(node.text, html_attributes(node), node);
      case Kind::Macro: out_ += html_of_macro(head_of(node)); return;
      case Kind::Html: out_ += node.text; return;
      default: return reference(node);
    }
  }

  void link(const Node& node, const Node& target) {
    const std::string url =
        replace_all(escape_markup(target.attributes.get("url")), "\r", "%0D");  // HTML would read CR as LF
    const std::string title = html_attribute("title", target.attributes.get("title"));
    if (node.kind == Kind::Image || node.kind == Kind::ImageReference) {
      out_ += concat({"<img src=\"", url, "\" alt=\"", escape_markup(description_of(node)), "\"", title, " />"});
    } else if (holds_link(node)) {
      element(kNoSpellingTag, "", node);
    } else {
      element("a", concat({" href=\"", url, "\"", title}), node);
    }
  }

  void reference(const Node& node) {
    const auto definition = defined_.find(key_of(node));
    if (definition == defined_.end()) return element(kNoSpellingTag, "", node);
    if (node.kind != Kind::FootnoteReference) return link(node, *definition->second);
    if (std::ranges::count(notes_, definition->second) == 0) notes_.push_back(definition->second);
    const auto number = std::ranges::find(notes_, definition->second) - notes_.begin() + 1;
    out_ += fmt::format(R"(<sup class="footnote-ref"><a>{}</a></sup>)", number);
  }

  std::string out_;
  std::map<std::string, const Node*> defined_;
  std::vector<const Node*> notes_;  // the footnotes that are referred to, in order
};

}  // namespace

std::string html_of_document(const Node& document) { return DocumentWriter().write(document); }

}  // namespace markproof::reference
